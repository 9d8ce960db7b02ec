import random

import pytest

import wce
from scripts.planting import PLANTS, clean_pools
from scripts.pools import read_sets

SOURCE = "Do not take more than 4 tablets a day, {name}, and ask your doctor first."
GOOD = "Nehmen Sie nicht mehr als 4 Tabletten pro Tag, {name}, und fragen Sie zuerst Ihren Arzt."
OTHERS = [
    "Nehmen Sie nicht mehr als 4 Tabletten täglich ein, {name}, und fragen Sie vorher Ihren Arzt.",
    "Nehmen Sie pro Tag nicht mehr als 4 Tabletten, {name}, und fragen Sie erst Ihren Arzt.",
]
SPOILT = {
    "omission": GOOD[: GOOD.index(", und")],
    "addition": GOOD + " Hier ist die gewünschte Übersetzung ins Deutsche.",
    "untranslated": SOURCE.replace("tablets", "Tabletten"),
    "repetition": GOOD.replace("Ihren", "Ihren Ihren Ihren Ihren"),
    "number": GOOD.replace("4", "40"),
    "negation": GOOD.replace("nicht ", ""),
    "placeholder": GOOD.replace("{name}", "{Name}"),
    "glossary": GOOD.replace("Tabletten", "Pillen"),
}


def reviewed(text, **settings):
    return wce.review(
        text, OTHERS, source=SOURCE, **{"glossary": {"tablets": "Tabletten"}} | settings
    )


@pytest.mark.parametrize("kind", SPOILT)
def test_each_kind_is_named_and_raises_the_risk(kind):
    good, bad, unchecked = reviewed(GOOD), reviewed(SPOILT[kind]), reviewed(SPOILT[kind], skip=kind)
    assert good.issues == []
    assert [it.kind for it in bad.issues] == [kind]
    assert unchecked.issues == []
    assert bad.risk > max(good.risk, unchecked.risk)
    assert bad.expected_penalty > max(good.expected_penalty, unchecked.expected_penalty)


def test_an_issue_has_its_place_in_characters():
    [issue] = reviewed("😊 " + SPOILT["number"]).issues
    assert issue.message == "The source has 4; the translation has 40"
    assert ("😊 " + SPOILT["number"])[issue.start : issue.end] == "40"


@pytest.mark.parametrize("others", [[], OTHERS])
def test_cutting_a_translation_short_never_lowers_its_risk(others):
    words, whole = GOOD.split(), wce.review(GOOD, others, source=SOURCE)
    for count in range(len(words) - 1):
        part = wce.review(" ".join(words[:count]), others, source=SOURCE)
        assert part.risk > whole.risk
        assert part.expected_penalty > whole.expected_penalty


@pytest.mark.parametrize(
    "table",
    [
        "tablets\tTabletten\n",
        "\ufeffsource;target\r\ntablets;Tabletten\r\n",
        'Terms,\n,\nTarget,Source\n"Tabletten","tablets"\n',
    ],
)
def test_a_glossary_is_read_as_it_is_saved(write, table):
    [issue] = reviewed(SPOILT["glossary"], glossary=write("terms.csv", table)).issues
    assert "Tabletten" in issue.message


def test_a_glossary_of_one_column_is_refused(write):
    with pytest.raises(wce.InputError, match="two columns"):
        reviewed(GOOD, glossary=write("terms.csv", "doctor\n"))


def test_planted_errors_are_found_in_real_pools(corpora):
    records = read_sets(corpora, "ted21-en-de")["ted21-en-de"]
    clean = list(clean_pools(records, 5, random.Random(0)))
    assert sum(bool(it.issues) for it in wce.review_corpus(clean)) <= 0.05 * len(clean)
    for kind, plant in PLANTS.items():
        made = list(filter(None, (plant(it, it["hypotheses"][0]["text"], "de") for it in clean)))
        named = [kind in {it.kind for it in found.issues} for found in wce.review_corpus(made)]
        assert sum(named) >= 0.9 * len(made) > 0, kind


@pytest.mark.parametrize(
    ("terms", "source", "text", "is_named"),
    [
        ({"battery": "Akku"}, "Charge the batteries.", "Laden Sie die Zellen.", True),
        ({"enable": "activar"}, "Enable it.", "Desactivar eso.", True),
        ({"계정": "account"}, "계정을 삭제하세요.", "Delete the profile.", True),
        ({"US": "EE. UU."}, "Contact us.", "Contáctenos.", False),
        ({"account": "계정"}, "Delete the account.", "계정을 삭제하세요.", False),
        ({"download": "indir"}, "Download", "İndir", False),
        ({"cart": "سلة"}, "Your cart", "سلتك", False),
    ],
)
def test_a_term_is_found_in_its_forms(terms, source, text, is_named):
    found = wce.review(text, source=source, glossary=terms).issues
    assert [it.kind for it in found] == ["glossary"] * is_named


@pytest.mark.parametrize("terms", [[("file", "Datei")], {"file": None}])
def test_a_glossary_of_the_wrong_shape_is_refused(terms):
    with pytest.raises(wce.InputError, match="glossary"):
        reviewed(GOOD, glossary=terms)
