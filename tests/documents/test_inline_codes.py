"""What counts as text, as a code, and as another engine's translation, in XLIFF and TMX."""

import pytest

import wce
from tests.support import output_of, run


def first(source, target, more="", language="de"):
    unit = (
        f'<trans-unit id="1"><source>{source}</source><target>{target}</target>{more}</trans-unit>'
    )
    return "a.xlf", f'<xliff version="1.2"><file target-language="{language}">{unit}</file></xliff>'


def second(source, target, before="", attributes=""):
    segment = f"<segment><source>{source}</source><target>{target}</target></segment>"
    unit = f'<unit id="1" {attributes}>{before}{segment}</unit>'
    return "a.xlf", f'<xliff version="2.0" trgLang="de"><file>{unit}</file></xliff>'


def memory(*units):
    def unit(texts):
        return "".join(f'<tuv xml:lang="{tag}"><seg>{it}</seg></tuv>' for tag, it in texts.items())

    body = "".join(f"<tu>{unit(it)}</tu>\n" for it in units)
    return "a.tmx", f'<tmx><header srclang="en-US"/><body>{body}</body></tmx>'


BOLD = '<bpt id="1" rid="{}">&lt;b></bpt>x<ept id="2" rid="{}">&lt;/b></ept>'
IMAGE = '<ph>&lt;img alt="<sub>{}</sub>"></ph>'
KEPT = '<mrk id="m" translate="no">All your base</mrk>'


@pytest.mark.parametrize(
    ("file", "text", "kinds"),
    [
        (first('<g id="1">a</g>', '<g id="1">b</g> <g id="1">c</g>'), "<1>b</1> c", []),
        (first('a<x id="1" clone="no"/>', 'b<x id="1"/><x id="1"/>'), "b<1/><1/>", ["placeholder"]),
        (second('<pc id="1">a</pc>', '<pc id="1">b</pc> <pc id="2" copyOf="1">c</pc>'), "<1>b</1> c", []),
        (second('a<ph id="1" canCopy="no"/>', 'b<ph id="1"/><ph id="2" copyOf="1"/>'), "b<1/><1/>", ["placeholder"]),
        (second('<pc id="1">a</pc>', '<sc id="1"/>b<ec startRef="1"/>'), "<1>b</1>", []),
        (first(BOLD.format(1, 1), BOLD.format(3, 9)), "<1>x</1>", []),
        (memory({"en": "a " + IMAGE.format("house"), "de": "b " + IMAGE.format("Haus")}), "b <1/>", []),
        (second(f"Say {KEPT}", f"Sag {KEPT}"), "Sag <1/>", []),
        (second(f"Say {KEPT}", "Sag All your base"), "Sag All your base", []),
        (second('<mrk translate="yes">4</mrk>', '<mrk translate="yes">40</mrk>', "", 'translate="no"'), "40", ["number"]),
    ],
)  # fmt: skip
def test_codes_follow_the_specifications(write, file, text, kinds):
    (found,) = wce.review_corpus(write(*file))
    assert (found.text, [it.kind for it in found.issues]) == (text, kinds)


def test_tracked_changes_of_trados_and_memoq_break_no_code(corpora):
    for path in (corpora / "xliff/vendors").iterdir():
        found = list(wce.review_corpus(path))
        assert "WITH <2>TAGS</2>, <1>PARAGRAPH</1> #3." in [it.text for it in found]
        assert all(issue.kind != "placeholder" for it in found for issue in it.issues)
        assert "WITH <i>TAGS</i>, <b>" in output_of("filter", path, "--max-risk", 1)


@pytest.mark.parametrize(
    ("attributes", "joins"),
    [
        ("", True),
        ('match-quality="100%"', True),
        ('match-quality="0.0" origin="machine-trans"', True),
        ('xml:lang="zh-Hans"', True),
        ('match-quality="75"', False),
        ('match-quality="0.82"', False),
        ('alttranstype="previous-version"', False),
        ('xml:lang="fr"', False),
        ('xml:lang="zh-TW"', False),
    ],
)
def test_only_a_translation_of_this_source_into_this_language_joins(write, attributes, joins):
    offer = f"<alt-trans {attributes}><target>c</target></alt-trans>"
    assert (
        len(list(wce.review_corpus(write(*first("a", "b", offer, "zh-CN")), all=True))) == 1 + joins
    )


def test_each_match_joins_only_its_own_segment(write):
    texts = "<source>Go.</source><target>Geh {}.</target>"
    matches = "".join(f'<match ref="#s{k}">{texts.format(k)}</match>' for k in range(300))
    segments = "".join(f'<segment id="s{k}">{texts.format("")}</segment>' for k in range(300))
    unit = f'<unit id="1"><matches>{matches}</matches>{segments}</unit>'
    found = wce.review_corpus(
        write("a.xlf", f'<xliff version="2.0"><file>{unit}</file></xliff>'), all=True
    )
    assert [it.text for it in found][1::2] == [f"Geh {k}." for k in range(300)]


def test_an_odd_unit_does_not_get_a_memory_refused(write):
    path = write(*memory({"en-GB": "a", "de": "b"}, {"de": "c"}, {"en": "d", "de-DE": "e"}))
    with pytest.warns(wce.WceWarning, match="line 2: unit 2 has no en-US, only de"):
        assert [it.text for it in wce.review_corpus(path, target_column="de-DE")] == ["b", "e"]


def test_a_memory_in_another_encoding_than_it_declares_is_told_so(write):
    name, content = memory({"en": "a", "de": "b"})
    with pytest.raises(wce.InputError, match="not in UTF-16"):
        wce.review_corpus(write(name, f'<?xml version="1.0" encoding="UTF-16"?>{content}'))


DATA = '<originalData><data id="d">{n}</data></originalData>'


@pytest.mark.parametrize(
    ("file", "written"),
    [
        (memory(dict.fromkeys(["en", "de"], BOLD.format(1, 1))), "<b>x</b>"),
        (second('<ph id="1" dataRef="d"/>', '<ph id="1" dataRef="d"/>', DATA), "{n}"),
        (first('<g id="7">x</g>', '<g id="7">x</g>'), '<g id="7">x</g>'),
    ],
)
def test_plain_output_has_the_real_tags(write, tmp_path, file, written):
    path, sources = write(*file), tmp_path / "sources"
    assert output_of("filter", path, "--max-risk", 1, "--source-output", sources) == f"{written}\n"
    assert sources.read_text() == output_of("rerank", "mbr", path) == f"{written}\n"


def test_a_line_break_that_cannot_be_kept_gets_a_warning(write):
    done = run("filter", write(*first("a", "b\nc")), "--max-risk", 1)
    assert done.stdout == b"b c\n"
    assert b"line breaks became spaces in 1" in done.stderr


@pytest.mark.parametrize(
    ("ours", "theirs", "kinds"),
    [("%s", "%d", {"placeholder"}), ('&lt;img alt="cat">', '&lt;img alt="Katze">', set())],
)
def test_a_code_under_the_same_id_must_be_the_same_code(write, ours, theirs, kinds):
    path = write(*first(f'A <ph id="1">{ours}</ph>.', f'Ein <ph id="1">{theirs}</ph>.'))
    assert {it.kind for it in next(wce.review_corpus(path)).issues} == kinds
