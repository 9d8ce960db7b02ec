import csv
import json

import numpy as np
import pandas as pd
import pytest

import wce
from tests.support import LISTS, SOURCE, lines_of, output_of, refusal_of


def test_a_spreadsheet_runs_nothing(write):
    lists = write("lists", json.dumps({"id": "=1\t2", "hypotheses": ["=A1 +1 -x @y 'z \"q w"]}))
    _, *rows = csv.reader(output_of("featurize", lists).splitlines(), delimiter="\t")
    assert [row[2] for row in rows] == ["'=A1", "'+1", "'-x", "'@y", "''z", '"q', "w"]
    assert {row[0] for row in rows} == {"'=1\t2"}


def test_parquet(tmp_path):
    output_of("featurize", LISTS, "-o", tmp_path / "out.parquet")
    frame, expected = pd.read_parquet(tmp_path / "out.parquet"), wce.featurize(LISTS)
    np.testing.assert_array_equal(frame[expected.names], expected.values)
    assert frame["word"].tolist() == expected.words
    assert frame.index[frame["position"] == 0].tolist() == expected.offsets[:-1].tolist()
    assert frame["id"].unique().tolist() == expected.ids
    pd.testing.assert_frame_equal(frame, pd.DataFrame(expected.to_dict()))


@pytest.mark.parametrize("invert", [[], ["--invert"]])
def test_filter_keeps_the_source_in_step(tmp_path, invert):
    scored = list(wce.score_corpus(LISTS, source=SOURCE))
    least = round(float(np.median([1 - it.expected_error for it in scored])), 6)
    files = ["--source", SOURCE, "-o", tmp_path / "de", "--source-output", tmp_path / "en"]
    output_of("filter", LISTS, "--min-confidence", least, *files, *invert)
    pairs = zip(scored, lines_of(SOURCE), strict=True)
    kept = [(it.text, en) for it, en in pairs if (1 - it.expected_error >= least) != bool(invert)]
    assert len(kept) == 20
    assert list(zip(lines_of(tmp_path / "de"), lines_of(tmp_path / "en"), strict=True)) == kept


def test_filter_drops_what_it_cannot_judge_and_keeps_a_sentence_on_one_line(write):
    records = [{"hypotheses": ["alone"]}, {"hypotheses": ["a\nb", "a b c"]}]
    lists = write("lists", "\n".join(map(json.dumps, records)))
    arguments = ["filter", lists, "--min-word-confidence", 0.1]
    assert output_of(*arguments) == "a b\n"
    assert output_of(*arguments, "--keep-low-evidence") == "alone\na b\n"
    assert "give --source" in refusal_of(*arguments, "--source-output", lists.with_name("out"))
