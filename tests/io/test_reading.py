import bz2
import gzip
import json
import lzma

import pytest

import wce
from tests.reference.posteriors import read_lists
from tests.support import LISTS, REFERENCE, SOURCE, lines_of

SAVED_AS = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "byte-order mark": lambda data: b"\xef\xbb\xbf" + data,
    "no final newline": lambda data: data.rstrip(b"\n"),
    "blank lines at the end": lambda data: data + b"\n \r\n\n",
    "gzip": gzip.compress,
    "gzip in two members": lambda data: gzip.compress(data[:99]) + gzip.compress(data[99:]),
    "bzip2": bz2.compress,
    "xz": lzma.compress,
}


def json_lists():
    records = [
        {"hypotheses": [{"text": " ".join(words), "score": score} for words, score in scored]}
        for scored in read_lists(lines_of(LISTS)).values()
    ]
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


@pytest.fixture(params=[1 << 20, 61], ids=["one block", "tiny blocks"])
def _blocks(request, monkeypatch):
    monkeypatch.setattr("wce.io.chunks.BLOCK_BYTES", request.param)


@pytest.mark.usefixtures("_blocks")
@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
def test_files_as_people_save_them_give_the_clean_result(saved, write, model):
    expected = list(model.score_corpus(LISTS, source=SOURCE))
    source = write("source", saved(SOURCE.read_bytes()))
    for lists in (LISTS.read_bytes(), json_lists()):
        assert list(model.score_corpus(write("lists", saved(lists)), source=source)) == expected

    texts = [sentence.text for sentence in expected]
    tags = wce.tag(texts, REFERENCE)
    references = write("references", saved(REFERENCE.read_bytes()))
    assert wce.tag(write("mt", saved("\n".join(texts).encode())), references) == tags
    tag_file = write("tags", saved("".join(" ".join(it) + "\n" for it in tags).encode()))
    assert wce.evaluate(expected, tags=tag_file) == wce.evaluate(expected, references=references)


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16-le"])
@pytest.mark.parametrize("role", ["lists", "source", "references"])
def test_other_encodings_are_refused_with_the_file_and_line(write, role, encoding):
    texts = {"lists": "0 ||| a ||| f ||| 0\n1 ||| ä ||| f ||| 0\n", "source": "a\nä\n"}
    texts["references"] = texts["source"]
    files = {
        name: write(name, text.encode(encoding if name == role else "utf-8"))
        for name, text in texts.items()
    }
    with pytest.raises(wce.InputError, match="not UTF-8") as caught:
        wce.train(**files)
    line = 2 if encoding == "latin-1" else 1
    assert (caught.value.file, caught.value.line) == (str(files[role]), line)


@pytest.mark.usefixtures("_blocks")
@pytest.mark.parametrize("change", [-20, -1, 1])
def test_a_side_file_of_another_length_gives_both_counts(change):
    count = len(lines_of(SOURCE))
    with pytest.raises(wce.InputError, match=f"{count + change} lines, but .* {count} sentences"):
        wce.featurize(LISTS, source=["x"] * (count + change))


@pytest.mark.usefixtures("_blocks")
def test_a_skipped_id_keeps_the_side_files_in_step(write):
    lists = write("lists", "".join(f"{id} ||| w{id} ||| f ||| 0\n" for id in (1, 2, 5, 6, 7)))
    texts = [f"w{id}" for id in range(8)]
    scored = list(wce.score_corpus(lists, translations=texts))
    assert [(it.id, it.text) for it in scored] == [(id, f"w{id}") for id in range(8)]
    assert [it.id for it in wce.score_corpus(lists)] == [1, 2, 5, 6, 7]
    assert scored[3].low_evidence
    agreement = wce.featurize(lists, translations=texts).values[:, 0]
    assert agreement.tolist() == [0, 1, 1, 0, 0, 1, 1, 1]


@pytest.mark.usefixtures("_blocks")
@pytest.mark.parametrize("threads", [1, 3])
def test_the_first_fault_is_the_one_reported(write, threads):
    lines = lines_of(LISTS)
    lines[41] = lines[41].rsplit("|||", 1)[0] + "||| nan"
    lines[60] = "rubbish"
    with pytest.raises(wce.InputError) as caught:
        wce.featurize(write("lists", "\n".join(lines)), threads=threads)
    assert caught.value.line == 42


def test_a_generator_may_reuse_its_list():
    def reusing():
        texts = []
        for number in range(50):
            texts[:] = [str(number)]
            yield texts

    assert wce.featurize(reusing()).words == [str(number) for number in range(50)]


def test_an_error_in_a_generator_comes_through_unchanged():
    def failing():
        yield ["a"]
        raise ConnectionError("the decoder went away")

    with pytest.raises(ConnectionError, match="went away"):
        wce.featurize(failing())


def test_lines_that_end_in_cr_alone_are_refused(write):
    lists, text = (write(it.name, it.read_bytes().replace(b"\n", b"\r")) for it in (LISTS, SOURCE))
    with pytest.raises(wce.InputError, match="CR alone"):
        wce.featurize(lists)
    with pytest.raises(wce.InputError, match="CR alone"):
        wce.Lexicon.train(text, text)


def test_a_cr_inside_a_line_does_not_end_it(write):
    assert wce.tag(write("mt", "a\rb\nc\n"), ["a b", "c"]) == [["OK", "OK"], ["OK"]]


def test_paths_in_a_list_are_pointed_out():
    with pytest.warns(wce.WceWarning, match="strings in a list are sentences"):
        wce.Lexicon.train([str(SOURCE)], [str(REFERENCE)])
    with pytest.raises(wce.InputError, match="one file by itself"):
        wce.featurize([str(LISTS)])


def test_a_value_of_the_wrong_type_is_named():
    with pytest.raises(wce.InputError, match=r"^source: "):
        wce.score(["a", "b"], source=["x"])
