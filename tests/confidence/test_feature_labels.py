"""Features come with their labels."""

import csv
import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import wce
from tests.support import EXAMPLES, output_of

LISTS, REFERENCES = EXAMPLES / "sample.nbest", EXAMPLES / "sample.de"


def tags_by(tagging):
    texts = [it.text for it in wce.score_corpus(LISTS)]
    return [tag == "OK" for line in wce.tag(texts, REFERENCES, tagging) for tag in line]


@pytest.mark.parametrize("threads", [1, 2])
def test_in_python(threads):
    options = {"references": REFERENCES, "tagging": "per", "threads": threads}
    features, wanted = wce.featurize(LISTS, **options), tags_by("per")
    assert features.labels.tolist() == pa.table(features)["label"].to_pylist() == wanted
    assert features.to_dict()["label"].tolist() == wanted
    assert [ok for it in wce.iter_features(LISTS, **options) for ok in it.labels] == wanted
    plain = wce.featurize(LISTS)
    np.testing.assert_array_equal(features.values, plain.values)
    assert (plain.labels, "label" in plain.to_dict()) == (None, False)


@pytest.mark.parametrize("name", ["a", "{name}"])
def test_in_each_file(tmp_path, name):
    for ending in ("npz", "parquet", "tsv"):
        output_of(
            "featurize", LISTS, "--references", REFERENCES, "-o", f"{tmp_path}/{name}.{ending}"
        )
    (npz,), (parquet,), (tsv,) = (tmp_path.glob(f"[as]*.{it}") for it in ("npz", "parquet", "tsv"))
    rows = csv.DictReader(tsv.read_text().splitlines(), delimiter="\t")
    assert [it["label"] == "1" for it in rows] == tags_by("wer")
    assert np.load(npz)["labels"].tolist() == tags_by("wer")
    assert pq.read_table(parquet)["label"].to_pylist() == tags_by("wer")


def test_the_lists_own_fields_count_if_all_have_them(write):
    tagged = {"hypotheses": ["a b", "a c"], "tags": "OK BAD"}
    path = write("a.jsonl", json.dumps(tagged))
    assert wce.featurize(path).labels.tolist() == [True, False]
    assert wce.featurize(path, without=["labels"]).labels is None
    assert wce.featurize([tagged, ["a b"]]).labels is None
