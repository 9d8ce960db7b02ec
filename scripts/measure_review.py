"""Prints the tables about `wce review` in docs/accuracy/review.md.

Usage: python -m scripts.measure_review CORPORA MODELS [TABLE...]

MODELS is the folder where `scripts.build_errors` has put a model without each set.
"""

import random
import re
import sys
import warnings
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import numpy as np

import wce
from scripts.planting import REFUSALS
from scripts.pools import cut, read_sets, show
from wce.classifiers.folds import assign_folds
from wce.classifiers.measures import calibration_error
from wce.evaluation.cutoffs import cutoffs, highest
from wce.evaluation.pairing import Segments, pair
from wce.evaluation.reviews import measure_review
from wce.evaluation.verdicts import read_verdicts
from wce.io.chunks import read_lines
from wce.io.corpus import Corpus
from wce.io.settings import RAW_TEXT
from wce.rerank.dataset import collect
from wce.rerank.selection import Plan, fit
from wce.rerank.training import open_lists


def paired(records, model):
    reviewed = read_verdicts(wce.review_corpus(records, all=True, model=model))
    return pair(reviewed, Corpus(wce.Inputs(records, **RAW_TEXT), all=True))


def measured(records, model):
    return measure_review(*paired(records, model), resamples=0)


def pools(sets, _):
    rows, risks = {}, []
    for name, (records, model) in sets.items():
        words, segments = paired(cut(records, 4), model)
        found = measure_review(words, segments, resamples=0)
        risks.append([segments.risk, segments.major, segments.ratings])
        rows[name] = [
            found.people_mark,
            found.marked,
            found.ap,
            found.mcc,
            found.precision,
            found.risk_aroc,
            found.length_aroc,
        ]
        rows[name] += [
            found.caught,
            found.length_caught,
            segments.risk.mean(),
            segments.major.sum() / segments.ratings.sum(),
        ]
    show(
        "Set;People mark;It marks;AP;MCC;Precision;Risk AROC;By length;Caught;By length;"
        "Mean risk;Major rate",
        rows,
    )
    error = calibration_error(*map(np.concatenate, zip(*risks, strict=True)))
    print(f"Calibration error of the risk: {error:.3f}")


def steadiness(sets, corpora):
    def marks(records, model):
        results = wce.review_corpus(records, model=model)
        return {
            (at, word.start) for at, it in enumerate(results) for word in it.words if not word.ok
        }

    same = every = 0
    for records, model in sets.values():
        three = cut(records, 3)
        refused = [
            it | {"hypotheses": [*it["hypotheses"], REFUSALS[at % 4]]}
            for at, it in enumerate(three)
        ]
        before, after = marks(three, model), marks(refused, model)
        same, every = same + len(before & after), every + len(before | after)
    print(f"Marks that stay the same with a refusal in the pool: {same / every:.3f}")
    results = [
        it
        for path in sorted((corpora / "catalogs").glob("*.xl*f"))
        for it in wce.review_corpus(path)
    ]
    marked = np.mean([not word.ok for result in results for word in result.words])
    print(f"Words marked in the catalogs: {marked:.4f}")


def swaps(_, corpora):
    """A thousand pairs are their own memory, with one in twenty swapped for one as long."""
    files = {"en-de-wmt21": ("train/source.txt.gz", "train/postedit.txt.gz")}
    files |= dict.fromkeys(("en-sw", "zh-en"), ("parallel.source.gz", "parallel.target.gz"))
    rows = {}
    for name, sides in files.items():
        pairs = sorted(
            set(zip(*(read_lines(corpora / name / side) for side in sides), strict=True))
        )
        pairs = sorted(random.Random(0).sample(pairs, 1000), key=lambda it: len(it[1]))
        is_swapped, targets = (
            np.isin(np.arange(1000) % 40, (19, 20)),
            [target for _, target in pairs],
        )
        for at in range(19, 1000, 40):
            targets[at : at + 2] = targets[at + 1], targets[at]
        records = [
            {"source": source, "hypotheses": [target]}
            for (source, _), target in zip(pairs, targets, strict=True)
        ]
        results = wce.review_corpus(records, memory=records)
        named = np.array([any(issue.kind == "mismatch" for issue in it.issues) for it in results])
        rows[name] = [named[is_swapped].mean(), named[~is_swapped].mean()]
    show("Pairs;Swapped ones named;Others named", rows, False)


def post_edits(_, corpora):
    folder, rows = corpora / "en-de-wmt21", {}
    test, text = folder / "test", {"tokenize": "whitespace", "protect": False}
    memory = wce.Inputs(
        translations=folder / "train/postedit.txt.gz", source=folder / "train/source.txt.gz"
    )
    ways = {
        "The source alone": {"translations": test / "translation.txt"},
        "A memory of `train`": {"translations": test / "translation.txt", "memory": memory},
        "A beam and log-probabilities": {
            "lists": test / "nbest.gz",
            "translations": test / "translation.jsonl",
        },
    }
    for name, given in ways.items():
        results = list(wce.review_corpus(source=test / "source.txt", **given, **text))
        found = wce.evaluate(results, tags=test / "tags.txt")
        rows[name] = [
            found.aroc,
            found.mcc,
            np.mean([not w.ok for it in results for w in it.words]),
        ]
    show("Evidence;AROC;MCC;Words marked", rows, False)


