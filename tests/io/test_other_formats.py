"""A file is read as what it is, or refused."""

import json

import pandas as pd
import pytest

import wce
from tests.support import json_lines_of, refusal_of

RECORD = '{"source": "Take 4.", "hypotheses": ["Nimm 40."]}\n'
FOREIGN = {
    "a gettext catalog": '# A comment\n\n#: a.c:1\nmsgid "Take 4."\nmsgstr "Nimm 40."\n',
    "subtitles": "1\n00:00:01,000 --> 00:00:02,000\nNimm 40.\n",
    "XML": '<!-- German -->\n<resources>\n<string name="a">Nimm 40.</string>\n</resources>\n',
    "Apple's strings": '/* A dose */\n"dose" = "Nimm 40.";\n',
    "a catalog of keys": "dose.text=Nimm 40.\ndose.title=Dosis\n",
    "a table": "Take 4.\tNimm 40.\nGo.\tGeh.\n",
}


@pytest.mark.parametrize("format", FOREIGN)
@pytest.mark.parametrize("role", ["lists", "source", "translations", "others"])
def test_another_format_is_never_plain_lines(write, format, role):
    path = write("text", FOREIGN[format])
    plain = write("plain", "Nimm 4.\n" * FOREIGN[format].count("\n"))
    with pytest.raises(wce.InputError, match=f"it is {format}.*wce reads plain lines, XLIFF") as it:
        list(wce.review_corpus(**{"lists": plain, role: path}))
    assert it.value.file == str(path)


@pytest.mark.parametrize("name", ["a.pot", "a.SRT", "a.yml.gz", "a.docx"])
def test_an_ending_is_enough_to_refuse_a_file(write, name):
    with pytest.raises(wce.InputError, match="files are not read; wce reads"):
        wce.review_corpus(write(name, "Nimm 40.\n"))


@pytest.mark.parametrize("name", ["a.jsonl", "a"])
def test_json_lines_with_a_bad_first_line_are_refused_at_that_line(write, name):
    with pytest.raises(wce.InputError, match=r"line 1: .*JSON"):
        list(wce.review_corpus(write(name, "// exported\n" + RECORD)))


def test_text_that_only_looks_like_a_format_is_read(write):
    texts = ["<b>Achtung</b>", "x = 4", "Name:\tWert", "# Titel", '"Ja", sagte er.', "{name} kommt"]
    assert [it.text for it in wce.review_corpus(write("a.txt", "\n".join(texts)))] == texts


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
def test_a_byte_order_mark_gives_the_encoding(write, encoding):
    texts = ["Größe 😊 \u0a0d"] * 9000
    content = "\ufeff" + "\r\n".join(texts)
    path = write("a.txt", content.encode(encoding))
    assert [
        it.text for it in wce.review_corpus(path, source=write("b", content.encode(encoding)))
    ] == texts
    with pytest.raises(wce.InputError, match="line 9000"):
        list(wce.review_corpus(write("cut.txt", content.encode(encoding)[:-1])))


def test_naming_a_column_makes_a_table_of_a_pipe(write):
    (line,) = json_lines_of("review", "-", "--target-column", "de", stdin=b"source\tde\n4\t40\n")
    assert line["issues"][0]["kind"] == "number"
    assert "no column is named 'de'" in refusal_of(
        "review", write("a", "x\n"), "--target-column", "de"
    )


def test_a_data_frame_is_not_taken_for_its_column_names():
    columns = {"source": ["Take 4.", "Go."], "target": ["Nimm 4.", "Geh."]}
    for given in (columns, pd.DataFrame(columns)):
        with pytest.raises(wce.InputError, match="has columns"):
            list(wce.review_corpus(columns["target"], source=given))
    with pytest.raises(wce.InputError, match="has columns"):
        list(wce.review_corpus(columns))
    with pytest.raises(wce.InputError, match="have no names"):
        list(wce.review_corpus(pd.DataFrame(columns).to_numpy()))


@pytest.mark.parametrize("text", ["de_DE ist der Standard.", "Es endet mit </think> oder </s>"])
def test_no_token_is_cut_from_a_translators_text(write, text):
    plain, table = write("a.de", text), write("a.csv", f"source,target\nx,{text}\n")
    for given in (plain, table, [text]):
        found = wce.review_corpus(given, others={"b": write("b.de", text), "c": [text]}, all=True)
        assert [it.text for it in found] == [text] * 3
    assert [it.text for it in wce.review_corpus(translations=plain)] == [text]
    assert wce.review(text, [text, text]).text == text


def test_only_a_final_answer_that_came_to_its_end_is_judged(write):
    def message(phase, text):
        return {"type": "message", "phase": phase, "content": [{"text": text}]}

    response = {"output": [message("commentary", "I will."), message("final_answer", "Haus")]}
    assert wce.io.from_openai(response).hypotheses == ["Haus"]
    choices = [{"text": "Das Das", "finish_reason": "repetition"}, {"text": "Das Haus"}]
    path = write("a.jsonl", f"{json.dumps(response)}\n{json.dumps({'outputs': choices})}")
    with pytest.warns(wce.WceWarning, match="line 2: .*left out"):
        assert [it.text for it in wce.score_corpus(path)] == ["Haus", "Das Haus"]


@pytest.mark.parametrize(
    ("cell", "text"),
    [('"Er <v>sagte</v> ""ja"".\nGut."', 'Er sagte "ja".\nGut.'), ('"<v>Ja</v>."', '"Ja."')],
)
def test_an_mqm_table_may_quote_its_cells(write, cell, text):
    header = "system doc seg_id rater source target category severity".replace(" ", "\t")
    path = write("a.tsv", f"{header}\na\td\t1\tr\tx\t{cell}\tStyle\tMinor\n")
    assert [it.text for it in wce.review_corpus(path)] == [text]
