"""The confidence paper's whole comparison, on the user's data."""

import hashlib
import os
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import count
from typing import Any, Unpack

from wce import _core
from wce.base import progress
from wce.base.options import (
    Classifier,
    Criterion,
    FigureFormat,
    Options,
    Tagging,
    choice,
    number,
    seed_of,
    whole,
)
from wce.base.workers import Workers
from wce.confidence.examples import Examples
from wce.confidence.learners import learner
from wce.confidence.pieces import LENGTH, Kept, Piece, read_pieces
from wce.confidence.recipe import FeatureSet, Input, open_corpus
from wce.confidence.training import SCALES, at_every_scale
from wce.errors import InputError, OptionError
from wce.evaluation.methods import covering
from wce.evaluation.results import Results, prepare_folder
from wce.evaluation.score_files import ScoreSource, read_scores
from wce.evaluation.study import Contest, study
from wce.io.corpus import Corpus
from wce.io.files import FilePath, is_path
from wce.io.inputs import ROLES, AnyInputs, inputs_of, is_given
from wce.io.lines import LineSource, References, WordFeatures
from wce.lexicon import Lexicon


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
            if is_given(item):
                found.append({"role": role, "path": path, "sha256": digest})
    return found


def _split(pieces: list[Piece], test_share: float) -> tuple[list[Piece], list[Piece]]:
    left = sum(len(it.survey) for it in pieces)
    left -= round(test_share * left)
    train, test = [], []
    for survey, values, words, labels in pieces:
        row = survey[:left, LENGTH].sum()
        train.append(
            Piece(
                survey[:left], values[:row], words[:row], {k: it[:row] for k, it in labels.items()}
            )
        )
        test.append(
            Piece(
                survey[left:], values[row:], words[row:], {k: it[row:] for k, it in labels.items()}
            )
        )
        left = max(0, left - len(survey))
    return train, test


def experiment(
    lists: AnyInputs = None,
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
    test_lists: AnyInputs = None,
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
    """Compares the best single feature, naive Bayes and PLS-DA.

    Extended `features`, `word_features` and the boosted `classifier` each add methods.

    Parameters
    ----------
    lists
        The n-best lists: a file, an iterable with a list for each sentence, or `Inputs`.
    source
        The source sentences: a file, or a string for each.
    translations
        The sentences to judge, where they are not the best of each list.
    references
        A file, a string for each sentence, or several of either.
    tags
        `OK` or `BAD` for each word, in place of references.
    tagging
        Without it: `wer`, `per` and `perr`.
    threshold_for
        Measures both CER and MCC at this one's threshold, not each at its own.
    lexicon
        A `Lexicon` or its file. It adds columns, and needs the source.
    word_features
        Your own columns: for each, a file or a number for each word of each sentence.
    features
        The set of features.
    without
        Inputs to leave unused: `lists`, `source` or `logprobs`.
    classifier
        The kind of model.
    test_share
        Test on this share of the sentences, the last. Without it, 0.2.
    test_lists, test_source, test_translations, test_references, test_tags
        A separate test part, in place of `test_share`.
    test_word_features
        A separate test part, in place of `test_share`.
    interactions
        Whether PLS-DA also gets the product of each pair of features.
    estimators
        More scikit-learn classifiers, by name.
    scores
        Other tools' scores of the words, by name.
    trials
        Of the randomization test.
    seed
        Seeds all random choices.
    output
        A folder for the results, tables, figures and report.
    figure_format
        Of the separate figures.
    **options
        How to read and split the text, as for `Inputs`.

    Returns
    -------
    Results
        With `table` and `save`.

    Examples
    --------
    >>> dev = wce.Inputs("examples/sample.nbest", references="examples/sample.de")
    >>> results = wce.evaluation.experiment(dev, tagging="wer", trials=10)
    >>> results.taggings["wer"]["methods"][0]["name"]
    'Best single feature'
    """
    trials, seed = whole("trials", trials, 1), seed_of(seed)
    if threshold_for is not None:
        choice("threshold_for", threshold_for, Criterion)
    share = number("test_share", 0.2 if test_share is None else test_share, 0, 1)
    inputs = inputs_of(lists, options, source, translations, word_features, references, tags)
    test_files = (test_source, test_translations, test_word_features, test_references, test_tags)
    others = inputs_of(test_lists, inputs._options(), *test_files)
    separate = others.lists is not None or others.translations is not None
    if separate and test_share is not None:
        raise OptionError("give --test-share or --test-lists, not both")
    if not separate and any(map(is_given, test_files)):
        raise OptionError("the other test files need --test-lists")
    if output is not None:
        prepare_folder(output, figure_format)
    read = {name: read_scores(it, name) for name, it in (scores or {}).items()}
    learner(classifier)
    wanted: list[Tagging] = [tagging] if tagging else ["wer", "per", "perr"]
    corpus, recipe = open_corpus(inputs, lexicon, features, without, SCALES[0], labelled=True)
    recipe, workers = at_every_scale(recipe), Workers(None, corpus.threads)
    pieces = read_pieces(corpus, recipe, wanted)
    parts = (
        (pieces, read_pieces(Corpus(others, recipe.lexicon, labelled=True), recipe, wanted))
        if separate
        else _split(list(pieces), share)
    )
    train, test = (Examples.of([Kept(it, recipe)], recipe, workers) for it in parts)
    if not test.lengths.any():
        raise InputError("the test part has no words", corpus.name)
    given = {name: covering(it, train, test) for name, it in read.items()}
    paper = recipe.paper_names() or recipe.names
    plan = Contest(paper, classifier, interactions, estimators or {}, given, trials, threshold_for)
    studies: dict[str, dict[str, Any]] = {}
    steps = count(1)
    with corpus.naming(), progress.track("Comparing methods") as report:
        for name in wanted[:1] if train.tagged else wanted:
            studies["tags" if train.tagged else name] = study(
                plan,
                train.to_learn(name, seed),
                replace(test, label=name),
                lambda: report(next(steps)),
            )
    files = {role: getattr(inputs, role) for role in ROLES} | {"lexicon": lexicon}
    files |= {f"test_{role}": getattr(others, role) for role in ROLES}
    files |= {f"scores of {name}": it for name, it in (scores or {}).items()}
    settings: dict[str, Any] = {"test_share": None if separate else share}
    settings |= {"interactions": interactions, "features": features, "without": list(without)}
    settings |= {"classifier": classifier, "threshold_for": threshold_for, "trials": trials}
    settings |= {"seed": seed} | inputs._options() | corpus.text
    sizes = {
        name: {"sentences": len(it.lengths), "words": int(it.lengths.sum())}
        for name, it in {"train": train, "test": test}.items()
    }
    results = Results(_core.VERSION, settings, _checksums(files), sizes, studies)
    if output is not None:
        results.save(output, figure_format)
    return results
