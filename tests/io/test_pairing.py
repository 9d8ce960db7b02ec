"""Files that do not belong together are named, and those that do are not."""

import json

import pytest

import wce
from tests.support import ENGINES, HELP, LISTS, REFERENCE, SOURCE, json_lines_of, lines_of

pytestmark = pytest.mark.filterwarnings("error::wce.WceWarning")

GERMAN, ENGLISH = lines_of(REFERENCE), lines_of(SOURCE)
DECODED = [it.text for it in wce.score_corpus(LISTS)]


def shifted(lines, start, by=1):
    return lines[:start] + lines[start + by :] + lines[:by]


@pytest.fixture
def review(write):
    """Reviews files with these lines, and gives the results."""

    def of(own=GERMAN, source=None, **others):
        def file(name, lines):
            return write(name, "\n".join(lines))

        others = [file(name, lines) for name, lines in others.items()]
        source = source and file("source", source)
        return list(wce.review_corpus(file("own", own), source=source, others=others))

    return of


def test_files_that_belong_get_no_message(review):
    assert review(source=ENGLISH, other=DECODED)
    assert list(wce.review_corpus(ENGINES[0], source=HELP, others=ENGINES[1:], all=True))


@pytest.mark.parametrize(("start", "by"), [(0, 1), (20, 1), (12, 3)])
def test_a_shifted_file_is_named_with_its_line_and_refused_if_it_is_an_engines(review, start, by):
    says = rf", from about line \d+: .* {by} line"
    with pytest.warns(wce.WceWarning, match=f"source{says}") as found:
        review(source=shifted(ENGLISH, start, by), other=DECODED)
    with pytest.raises(wce.InputError, match=f"other{says}") as refusal:
        review(source=ENGLISH, other=shifted(DECODED, start, by))
    (warning,) = found
    for message in (warning.message, refusal.value):
        assert abs(int(str(message).split("line ")[1].split(":")[0]) - start) <= 5


def test_the_input_is_named_if_all_the_rest_agree(review):
    with pytest.raises(wce.InputError, match=r"own, from about line 1: .*all that it is paired"):
        review(shifted(GERMAN, 0), ENGLISH, other=DECODED)


def test_another_text_or_language_or_the_source_is_no_engine(review):
    with pytest.warns(wce.WceWarning, match=r"other, from about line \d: it seems not to match"):
        review(other=DECODED[::-1])
    with pytest.warns(wce.WceWarning, match="other: it seems to be in English, and .* in German"):
        review(other=ENGLISH)
    with pytest.warns(wce.WceWarning, match="other: it is mostly the source"):
        review(GERMAN[:2], ENGLISH[:2], other=ENGLISH[:2])
    with pytest.raises(wce.InputError, match="both as the source and as another engine"):
        wce.review_corpus(REFERENCE, source=SOURCE, others=[SOURCE])


def test_a_shifted_column_and_shifted_references_are_named(write):
    rows = map("\t".join, zip(ENGLISH, GERMAN, shifted(DECODED, 0), strict=True))
    table = write("a.tsv", "\n".join(["source\ttarget\tllm", *rows]))
    with pytest.warns(wce.WceWarning, match=r"a.tsv, from about line \d: llm seems to be 1 line"):
        list(wce.review_corpus(table, with_columns=["llm"]))
    with pytest.warns(wce.WceWarning, match="references.de, from about line [12]:"):
        wce.train(LISTS, references=write("references.de", "\n".join(shifted(GERMAN, 0))))


