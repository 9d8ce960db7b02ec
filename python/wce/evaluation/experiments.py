"""The confidence paper's whole comparison, on the user's data."""

import hashlib
import os
from collections.abc import Collection, Mapping
from itertools import count
from typing import Any, Unpack

from wce import _core
from wce.base import progress
from wce.base.arrays import Bools
from wce.base.options import (
    Classifier,
    Criterion,
    FigureFormat,
    Options,
    Tagging,
    checked,
    choice,
    number,
    seed_of,
    whole,
)
from wce.classifiers.folds import assign_folds
from wce.confidence.dataset import SCALES, Dataset, collect, paper_names
from wce.confidence.labels import tagger_for
from wce.confidence.learners import Task, check_classifier
from wce.confidence.recipe import FeatureSet, Input, recipe_for
from wce.confidence.training import require_both_classes
from wce.errors import InputError, OptionError
from wce.evaluation.methods import covering
from wce.evaluation.results import Results, prepare_folder
from wce.evaluation.score_files import ScoreSource, read_scores
from wce.evaluation.study import Plan, study
from wce.io.corpus import Corpus, Lists
from wce.io.files import FilePath, is_path
from wce.io.lines import LineSource, References, WordFeatures, label_lines
from wce.lexicon import Lexicon, open_lexicon, text_of

_Part = tuple[Dataset, dict[str, Bools]]


def _checksums(inputs: Mapping[str, object]) -> list[dict[str, str | None]]:
    """An input in memory or on a pipe has no path or checksum."""
    found = []
    for role, given in inputs.items():
        several = isinstance(given, list | tuple) and given and isinstance(given[0], os.PathLike)
        for item in given if several and isinstance(given, list | tuple) else [given]:
            path = digest = None
            if is_path(item) and os.path.isfile(item):
                with open(path := os.fspath(item), "rb") as file:
                    digest = hashlib.file_digest(file, "sha256").hexdigest()
            if item is not None:
                found.append({"role": role, "path": path, "sha256": digest})
    return found


def _split(whole_corpus: _Part, test_share: float) -> tuple[_Part, _Part]:
    data, labels = whole_corpus
    sentences = len(data.lengths)
    cut = sentences - round(test_share * sentences)
    row = data.table.offsets[cut]
    return (
        (data.part(0, cut), {name: it[:row] for name, it in labels.items()}),
        (data.part(cut, sentences), {name: it[row:] for name, it in labels.items()}),
    )


def experiment(
    lists: Lists | None = None,
    *,
    source: LineSource | None = None,
    translations: LineSource | None = None,
    references: References | None = None,
    tags: LineSource | None = None,
    tagging: Tagging | None = None,
    threshold_for: Criterion | None = None,
    lexicon: Lexicon | FilePath | None = None,
    word_features: WordFeatures = (),
    features: FeatureSet = "paper",
    without: Collection[Input] = (),
    classifier: Classifier = "pls",
    test_share: float | None = None,
    test_lists: Lists | None = None,
    test_source: LineSource | None = None,
    test_translations: LineSource | None = None,
    test_references: References | None = None,
    test_tags: LineSource | None = None,
    test_word_features: WordFeatures = (),
    interactions: bool = False,
    estimators: Mapping[str, Any] | None = None,
    scores: Mapping[str, ScoreSource] | None = None,
    trials: int = 10_000,
    seed: int = 0,
    output: FilePath | None = None,
    figure_format: FigureFormat = "svg",
    **options: Unpack[Options],
) -> Results:
    """Compares the best single feature, naive Bayes and PLS-DA, under WER, PER and PERR tags.

    The test part is `test_lists` with its own files, or else the last `test_share` (0.2) of the
    sentences. `estimators` adds scikit-learn classifiers by name, and `scores` other tools' scores
    of the words. With `output`, that folder gets the results, tables, figures and report.
    `threshold_for` measures both CER and MCC at one threshold, not each at its own.
    Extended `features`, `word_features` and the boosted `classifier` each add methods.
    """
    trials, seed = whole("trials", trials, 1), seed_of(seed)
    if threshold_for is not None:
        choice("threshold_for", threshold_for, Criterion)
    share = number("test_share", 0.2 if test_share is None else test_share, 0, 1)
    files = {"source": source, "translations": translations, "references": references, "tags": tags}
    test_files = dict(
        zip(files, (test_source, test_translations, test_references, test_tags), strict=True)
    )
    separate = test_lists is not None or test_translations is not None
    if separate and test_share is not None:
        raise OptionError("give --test-share or --test-lists, not both")
    if not separate and any(it is not None for it in test_files.values()):
        raise OptionError("the other test files need --test-lists")
    if output is not None:
        prepare_folder(output, figure_format)
    read = {name: read_scores(it, name) for name, it in (scores or {}).items()}
    opened = open_lexicon(lexicon)
    check_classifier(classifier)
    wanted: list[Tagging] = [tagging] if tagging else ["wer", "per", "perr"]

    def corpus_of(lists: Lists | None, files: Mapping[str, Any], columns: WordFeatures) -> Corpus:
        return Corpus(
            lists,
            options,
            source=files["source"],
            translations=files["translations"],
            word_features=columns,
            labels=label_lines(files["references"], files["tags"]),
            stored=text_of(opened),
        )

    def gather(corpus: Corpus) -> _Part:
        scales = SCALES if recipe.evidence["lists"] else SCALES[:1]
        return collect(corpus, recipe, scales, {it: tagger_for(it).words for it in wanted})

    corpus = corpus_of(lists, files, word_features)
    recipe = recipe_for(corpus, features, SCALES[0], opened, without)
    (train, labels), (test, test_labels) = (
        (gather(corpus), gather(corpus_of(test_lists, test_files, test_word_features)))
        if separate
        else _split(gather(corpus), share)
    )
    if not test.lengths.any():
        raise InputError("the test part has no words", corpus.name)
    given = {name: covering(it, train, test) for name, it in read.items()}
    plan = Plan(
        paper_names(recipe.names) or recipe.names,
        classifier,
        interactions,
        estimators or {},
        given,
        trials,
        threshold_for,
    )
    studies: dict[str, dict[str, Any]] = {}
    steps = count(1)
    with corpus.naming(), progress.track("Comparing methods") as report:
        for name in wanted[:1] if train.tagged else wanted:
            require_both_classes(int(labels[name].sum()), len(labels[name]))
            folds = assign_folds(train.family_of_words(), seed)
            task = Task(train, labels[name], folds, seed=seed, threads=corpus.threads)
            studies["tags" if train.tagged else name] = study(
                plan, task, test, test_labels[name], lambda: report(next(steps))
            )
    inputs: dict[str, object] = {"lists": lists, **files, "lexicon": lexicon}
    inputs |= {"test_lists": test_lists, "word_features": word_features or None}
    inputs |= {"test_word_features": test_word_features or None}
    inputs |= {f"test_{role}": it for role, it in test_files.items()}
    inputs |= {f"scores of {name}": it for name, it in (scores or {}).items()}
    settings: dict[str, Any] = {
        "test_share": None if separate else share,
        "interactions": interactions,
    }
    settings |= {"features": features, "without": list(without), "classifier": classifier}
    results = Results(
        version=_core.VERSION,
        settings=settings
        | {"threshold_for": threshold_for, "trials": trials, "seed": seed}
        | checked(options)
        | corpus.text,
        inputs=_checksums(inputs),
        sizes={
            name: {"sentences": len(it.lengths), "words": int(it.lengths.sum())}
            for name, it in {"train": train, "test": test}.items()
        },
        taggings=studies,
    )
    if output is not None:
        results.save(output, figure_format)
    return results
