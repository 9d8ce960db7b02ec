"""A corpus may hold many languages, and no row is wrong only because the opening was different."""

import json

import pyarrow as pa
import pytest

import wce
from tests.support import refusal_of

SOURCES = [
    "The road will be closed while the old bridge is being repaired.",
    "Do not open the door.",
    "We would like to thank all the people who helped with the 1,500 meals.",
]
TARGETS = {
    "de": [
        "Die Straße wird gesperrt, während die alte Brücke repariert wird.",
        "Öffnen Sie die Tür nicht.",
        "Wir möchten uns bei allen bedanken, die bei den 1.500 Mahlzeiten geholfen haben.",
    ],
    "fr": [
        "La route sera fermée pendant que le vieux pont est en réparation.",
        "N'ouvrez pas la porte.",
        "Nous tenons à remercier tous ceux qui ont aidé pour les 1 500 repas.",
    ],
    "ru": [
        "Дорога будет закрыта, пока ремонтируют старый мост.",
        "Не открывайте дверь.",
        "Мы хотим поблагодарить всех, кто помог приготовить 1500 обедов.",
    ],
    "zh": [
        "旧桥维修期间，这条道路将会关闭。",
        "不要开门。",
        "我们要感谢所有帮忙准备这1500份饭菜的人。",
    ],
    "et": [
        "Tee suletakse, kuni vana silda parandatakse.",
        "Ärge avage välisust.",
        "Täname kõiki inimesi, kes aitasid valmistada 1500 einet.",
    ],
}


def rows(language, times=1):
    return list(zip(SOURCES, TARGETS[language], strict=True)) * times


def issues(pairs, **options):
    table = pa.table(list(map(list, zip(*pairs, strict=True))), ["source", "target"])
    return [[issue.kind for issue in it.issues] for it in wce.review_corpus(table, **options)]


@pytest.mark.parametrize("first", TARGETS)
def test_a_corpus_may_go_on_in_any_language_and_either_direction(first):
    later = [pair for language in TARGETS for pair in rows(language)]
    found = issues(rows(first, 40) + later + [pair[::-1] for pair in later])
    assert not any(found), [(at - 120, it) for at, it in enumerate(found) if it]


def test_the_sources_own_language_is_still_wrong():
    paraphrase = SOURCES[0], "They are going to shut this street for as long as the work takes."
    assert issues([*rows("de", 40), paraphrase])[-1] == ["untranslated"]
    assert not any(issues([paraphrase] * 120))


def test_the_usual_language_helps_to_read_a_short_row():
    assert issues([*rows("de", 40), ("Do not delete", "Löschen")])[-1] == ["negation"]


def test_a_declared_language_holds_for_both_sides():
    pairs = [rows("de")[0], rows("fr")[0], (TARGETS["ru"][0], TARGETS["de"][0])]
    assert issues(pairs, source_language="en", target_language="de") == [
        [],
        *[["untranslated"]] * 2,
    ]


@pytest.mark.parametrize("ending", ["arrow", "tsv", "jsonl"])
def test_each_row_may_name_its_languages(ending, write):
    texts = [TARGETS[it][0] for it in ("de", "fr", "fr", "ru", "fr")]
    columns = {"source": SOURCES[:1] * 5, "target": texts, "to": ["de", "fra_Latn", "de", "ru", ""]}
    table, cells = pa.table(columns), [list(columns), *zip(*columns.values(), strict=True)]
    if ending == "tsv":
        table = write("a.tsv", "".join("\t".join(row) + "\n" for row in cells))
    elif ending == "jsonl":
        table = write("a.jsonl", "".join(json.dumps(row) + "\n" for row in table.to_pylist()))
    found = wce.review_corpus(table, target_language_column="to")
    assert [bool(it.issues) for it in found] == [False, False, True, False, False]
    dropped = wce.filter(table, target_language_column="to", fail_on="all", invert=True)
    assert len(dropped) == 1
    with pytest.raises(wce.InputError, match=r"named .language"):
        wce.filter(table, target_language_column="language", fail_on="all")


def test_a_column_of_languages_needs_a_table(write):
    path = write("a.nbest", "0 ||| a ||| F= 1 ||| -1\n")
    options = ["--input-format", "moses", "--target-language-column", "to"]
    assert "needs a table" in refusal_of("review", path, *options)
    assert "not both" in refusal_of(
        "review", write("a.csv", "target\n"), *options[2:], "--target-language", "de"
    )


@pytest.mark.parametrize(
    ("language", "text", "page"),
    [
        ("tr", "Eski köprü onarılırken yol kapalı olacak.", "cp1254"),
        ("cs", "Během opravy starého mostu bude silnice uzavřena a řidiči počkají.", "cp1250"),
        ("lt", "Kol bus taisomas senasis tiltas, šis kelias bus uždarytas visą dieną.", "cp1257"),
    ],
)
def test_letters_from_the_wrong_code_page_are_garbled(language, text, page):
    pairs = [(SOURCES[0], text), (SOURCES[0], text.encode(page).decode("cp1252"))]
    assert issues(pairs, target_language=language) == [[], ["garbled"]]


def test_a_loanword_is_not_garbled():
    pair = "We had crème brûlée at José's.", "Bei José aßen wir crème brûlée im Café."
    assert issues([pair], target_language="de") == [[]]


def test_a_bare_tag_allows_both_forms_of_chinese():
    pairs = [rows("zh")[0], (SOURCES[0], "舊橋維修期間，這條道路將會關閉。")]
    assert issues(pairs, target_language="zh") == [[], []]
    assert issues(pairs, target_language="zh-CN") == [[], ["untranslated"]]


@pytest.mark.parametrize(
    ("source", "text", "is_right"),
    [
        ("Tickets are 30% off.", "门票打7折。", True),
        ("Tickets are 15% off.", "门票打85折。", True),
        ("Tickets are 30% off.", "门票打七折。", True),
        ("About 40% walk.", "大约4成的人步行。", True),
        ("Tickets are 30% off.", "门票打6折。", False),
        ("About 40% walk.", "大约6成的人步行。", False),
    ],
)
def test_tenths_are_percentages(source, text, is_right):
    assert issues([(source, text)]) == [[] if is_right else ["number"]]


def test_text_for_no_source_is_an_addition():
    pairs = [("", "Ja."), ("-", "Das weiß ich leider nicht."), ("&", "und"), ("", "")]
    assert issues(pairs) == [["addition"], ["addition"], [], []]