def responses(*pairs):
    """A chat completion for each text, in a line of Batch output if it has an id."""
    lines = []
    for id, text in pairs:
        body = {"choices": [{"message": {"content": text}}]}
        lines.append({"custom_id": id, "response": {"body": body}} if id else body)
    return "\n".join(map(json.dumps, lines))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("b.jsonl", responses((None, "Eins!"), (None, "Zwei!"))),
        ("b.jsonl", responses(("request-9", "Eins!"), ("request-10", "Zwei!"))),
        ("b.nbest", "0 ||| Ein ||| -2\n0 ||| Eins! ||| -1\n1 ||| Zwei! ||| -1\n"),
        ("b.csv", "source,target\nOne.,Eins!\nTwo.,Zwei!\n"),
        ("b.txt", "Eins!\nZwei!\n\n"),
    ],
)
def test_another_engine_may_be_in_any_format(write, name, content):
    plain, source = write("a.de", "Eins.\nZwei.\n"), write("a.en", "One.\nTwo.\n")
    table = write("a.csv", "source,target\nOne.,Eins.\nTwo.,Zwei.\n")
    for own in ({"lists": plain, "source": source}, {"translations": plain}, {"lists": table}):
        found = wce.review_corpus(**own, others=[write(name, content)], all=True)
        assert [it.text for it in found] == ["Eins.", "Eins!", "Zwei.", "Zwei!"]


def test_batch_output_is_matched_by_id_and_never_by_line_out_of_order(write):
    batch = write("b.jsonl", responses(("r2", "Zwei!"), ("r1", "Eins!")))
    table = write("a.csv", "id,source,target\nr1,One.,Eins.\nr2,Two.,Zwei.\n")
    for own in (table, write("a.jsonl", responses(("r1", "Eins."), ("r2", "Zwei.")))):
        found = wce.review_corpus(own, others=[batch], all=True)
        assert [it.text for it in found] == ["Eins.", "Eins!", "Zwei.", "Zwei!"]
    plain = write("a.de", "Eins.\nZwei.\n")
    for given in ({"lists": batch, "source": plain}, {"lists": plain, "others": [batch]}):
        with pytest.raises(wce.InputError, match=r"b.jsonl, line 2: r1 comes after r2"):
            list(wce.review_corpus(**given))
    with pytest.warns(wce.WceWarning, match="Batch output comes in any order"):
        list(wce.review_corpus(write("c", responses(("x", "a"), ("y", "b"))), source=plain))


def test_a_file_that_gives_other_sources_or_another_language_is_refused(write):
    plain, source = write("a.de", "Eins.\nZwei.\n"), write("a.en", "One.\nTwo.\n")
    swapped = write("b.csv", "source,target\nTwo.,Zwei.\nOne.,Eins.\n")
    with pytest.raises(wce.InputError, match=r"b.csv, line 2: it has another source"):
        list(wce.review_corpus(plain, source=source, others=[swapped]))
    with pytest.raises(wce.InputError, match=r"a.en, line 1: it has another source"):
        list(wce.review_corpus(swapped, source=source))

    def xliff(language):
        unit = '<trans-unit id="1"><source>a</source><target>b</target></trans-unit>'
        content = f'<xliff><file target-language="{language}">{unit}</file></xliff>'
        return write(f"{language}.xlf", content)

    assert list(wce.review_corpus(xliff("de"), others=[xliff("de-AT")]))
    with pytest.raises(wce.InputError, match="declares the language zh-TW"):
        wce.review_corpus(xliff("zh-CN"), others=[xliff("zh-TW")])


def test_shipped_catalogs_get_no_message(corpora):
    for path in sorted((corpora / "catalogs").glob("symfony.*")):
        assert list(wce.review_corpus(path))


def test_a_file_is_not_its_own_engine_and_ids_that_miss_are_named(write):
    plain = write("a.de", "Eins.\nZwei.\n")
    with pytest.raises(wce.InputError, match="both as a translation and as another engine"):
        wce.review_corpus(plain, others=[plain])
    table = write("a.csv", "id,source,target\n2,Two.,Zwei.\n1,One.,Eins.\n")
    batch = write("b.jsonl", responses(("request-1", "Eins!"), ("request-2", "Zwei!")))
    with pytest.warns(wce.WceWarning, match="none of its ids is the input's"):
        list(wce.review_corpus(table, others=[batch]))


def test_standard_input_is_not_a_file_named_as_a_dash(tmp_path):
    (tmp_path / "-").write_text("One.\n")
    arguments = ["review", "-", "--source", "./-"]
    (result,) = json_lines_of(*arguments, "--format", "jsonl", stdin=b"Eins.\n", cwd=tmp_path)
    assert result["text"] == "Eins."
