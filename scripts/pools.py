"""The rated pools, as the scripts that build and measure the review's model need them."""

import gzip
import json
import random

import numpy as np

import wce
from wce.evaluation.tables import render
from wce.io.corpus import Corpus
from wce.io.memory import with_memory
from wce.io.settings import RAW_TEXT


def read_sets(corpora, pattern="*"):
    return read_records(corpora / "pools", pattern)


def read_records(folder, pattern="*"):
    paths = sorted(folder.glob(f"{pattern}.jsonl.gz"))
    return {
        path.name.split(".")[0]: list(
            map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
        )
        for path in paths
    }


def cut(records, size, seed=0):
    """Each pool with `size` of its outputs, drawn at random."""
    rng = random.Random(seed)
    return [
        it | {"hypotheses": rng.sample(it["hypotheses"], min(size, len(it["hypotheses"])))}
        for it in records
    ]


def alone(records):
    """Each output with only its source."""
    return [it | {"hypotheses": [own]} for it in records for own in it["hypotheses"]]


def batches(records, **options):
    corpus = Corpus(wce.Inputs(records, **RAW_TEXT, **options), all=True)
    return list(with_memory(corpus).batches())


def show(head, rows, with_mean=True, digits=3):
    """`rows` has the numbers under each name."""
    if with_mean:
        rows = rows | {"Mean": np.nanmean(np.array(list(rows.values()), float), axis=0)}
    cells = [
        [name, *("" if it is None or np.isnan(it) else f"{it:.{digits}f}" for it in row)]
        for name, row in rows.items()
    ]
    print(render([head.split(";"), *cells], "markdown"), flush=True)
