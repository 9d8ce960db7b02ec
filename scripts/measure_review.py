"""Prints the tables about `wce review` in docs/accuracy.md.

Usage: python -m scripts.measure_review CORPORA MODELS [TABLE...]

MODELS is the folder where `scripts.build_errors` and `scripts.build_meaning` have put models
without each set.
"""

import random
import sys
from dataclasses import replace
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np

import wce
from scripts.planting import clean_pools, cut_off
from scripts.pools import alone, cut, read_sets, show
from wce.classifiers.folds import assign_folds
from wce.evaluation.cutoffs import cutoffs, highest
from wce.evaluation.pairing import Segments, pair
from wce.evaluation.reviews import measure_review
from wce.evaluation.score_files import read_scores
from wce.io.corpus import Corpus
from wce.io.settings import RAW_TEXT
from wce.rerank.dataset import collect
from wce.rerank.selection import Plan, fit
from wce.rerank.training import open_lists


def paired(records, model):
    reviewed = read_scores(wce.review_corpus(records, all=True, model=model))
    return pair(reviewed, Corpus(wce.Inputs(records, **RAW_TEXT), all=True))


def measured(records, model):
    return measure_review(*paired(records, model), resamples=0)


def halves(records):
    groups = sorted({it["group"] for it in records})
    first = set(random.Random(0).sample(groups, len(groups) // 2))
    return [[it for it in records if (it["group"] in first) == side] for side in (True, False)]


def pools(sets, _):
    words, segments = {}, {}
    for name, (records, model) in sets.items():
        it, four, two = (measured(cut(records, size), model) for size in (99, 4, 2))
        words[name] = [it.people_mark, it.marked, it.ap, it.mcc, it.precision, it.recall, it.f1]
        words[name] += [four.ap, four.mcc, two.ap, two.mcc]
        segments[name] = [it.risk_aroc, it.length_aroc, it.caught, it.length_caught]
        segments[name] += [four.risk_aroc, it.engine_agreement]
    head = "Set;People mark;It marks;AP;MCC;Precision;Recall;F1"
    show(f"{head};AP of 4;MCC of 4;AP of 2;MCC of 2", words)
    head = "Set;Risk AROC;By length;Caught;By length;Risk AROC of 4;Engines in order"
    show(head, segments)


def baselines(sets, _):
    rows = {}
    for name, (records, _) in sets.items():
        inputs = wce.Inputs(records, **RAW_TEXT)
        scored = Corpus(inputs, all=True).map(
            lambda it: wce.builtin_model()._reports(it, {}).sentences()
        )
        pairs = pair(read_scores(chain.from_iterable(scored)), Corpus(inputs, all=True))
        it = measure_review(*pairs, resamples=0)
        rows[name] = [it.marked, it.ap, it.mcc, it.rater_mcc]
    show("Set;Score marks;AP;MCC;One rater's MCC with another", rows)


def unanimous(sets, _):
    rows = {}
    for name, (records, model) in sets.items():
        results, same = iter(wce.review_corpus(records, all=True, model=model)), []
        for record in records:
            pool = [next(results) for _ in record["hypotheses"]]
            shared = set.intersection(*({word.word for word in it.words} for it in pool))
            same += [not word.ok for it in pool for word in it.words if word.word in shared]
        copies = [it | {"hypotheses": it["hypotheses"][:1] * 5} for it in records]
        words = [w for it in wce.review_corpus(copies, model=model) for w in it.words]
        rows[name] = [np.mean(same), np.mean([not it.ok for it in words])]
    show("Set;Marked, of words that every output has;Marked, of five identical outputs", rows)


def decoder(_, folders):
    folder, rows = folders.corpora / "en-de-wmt21/test", {}
    inputs = wce.Inputs(
        folder / "nbest.gz",
        source=folder / "source.txt",
        translations=folder / "translation.jsonl",
        tokenize="whitespace",
        protect=False,
    )
    for name, run in {"score": wce.score_corpus, "review": wce.review_corpus}.items():
        results = list(run(inputs))
        marked = np.mean([not word.ok for it in results for word in it.words])
        found = wce.evaluate(results, tags=folder / "tags.txt")
        rows[name] = [found.aroc, found.mcc, marked]
    show("Command;AROC;MCC;Words marked", rows, False)


def adapted(records, model):
    """Trains as `train --ratings` does, but from a model that has not seen these records."""
    with patch("wce.confidence.training.starting_model", return_value=model):
        return wce.train(records, ratings=True)


def adapting(sets, _):
    rows = {}
    for name, (records, model) in sets.items():
        own, held = halves(records)
        few = cut(random.Random(0).sample(own, min(len(own), 75)), 4)
        models = [model, *(adapted(it, model) for it in (few, own))]
        found = [measured(held, it) for it in models]
        rows[name] = [getattr(it, figure) for figure in ("ap", "risk_aroc") for it in found]
    show("Set;AP built in;With 300;With half;Risk AROC built in;With 300;With half", rows)


def bound(sets, _):
    """The cut-off comes from half of the documents, and is tried on the rest and on all."""
    rng, outcomes = np.random.default_rng(0), {rate: [] for rate in (0.05, 0.1, 0.2)}
    for records, model in sets.values():
        segments = paired(records, model)[1]
        rates, count = segments.major / segments.ratings, segments.document.max() + 1
        for _ in range(200):
            own = (rng.permutation(count) < count // 2)[segments.document]
            table = cutoffs(Segments(*(it[own] for it in segments)))
            for rate, found in outcomes.items():
                if cutoff := highest(table, rate):
                    passed = segments.risk <= cutoff["risk"]
                    held = [rates[it].mean() <= rate for it in (passed & ~own, passed)]
                    found.append([1, passed.mean(), *held])
                else:
                    found.append([0, np.nan, np.nan, np.nan])
    head = "Wanted rate;Splits with a cut-off;Let through;Holds on the other half;Holds on all"
    show(head, {str(rate): np.nanmean(it, axis=0) for rate, it in outcomes.items()}, False)


def choosing(sets, _, learner="log-linear"):
    rows = {}
    for name, (records, model) in sets.items():
        corpus, extractor = open_lists(wce.Inputs(records), {"ratings": True})
        data, groups = (
            collect(corpus, replace(extractor, reviewer=model), None, True),
            extractor.groups,
        )
        lists, found = np.arange(len(data.family), dtype=np.uint32), []
        plan = Plan(learner, groups, {"good": 0.3, "bad": 0.3, "min_lists": 2, "seed": 0})
        for seed in range(3):
            folds, chosen = assign_folds(data.family, seed, 5), np.empty((2, len(lists)), np.uint64)
            for held in (folds == it for it in np.unique(folds)):
                weights = (
                    data.best_engines(lists[~held], groups),
                    fit(data, lists[~held], plan, 2).weights,
                )
                chosen[:, held] = [data.choose(lists[held], it) for it in weights]
            found.append(data.quality.values[chosen])
        best, ours = np.mean(found, axis=0)
        by_document = np.bincount(data.family, ours - best - (ours - best).mean())
        error = np.sqrt((by_document**2).sum()) / best.sum()
        rows[name] = [best.mean(), ours.mean(), ours.mean() / best.mean(), error]
    show("Set;Best engine;Reranker;Ratio;Standard error", rows)


def with_meaning(sets, folder):
    for name, (records, model) in sets.items():
        yield name, records, model, wce.Model.load(folder / f"{name}.meaning.wce")


def meaning(sets, folders):
    in_pools, single = {}, {}
    for name, records, *models in with_meaning(sets, folders.models):
        four = cut(records, 4)
        found = [measured(four, it) for it in models]
        in_pools[name] = [getattr(it, of) for of in ("ap", "mcc", "risk_aroc") for it in found]
        in_pools[name].append(found[1].marked)
        plain, it = (measured(alone(four), it) for it in models)
        single[name] = [it.people_mark, plain.ap, it.ap, it.ap / it.people_mark]
        single[name] += [it.length_aroc, it.risk_aroc]
        clean = list(clean_pools(four, 1, random.Random(0)))
        halved = [cut_off(it, it["hypotheses"][0]["text"], name[-2:]) for it in clean[1::4]]
        for pools in (filter(None, halved), clean):
            results = wce.review_corpus(pools, model=models[1])
            single[name].append(
                np.mean([any(i.kind == "omission" for i in it.issues) for it in results])
            )
    show("Set;AP;With meaning;MCC;With meaning;Risk AROC;With meaning;It marks", in_pools)
    head = "Set;People mark;AP;With meaning;Times the share;Length's AROC;Risk AROC"
    show(f"{head};Halves named;Whole ones named", single)


def aya(sets, folders):
    rows, sets = {}, {name: it for name, it in sets.items() if name.startswith("wmt24")}
    for name, records, *models in with_meaning(sets, folders.models):
        pools = []
        for record in records:
            own = [it for it in record["hypotheses"] if it["system"] == "Aya23"]
            rest = [{"text": it["text"]} for it in record["hypotheses"] if it not in own]
            if own:
                pools.append(
                    record
                    | {
                        "hypotheses": own
                        + random.Random(len(pools)).sample(rest, min(3, len(rest)))
                    }
                )
        single = [it | {"hypotheses": it["hypotheses"][:1]} for it in pools]
        found = [
            measured(pools, models[0]),
            measured(pools, models[1]),
            measured(single, models[1]),
        ]
        rows[name] = [found[0].people_mark, *(it.ap for it in found)]
    show("Set;People mark;Pool of four;With meaning;Meaning, source only", rows, False)


ALL = (pools, baselines, unanimous, decoder, adapting, bound, choosing, meaning, aya)
TABLES = {it.__name__: it for it in ALL}


def open_sets(corpora, models):
    return {
        name: (records, wce.Model.load(models / f"{name}.wce"))
        for name, records in read_sets(corpora).items()
    }


if __name__ == "__main__":
    corpora, models = map(Path, sys.argv[1:3])
    sets = open_sets(corpora, models)
    for table in sys.argv[3:] or TABLES:
        TABLES[table](sets, SimpleNamespace(corpora=corpora, models=models))
