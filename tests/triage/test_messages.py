"""The checks on software strings: variables, languages, and what a file says."""

import random
import re
import shutil
import subprocess

import pytest

import wce
from tests.support import ROOT
from wce import _core

CONVERSIONS = ["s", "d", "i", "u", "x", "f", ".2f", "c", "ld", "lu", "zu", "5d", "-10s", "%"]


def kinds(source, text, others=(), **options):
    return [issue.kind for issue in wce.review(text, others, source=source, **options).issues]


def mutated(conversions, rng):
    numbered = [f"{at}${it}" for at, it in enumerate((it for it in conversions if it != "%"), 1)]
    own = list(rng.choice([conversions, numbered]))
    at = rng.randrange(len(own)) if own else None
    match rng.randrange(5) if own else None:
        case 0:
            del own[at]
        case 1:
            own[at] = re.match(r"(\d\$)?", own[at])[0] + rng.choice(CONVERSIONS[:-1])
        case 2:
            rng.shuffle(own)
        case 3:
            own.append(own[at])
    return own


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="gettext is not installed")
def test_printf_is_judged_as_msgfmt_judges_it(write):
    rng, pairs = random.Random(0), []
    for at in range(600):
        conversions = rng.choices(CONVERSIONS, k=rng.randint(1, 4))
        sides = (conversions, mutated(conversions, rng))
        pairs.append([f"Item {at}: " + ", ".join(f"%{it}" for it in side) for side in sides])
    entries = "".join(f'#, c-format\nmsgid "{a}"\nmsgstr "{b}"\n' for a, b in pairs)
    command = ["msgfmt", "--check-format", "-o", "-", write("a.po", entries)]
    said = subprocess.run(command, capture_output=True, timeout=60).stderr.decode()
    refused = {(int(line) - 1) // 3 for line in re.findall(r"a\.po:(\d+):", said)}
    records = [
        {"source": a, "hypotheses": [b], "wce:metadata": {"flag": "printf"}} for a, b in pairs
    ]
    results = enumerate(wce.review_corpus(records))
    named = {at for at, it in results if any(issue.kind == "placeholder" for issue in it.issues)}
    assert len(refused) > 150
    assert [pairs[at] for at in named ^ refused] == []


@pytest.mark.parametrize(
    ("source", "right", "wrong"),
    [
        ("Copy %1 to %2", "%2 erhält %1", "Kopiere %1 nach"),
        ("Value %(name)r of %(n)d", "%(n)d: Wert %(name)s", "Wert %(name)r von %(n)s"),
        ("The :field is required.", ":Field ist nötig.", ":Feld ist nötig."),
        ("Hi { $user }, see { -brand }", "{-brand} grüßt {$user}", "{ -Marke } grüßt { $user }"),
        ("Due on {0:MM/dd}", "Fällig am {0:dd.MM.}", "Fällig am {1:dd.MM.}"),
        ("See $t(common.help)", "Siehe $t(common.help)", "Siehe $t(allgemein.hilfe)"),
        ("%d%% done", "%d %% fertig", "%d % fertig"),
        ("<No title> <b>x</b>", "<Kein Titel> <b>x</b>", "<Kein Titel> x"),
        ("{{ n }} file|{{ n }} files", "Eine Datei|{{ n }} Dateien", "{{ n }} Datei|Dateien"),
    ],
)
def test_each_syntax_allows_its_own_forms(source, right, wrong):
    assert kinds(source, right, target_language="de") == []
    assert set(kinds(source, wrong, target_language="de")) == {"placeholder"}


def test_a_plural_form_may_spell_its_count_only_if_it_has_one():
    source, text = "{n, plural, other {# files}}", "{n, plural, one {%s} other {# %s}}"
    assert kinds(source, text % ("eine Datei", "Dateien"), target_language="de") == []
    assert kinds(source, text % ("один файл", "файла"), target_language="ru") == ["placeholder"]


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("addition", "Sure, here you go:\n\nSpülen Sie den Filter jede Woche aus."),
        ("addition", "Hier ist die Übersetzung: Spülen Sie den Filter jede Woche aus."),
        ("addition", "Spülen Sie den Filter jede Woche aus. Let me know if you need more."),
        ("untranslated", "Es tut mir leid, dabei kann ich nicht helfen."),
        ("untranslated", "Rincez le filtre une fois par semaine avec de l'eau."),
        ("garbled", "SpÃ¼len Sie den Filter jede Woche aus."),
        ("garbled", "Spülen Sie den 过滤器 jede Woche aus."),
        ("garbled", "#N/A"),
    ],
)
def test_a_broken_output_is_named_and_is_no_witness(kind, text):
    source, languages = (
        "Rinse the filter every week.",
        {"source_language": "en", "target_language": "de"},
    )
    assert kind in kinds(source, text, **languages)
    own, other = "Spülen Sie das Sieb wöchentlich.", "Spülen Sie den Filter jede Woche."
    alone = wce.review(own, [other], source=source, **languages)
    assert wce.review(own, [other, text, own, other], source=source, **languages) == alone


