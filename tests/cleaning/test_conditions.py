"""Each condition of a filter means the same, whichever others are given with it."""

import json

import pytest

import wce
from tests.reference.posteriors import read_lists
from tests.support import EXAMPLES, LISTS, lines_of, output_of
from wce.shards import Shard

SOURCE = EXAMPLES / "sample.en"


def raw_records():
    """The sample with its punctuation joined on, which a review splits otherwise than `score`."""

    def raw(text):
        return text.replace(" .", ".").replace(" ,", ",")

    lists = read_lists(lines_of(LISTS)).values()
    records = [
        {"source": raw(source), "hypotheses": [raw(" ".join(words)) for words, _ in scored]}
        for source, scored in zip(lines_of(SOURCE), lists, strict=True)
    ]
    return [*records, {"source": "Good morning.", "hypotheses": ["Guten Morgen."]}]


@pytest.mark.parametrize("confidence", [{"min_word_confidence": 0.7}, {"min_confidence": 0.87}])
@pytest.mark.parametrize("review", [{"fail_on": "all"}, {"max_risk": 0.2}])
@pytest.mark.parametrize("text", [{}, {"tokenize": "unicode"}])
def test_two_conditions_keep_what_each_of_them_keeps(confidence, review, text):
    records = raw_records()
    confident, passing = (wce.filter(records, **it, **text) for it in (confidence, review))
    expected = [it for it in confident if it in passing]
    assert 0 < len(expected) <= len(confident) < len(records)
    assert wce.filter(records, **confidence, **review, **text) == expected


def test_shards_and_the_command_keep_the_same(write, tmp_path):
    records, options = raw_records(), {"min_word_confidence": 0.7, "fail_on": "number"}
    path = write("lists.jsonl", "".join(f"{json.dumps(it)}\n" for it in records))
    expected = [it["hypotheses"][0] for it in wce.filter(records, **options)]
    wce.shards.filter([Shard(path, output=tmp_path / "kept.txt")], **options)
    assert lines_of(tmp_path / "kept.txt") == expected
    flags = ["--min-word-confidence", 0.7, "--fail-on", "number"]
    assert output_of("filter", path, *flags).splitlines() == expected


def test_a_row_that_cannot_be_read_has_no_other_reason(write, tmp_path):
    path = write("lists.jsonl", json.dumps(raw_records()[0]) + '\n{"hypotheses": 7}\n')
    with pytest.warns(wce.WceWarning):
        wce.filter(path, min_confidence=0.5, fail_on="all", rejected=tmp_path / "rejected.jsonl")
    [row] = map(json.loads, lines_of(tmp_path / "rejected.jsonl"))
    assert row["reasons"] == ["unreadable"]