def adapting(sets, _):
    """Trains as `train --ratings` does, but from a model that has not seen the set."""
    rows = {}
    for name, (records, model) in sets.items():
        own, held = halves(records)
        cut_at = min(150, len(records) // 2)
        with patch("wce.confidence.training.starting_model", return_value=model):
            half, few = (wce.train(it, ratings=True) for it in (own, records[:cut_at]))
        found = [measured(held, it) for it in (model, half)]
        rows[name] = [getattr(it, figure) for figure in ("ap", "risk_aroc") for it in found]
        rows[name].append(measured(records[cut_at:], few).marked)
    show("Set;AP built in;With half;Risk AROC built in;With half;Marked after 150", rows)


def halves(records):
    groups = sorted({it["group"] for it in records})
    first = set(random.Random(0).sample(groups, len(groups) // 2))
    return [[it for it in records if (it["group"] in first) == side] for side in (True, False)]


def changed(records, change):
    return [it | {"hypotheses": [own | change(own) for own in it["hypotheses"]]} for it in records]


def judges(sets, _):
    """Each half of the documents trains for the other."""
    records, model = sets["wmt23-en-de"]
    plain = changed(records, lambda own: {"ratings": own["ratings"][1:]})
    judged = changed(
        records, lambda own: {"ratings": own["ratings"][1:], "judges": {"one": own["ratings"][0]}}
    )
    spans = (
        {"id": it["id"], "system": own["system"], "spans": own["ratings"][0]["errors"]}
        for it in records
        for own in it["hypotheses"]
    )
    rows = {"The judge alone": [wce.evaluate(spans, ratings=plain).ap]}
    for name, given in {"Trained without it": plain, "Trained with it": judged}.items():
        parts, results = halves(given), []
        for own, held in (parts, parts[::-1]):
            with patch("wce.confidence.training.starting_model", return_value=model):
                results += wce.review_corpus(held, all=True, model=wce.train(own, ratings=True))
        rows[name] = [wce.evaluate(results, ratings=given).ap]
    show("Predicts two raters of wmt23-en-de;AP", rows, False)

    def penalty(own):
        weights = {"minor": 1, "major": 5}
        sums = (
            sum(weights[error["severity"]] for error in it["errors"]) + 5 * it["omissions"]
            for it in own["ratings"]
        )
        return np.minimum(list(sums), 25).mean()

    rng, rows = random.Random(0), {}
    for name, (records, _) in sets.items():
        noisy = changed(records, lambda own: {"features": {"x": penalty(own) + rng.gauss(0, 0.3)}})
        own, held = halves(noisy)
        chosen = wce.rerank.train(own, ratings=True).rerank_corpus(held)
        penalties = [list(map(penalty, it["hypotheses"])) for it in held]
        ours = [row[it.index] for row, it in zip(penalties, chosen, strict=True)]
        rows[name] = [np.mean(list(map(min, penalties))), np.mean(ours)]
    show("Set;Best choice;Reranker with a strong feature", rows)


def penalty_in(output, start, end):
    """The raters' mean penalty in some characters. An error's is spread evenly over its own."""
    total = 0.0
    for rating in output["ratings"]:
        for error in rating["errors"]:
            shared = max(0, min(end, error["end"]) - max(start, error["start"]))
            weight = 5 if error["severity"] == "major" else 1
            total += weight * shared / max(1, error["end"] - error["start"])
    return total / len(output["ratings"])


def penalty_in_words(output, words, near):
    """The same for the place of these `words` that is nearest to this share of the text."""
    starts = [found.start() for found in re.finditer(re.escape(words), output["text"])]
    if not starts:
        return None
    start = min(starts, key=lambda at: abs(at / len(output["text"]) - near))
    return penalty_in(output, start, start + len(words))


def suggestions(sets, _):
    """No model has a part in them. Pure deletions do not count, since nothing is marked in one."""
    rows, sums = {}, Counter()
    for name, (records, _) in sets.items():
        pools, own = cut(records, 5), Counter()
        results = wce.review_corpus(pools, all=True)
        for pool in pools:
            by_system = {output["system"]: output for output in pool["hypotheses"]}
            for result in islice(results, len(by_system)):
                output = by_system[result.system]
                own.update(outputs=1, marked=penalty_in(output, 0, len(result.text)))
                for it in (it for it in result.suggestions if it.text.strip()):
                    near = it.start / len(result.text)
                    theirs = [
                        penalty_in_words(by_system[s], it.text.strip(), near) for s in it.systems
                    ]
                    own["new"] += np.mean([penalty for penalty in theirs if penalty is not None])
                    own.update(suggestions=1, old=penalty_in(output, it.start, it.end))
        rows[name] = own
        sums.update(own)
    rows = {
        name: [
            it["suggestions"] / it["outputs"],
            it["old"] / it["new"],
            it["old"] / it["marked"],
            (it["old"] - it["new"]) / it["marked"],
        ]
        for name, it in (rows | {"All": sums}).items()
    }
    show("Set;For each output;Penalty ratio;Penalty replaced;Net of the new words", rows, False)


def with_meaning(sets, _):
    """Both built-in models have seen these sets, so only the gap between them means much."""
    rows = {"Without": [], "With meaning": []}
    for records, _ in sets.values():
        sample = random.Random(1).sample(cut(records, 4, 1), 20)
        for found, name in zip(rows.values(), ("errors", "meaning"), strict=True):
            own = measured(sample, wce.builtin_model(name))
            found.append([own.marked, own.ap, own.mcc])
    show("Model;It marks;AP;MCC", {name: np.mean(it, axis=0) for name, it in rows.items()}, False)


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


if __name__ == "__main__":
    warnings.simplefilter("ignore", wce.WceWarning)
    measures = [pools, steadiness, swaps, post_edits, suggestions, adapting, judges, bound]
    measures += [choosing, with_meaning]
    tables = {it.__name__: it for it in measures}
    corpora, models = map(Path, sys.argv[1:3])
    sets = {
        name: (records, wce.load(models / f"{name}.wce"))
        for name, records in read_sets(corpora).items()
    }
    for table in sys.argv[3:] or tables:
        tables[table](sets, corpora)
