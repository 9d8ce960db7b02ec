"""The speeds in the manual's main table. Each is on one thread, unless its name says two."""

import compileall
import gzip
import json
import os
import subprocess
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sacrebleu import BLEU
from systran_align import generate_alignment_probabilities

import wce
from benches.yardstick import align_file, aligner, pieces, token_arrays, token_table
from tests.reference.posteriors import read_lists
from tests.support import WCE, lines_of
from wce.io.files import reading

ROUNDS = 15
# With both cores in use, any other program disturbs a round.
THREAD_ROUNDS = 100
SHAPES = ["deep", "100-best", "20-best", "5-best"]
os.environ |= {"RAYON_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


@pytest.fixture(scope="module")
def lists(deep_lists, corpora, en_sw_cut):
    """Gives each shape of lists: deep, 100-best, and the tops of those many times over."""
    return {
        "deep": deep_lists,
        "100-best": list(read_lists(lines_of(corpora / "en-sw/nbest.gz")).values()),
        "20-best": list(read_lists(lines_of(en_sw_cut(20, 999 * 10))).values()),
        "5-best": list(read_lists(lines_of(en_sw_cut(5, 999 * 40))).values()),
    }


@pytest.mark.parametrize("shape", SHAPES)
def test_arrow_ids(race, lists, shape):
    table = token_table(lists[shape])
    race(lambda: wce.featurize(table, threads=1), aligner(lists[shape]), ROUNDS)


@pytest.mark.parametrize("shape", SHAPES)
def test_token_ids(race, lists, shape):
    arrays = token_arrays(lists[shape])
    race(lambda: wce.featurize(wce.TokenLists(*arrays), threads=1), aligner(lists[shape]), ROUNDS)


@pytest.mark.parametrize("has_logprobs", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_token_ids_with_a_vocabulary(race, lists, shape, has_logprobs):
    arrays = token_arrays(lists[shape])
    logprobs = np.full(arrays[0].shape, -0.5) if has_logprobs else None
    given = wce.TokenLists(*arrays, pieces(lists[shape]), token_logprobs=logprobs)
    race(lambda: wce.featurize(given, threads=1), aligner(lists[shape]), ROUNDS)


def test_token_ids_into_used_memory(race, lists):
    arrays = token_arrays(lists["5-best"])
    out = wce.featurize(wce.TokenLists(*arrays)).values
    race(
        lambda: wce.featurize(wce.TokenLists(*arrays), out=out, threads=1),
        aligner(lists["5-best"]),
        ROUNDS,
    )


def text_table(lists):
    texts = [[" ".join(words) for words, _ in scored] for scored in lists]
    return pa.table({"hypotheses": texts, "scores": [[it for _, it in own] for own in lists]})


@pytest.mark.parametrize("library", [pa.table, pl.DataFrame], ids=["pyarrow", "polars"])
def test_arrow_text(race, yardstick, deep_lists, library):
    table = library(text_table(deep_lists))
    race(lambda: wce.featurize(table, threads=1), yardstick, ROUNDS)


@pytest.mark.parametrize("shape", ["deep", "5-best"])
def test_file(race, deep_file, en_sw_cut, shape):
    path = deep_file if shape == "deep" else en_sw_cut(5, 999 * 40)
    race(lambda: wce.featurize(path, threads=1), lambda: align_file(path), ROUNDS)


def with_tokens(scored):
    entries = [
        {"text": text, "score": score, "tokens": own, "token_logprobs": [-0.5] * len(own)}
        for text, score in scored
        for own in [text.split()]
    ]
    return {"hypotheses": entries}


OBJECTS = {
    "strings": lambda scored: [text for text, _ in scored],
    "NBestList": lambda scored: wce.NBestList(*map(list, zip(*scored, strict=True))),
    "dicts": lambda scored: {"hypotheses": [{"text": it, "score": score} for it, score in scored]},
    "dicts with tokens": with_tokens,
}


def as_objects(lists, form):
    return [OBJECTS[form]([(" ".join(words), score) for words, score in own]) for own in lists]


@pytest.mark.parametrize("shape", SHAPES)
def test_strings(race, lists, shape):
    given = as_objects(lists[shape], "strings")
    race(lambda: wce.featurize(given, threads=1), aligner(lists[shape]), ROUNDS)


def test_dicts_against_json_lines(race, lists, tmp_path):
    records = as_objects(lists["100-best"], "dicts")
    (path := tmp_path / "lists.jsonl").write_text("".join(f"{json.dumps(it)}\n" for it in records))
    race(
        *(lambda given=given: wce.featurize(given, threads=1) for given in (records, path)), ROUNDS
    )


@pytest.mark.parametrize("shape", ["deep", "5-best"])
def test_two_threads(race, deep_file, en_sw_cut, shape):
    path = deep_file if shape == "deep" else en_sw_cut(5, 999 * 40)
    race(
        *(lambda n=n: wce.featurize(path, threads=n) for n in (2, 1)),
        THREAD_ROUNDS,
        shows_processor=True,
    )


@pytest.mark.parametrize("memory", ["fresh", "used"])
def test_two_threads_with_labels(race, en_sw_cut, en_sw_references, memory):
    path = en_sw_cut(5, 999 * 40)
    out = wce.featurize(path).values if memory == "used" else None
    options = {"references": en_sw_references(999 * 40), "out": out}
    race(
        *(lambda n=n: wce.featurize(path, **options, threads=n) for n in (2, 1)),
        THREAD_ROUNDS // 4,
        shows_processor=True,
    )


@pytest.mark.parametrize("shape", SHAPES)
def test_two_threads_on_ids(race, lists, shape):
    table = token_table(lists[shape])
    race(
        *(lambda n=n: wce.featurize(table, threads=n) for n in (2, 1)),
        THREAD_ROUNDS,
        shows_processor=True,
    )


def test_two_threads_on_ids_in_parquet(race, lists, tmp_path):
    pq.write_table(token_table(lists["20-best"]), path := tmp_path / "lists.parquet")
    race(
        *(lambda n=n: wce.featurize(path, threads=n) for n in (2, 1)),
        THREAD_ROUNDS // 2,
        shows_processor=True,
    )


@pytest.mark.parametrize("kept_in", ["polars", "pandas", "parquet"])
@pytest.mark.parametrize("shape", ["deep", "5-best"])
def test_two_threads_on_text(race, lists, shape, kept_in, tmp_path):
    pq.write_table(text_table(lists[shape]), path := tmp_path / "lists.parquet")
    given = {"polars": pl.read_parquet, "pandas": pd.read_parquet, "parquet": str}[kept_in](path)
    race(
        *(lambda n=n: wce.featurize(given, threads=n) for n in (2, 1)),
        THREAD_ROUNDS // 2,
        shows_processor=True,
    )


@pytest.mark.parametrize("form", OBJECTS)
@pytest.mark.parametrize("shape", ["100-best", "5-best"])
def test_two_threads_on_objects(race, lists, shape, form):
    given = as_objects(lists[shape], form)
    race(
        *(lambda n=n: wce.featurize(given, threads=n) for n in (2, 1)),
        THREAD_ROUNDS // (10 if form == "dicts with tokens" else 2),
        shows_processor=True,
    )


@pytest.mark.parametrize("shape", ["deep", "5-best"])
def test_two_threads_on_a_table_of_results(race, lists, shape, en_sw_cut, corpora):
    references, table = corpora / "en-sw/reference.txt", text_table(lists[shape])
    model = wce.train(en_sw_cut(5, 999), references=references, features="paper")
    race(
        *(lambda n=n: pa.table(model.score_corpus(table, threads=n)) for n in (2, 1)),
        THREAD_ROUNDS // 4,
        shows_processor=True,
    )


def test_one_small_batch_with_two_threads(race, lists):
    """Threads are the default, and a decoder's batch is too small to share out."""
    given = wce.TokenLists(*token_arrays(lists["5-best"][:64]))
    race(*(lambda n=n: wce.featurize(given, threads=n) for n in (2, 1)), THREAD_ROUNDS)


def featurize_alone(path):
    wce.featurize(path, threads=1)


def test_two_processes(race, deep_file):
    """Two jobs that share nothing show the most that this machine's second core can give."""
    with ProcessPoolExecutor(1) as other:

        def both():
            theirs = other.submit(featurize_alone, deep_file)
            featurize_alone(deep_file)
            theirs.result()

        both()
        race(both, lambda: featurize_alone(deep_file), THREAD_ROUNDS, share=2)


def test_compressed_on_two_threads(race, corpora):
    path = corpora / "zh-en/nbest.deep.gz"

    def unpack():
        with reading(path) as (stream, _):
            while stream.read(1 << 16):
                pass

    race(lambda: wce.featurize(path, threads=2), unpack, ROUNDS)


def test_review(race, corpora, tmp_path):
    """Ours is the whole command, with its start."""
    from fastchrf import pairwise_chrf

    path = tmp_path / "pools.jsonl"
    path.write_bytes(gzip.decompress((corpora / "pools/news21-zh-en.jsonl.gz").read_bytes()) * 4)
    pools = [[it["text"] for it in json.loads(line)["hypotheses"]] for line in lines_of(path)]
    # An installed package has its bytecode, and a checkout may not.
    compileall.compile_dir(wce.__path__[0], quiet=1)
    command = [*WCE, "review", path, "--all", "--threads", "1", "-q", "-o", tmp_path / "out.jsonl"]
    race(lambda: subprocess.run(command, check=True), lambda: pairwise_chrf(pools, pools), ROUNDS)


def test_rerank_train(race, en_sw_cut, en_sw_references):
    path, references = en_sw_cut(20, 3000), lines_of(en_sw_references(3000))
    lists = [[" ".join(words) for words, _ in it] for it in read_lists(lines_of(path)).values()]

    def theirs(bleu=BLEU(effective_order=True).sentence_score):  # noqa: B008
        return [
            bleu(it, [own]) for texts, own in zip(lists, references, strict=True) for it in texts
        ]

    race(lambda: wce.rerank.train(path, references=references, threads=1), theirs, 2)


def test_boosted(race, benchmark, en_sw_cut, corpora):
    """Both are trained on 5-best lists. Each word's confidence is read, as a user would."""
    path, references = en_sw_cut(5, 999 * 4), corpora / "en-sw/reference.txt"
    models = [
        wce.train(en_sw_cut(5, 999), references=references, classifier=it)
        for it in ("boosted", "pls")
    ]
    benchmark.extra_info["trees"] = len(models[0]._words.scorer.forest.roots)

    def scoring(model):
        return lambda: sum(
            w.confidence for it in model.score_corpus(path, threads=1) for w in it.words
        )

    race(*map(scoring, models), ROUNDS)


@pytest.fixture
def bitext(corpora):
    return [corpora / f"zh-en/parallel.{side}.gz" for side in ("source", "target")]


def test_lexicon(race, bitext, tmp_path):
    """Each reads its files and runs five iterations in both directions. The peer, a build of
    fast_align, also writes its tables."""
    pairs = zip(*map(lines_of, bitext), strict=True)
    (tmp_path / "text").write_text("".join(f"{a} ||| {b}\n" for a, b in pairs if a and b))
    files = [str(tmp_path / it) for it in ("text", "forward", "backward")]
    race(
        lambda: wce.Lexicon.train(*bitext, threads=1),
        lambda: generate_alignment_probabilities(*files),
        2,
    )


def test_lexicon_on_two_threads(race, bitext):
    race(*(lambda n=n: wce.Lexicon.train(*bitext, threads=n) for n in (2, 1)), 11)


def test_catalogs_against_pofilter(race, benchmark, corpora, tmp_path):
    """Both check every XLIFF file of the catalogs, in this process, with their default checks."""
    from translate.filters.checks import StandardChecker
    from translate.storage.xliff import xlifffile

    paths = sorted((corpora / "catalogs").glob("*.xl*f"))

    def theirs():
        units = [
            unit for path in paths for unit in xlifffile.parsefile(str(path)).units if unit.target
        ]
        checker = StandardChecker()
        benchmark.extra_info["peer's alarms"] = sum(bool(checker.run_filters(it)) for it in units)

    def ours():
        results = [it for path in paths for it in wce.review_corpus(path, threads=1)]
        benchmark.extra_info["alarms"] = sum(bool(it.issues) for it in results)

    race(ours, theirs, 3)