def test_a_rule_for_one_language_never_runs_on_another():
    pair = "The link is not secure.", "See ühendus pole turvaline."
    assert kinds(*pair, source_language="en", target_language="et") == []
    assert kinds(
        "The link is not safe.", "Der Link ist sicher.", source_language="en", target_language="de"
    ) == ["negation"]
    with pytest.raises(wce.WceError, match="no language's tag"):
        kinds(*pair, target_language="Estonian")


def test_a_glossary_gives_terms_in_parts_and_may_name_its_languages(write):
    pair = "Please log in.", "Bitte melden Sie sich an."
    assert kinds(*pair, glossary={"log in": "anmelden"}) == ["glossary"]
    assert kinds(*pair, glossary={"log in": ["anmelden", "melden … an"]}) == []
    backward = write("terms.csv", "de,en\nanmelden,log in\n")
    (found,) = wce.review_corpus(
        [pair[1]], source=[pair[0]], glossary=backward, source_language="en"
    )
    assert [issue.kind for issue in found.issues] == ["glossary"]


def test_the_manuals_table_is_that_of_the_checks():
    manual = (ROOT / "docs/reference/checks.md").read_text("utf-8")
    for check in _core.declared_checks():
        source, translation = check.example
        assert f"| `{check.kind}` | {check.finds} | {source} → {translation} |" in manual


@pytest.mark.parametrize(
    ("source", "right", "wrong"),
    [
        ("Due {d, date, short}", "Bis {d,date,long}", "Bis {d, Datum, short}"),
        ("{n, plural, other {# a}}", "{n, plural, other {# b}}", "{n, plural other {# b}}"),
        ("{n, plural, other {# a}}", "{n,plural,one{# b}other{# c}}", "{n,plural,one{#},other{#}}"),
        ("{n,plural,offset:1 other{#}}", "{n, plural, offset:1 other {#}}", "{n,plural,other{#}}"),
        ("{n, number} in {app}", "{n, number} de l''{app}", "{n, number} de l'{app}"),
        ("{n, number} as '{name}'", "{n, number} comme '{nom}' l'a", "{n, number} comme {nom}"),
    ],
)
def test_icu_messages_follow_icus_rules(source, right, wrong):
    results = (wce.review(text, source=source) for text in (right, wrong))
    assert [[issue.kind for issue in it.issues] for it in results] == [[], ["placeholder"]]


@pytest.mark.parametrize(
    ("source", "right", "wrong"),
    [
        ("It ends in 30 days.", "Es endet in 30 Tagen.", "Es endet in 30 Stunden."),
        ("Sales changed by -5% now.", "Der Umsatz sank nun um 5 %.", "Der Umsatz lag bei +5 %."),
        ("Take two of the tablets.", "Nimm beide Tabletten ein.", "Nimm drei der Tabletten."),
    ],
)
def test_a_changed_unit_sign_or_word_is_a_changed_number(source, right, wrong):
    languages = {"source_language": "en", "target_language": "de"}
    results = (wce.review(text, source=source, **languages) for text in (right, wrong))
    assert [[issue.kind for issue in it.issues] for it in results] == [[], ["number"]]


@pytest.mark.parametrize(("last", "kinds"), [("few", ["placeholder"]), ("other", [])])
def test_plural_forms_that_a_translator_adds_need_their_default(last, kinds):
    text = f"{{n, plural, one {{# Datei}} {last} {{# Dateien}}}}"
    assert [it.kind for it in wce.review(text, source="{n} files").issues] == kinds


def test_an_unknown_token_is_garbled_and_its_output_is_still_a_witness():
    source, good = "The road is open.", "Die Straße ist frei."
    for token in ("<unk>", " ⁇ "):
        lost = good.replace("ß", token)
        assert [it.kind for it in wce.review(lost, source=source).issues] == ["garbled"]
        assert not wce.review(good, [lost], source=source).low_evidence
    assert not wce.review("Das Token <unk> fehlt.", source="The token <unk> is missing.").issues
