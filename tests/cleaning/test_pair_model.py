"""The model that says whether a text translates its source at all."""

import json
import pickle
import random

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import wce
from scripts.measure_pairs import aroc, length_gap, risks
from scripts.verdicts import is_bad, read_crawls, read_hallucinations
from tests.cleaning.invented import invented
from tests.support import ROOT, lines_of, refusal_of, run

pytestmark = pytest.mark.filterwarnings("ignore::wce.WceWarning")


def table_of(pairs, **columns):
    return pa.table(
        {"source": [it[0] for it in pairs], "target": [it[1] for it in pairs]} | columns
    )


def test_a_rows_risk_depends_on_the_memory_and_not_on_its_shard():
    whole = table_of(invented(300) + invented(300, 1, "u"))
    shuffled = whole.take(random.Random(0).sample(range(600), 600))
    expected = risks(whole, memory=whole)
    assert risks(whole.slice(450), memory=shuffled).tolist() == expected[450:].tolist()


def test_a_rare_language_is_judged_by_its_own_pairs():
    pairs, languages = invented(2000) + invented(60, 1, "u"), ["de"] * 2000 + ["nl"] * 60
    table = table_of(pairs, language=languages)
    kept = wce.filter(table, memory=table, fail_on="mismatch", target_language_column="language")
    assert pa.table(kept)["language"].to_pylist().count("nl") >= 57


def with_verdicts(seed):
    """This team calls a pair bad if each word has a capital, which is new to the built-in model."""
    bad = [at % 4 == 0 for at in range(400)]
    pairs = [
        (source, text.title() if own else text)
        for (source, text), own in zip(invented(400, seed), bad, strict=True)
    ]
    return table_of(pairs, bad=bad), np.array(bad)


def test_verdicts_teach_the_risk_and_leave_the_words(tmp_path):
    model = wce.train(with_verdicts(0)[0], verdict_column="bad")
    model.save(tmp_path / "a.wce")
    table, bad = with_verdicts(1)
    risk = risks(table, model=model)
    assert risk[bad].min() > 0.5 > risk[~bad].max()
    assert risks(table)[bad].mean() < risk[bad].mean()
    for same in (tmp_path / "a.wce", pickle.loads(pickle.dumps(model))):
        assert risks(table, model=same).tolist() == risk.tolist()
    ours, builtin = (next(wce.review_corpus(table, model=it)) for it in (model, None))
    assert (ours.words, ours.expected_penalty > 0) == (builtin.words, True)


@pytest.mark.parametrize("ending", ["parquet", "jsonl", "tsv"])
def test_the_command_reads_verdicts_from_any_table(ending, write):
    table = with_verdicts(0)[0]
    rows = [
        row | {"bad": None} if at % 10 == 1 else row for at, row in enumerate(table.to_pylist())
    ]
    spelt = {True: "TRUE", False: "0", None: ""}
    lines = [f"{it['source']}\t{it['target']}\t{spelt[it['bad']]}" for it in rows]
    lines = ["source\ttarget\tbad", *lines] if ending == "tsv" else map(json.dumps, rows)
    path = write(f"a.{ending}", "".join(f"{it}\n" for it in lines))
    if ending == "parquet":
        pq.write_table(pa.Table.from_pylist(rows), path)
    done = run(
        "train", path, "--verdict-column", "bad", "--memory", path, "-o", path.with_suffix(".wce")
    )
    assert "Trained on 360 pairs, of which 100 are bad. Held-out AROC 1.000" in done.stderr.decode()


@pytest.mark.parametrize(
    ("verdicts", "cause"),
    [
        (["1", "maybe"], 'line 3: the verdict is "maybe"'),
        (["0", "no"], "every pair good"),
        (["", ""], "no row has"),
    ],
)
def test_verdicts_that_teach_nothing_are_refused(verdicts, cause, write):
    path = write("a.csv", "source,target,bad\nGo.,Geh.,{}\nStop.,Halt.,{}\n".format(*verdicts))
    assert cause in refusal_of(
        "train", path, "--verdict-column", "bad", "-o", path.with_suffix(".wce")
    )


def test_a_stored_model_with_no_pair_model_still_finds_mismatches():
    pairs = invented(400)
    table = table_of([(pairs[0][0], pairs[1][1]), *pairs[2:]])
    model = ROOT / "tests/promises/format-1/ratings.wce"
    assert len(wce.filter(table, model=model, memory=table, fail_on="mismatch")) == len(table) - 1


@pytest.mark.parametrize("name", ["en-de", "en-et", "hallucinations"])
def test_the_risk_finds_what_people_call_bad(name, corpora):
    """The built-in model has seen these pairs, so this shows only that it runs as it was fitted."""
    records = read_crawls(corpora).get(name) or read_hallucinations(corpora)
    judged = [it for it in records if is_bad(it) is not None]
    bad = np.array(list(map(is_bad, judged)))
    with_memory, without = (aroc(risks(judged, memory=it), bad) for it in (records, None))
    assert with_memory > 0.9
    assert with_memory > without > aroc(length_gap(judged), bad) + 0.1


def test_files_that_are_out_of_step_are_no_memory(corpora):
    folder = corpora / "en-de-wmt21/train"
    sources, targets = (lines_of(folder / it)[:1000] for it in ("source.txt.gz", "postedit.txt.gz"))
    shifted = pa.table({"source": sources[1:], "target": targets[:-1]})
    with pytest.warns(wce.WceWarning, match="too noisy"):
        wce.filter(shifted, memory=shifted, fail_on="all")
