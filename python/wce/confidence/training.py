"""Trains a confidence model."""

from collections.abc import Collection
from dataclasses import asdict, replace
from typing import Any, Unpack

import numpy as np

from wce import progress
from wce.arrays import Bools
from wce.classifiers.calibration import Calibration, best_threshold
from wce.classifiers.folds import assign_folds
from wce.classifiers.measures import measure
from wce.confidence.dataset import SCALES, Dataset, collect
from wce.confidence.head import Head
from wce.confidence.labels import tagger_for
from wce.confidence.learners import LEARNERS, Task, check_classifier
from wce.confidence.model import Model
from wce.confidence.recipe import FeatureSet, Input, recipe_for
from wce.errors import InputError, OptionError
from wce.io.corpus import Corpus, Lists
from wce.io.files import FilePath
from wce.io.lines import LineSource, References, WordFeatures, label_lines
from wce.lexicon import Lexicon, open_lexicon, text_of
from wce.options import Classifier, Criterion, Options, Tagging, choice, seed_of


def require_both_classes(correct: Bools, kind: str = "words") -> None:
    if not len(correct):
        raise InputError("there are no words to train on")
    if correct.all() or not correct.any():
        tag = "OK" if correct.all() else "BAD"
        raise InputError(
            f"all {len(correct)} {kind} are {tag}, and training needs more than one class"
        )


def _fit_head(
    task: Task, classifier: Classifier, criterion: Criterion
) -> tuple[Head, float, dict[str, Any]]:
    """With the score scale, and what there is to say of the fit."""
    fit = LEARNERS[classifier](task)
    calibration = Calibration.fit(fit.held_out, task.correct)
    confidences = calibration(fit.held_out)
    threshold = best_threshold(confidences, task.correct, criterion)
    percentiles = {
        name: np.percentile(values, range(101)).round(6).tolist()
        for name, values in {"all": confidences, "wrong": confidences[~task.correct]}.items()
    }
    measures = asdict(measure(task.correct, confidences, confidences >= threshold))
    head = Head(fit.scorer, calibration, threshold, percentiles)
    return head, fit.scale, fit.chosen | {"cross_validated": measures}


def train(
    lists: Lists | None = None,
    *,
    source: LineSource | None = None,
    translations: LineSource | None = None,
    word_features: WordFeatures = (),
    references: References | None = None,
    tags: LineSource | None = None,
    tagging: Tagging = "wer",
    lexicon: Lexicon | FilePath | None = None,
    features: FeatureSet | None = None,
    without: Collection[Input] = (),
    classifier: Classifier = "pls",
    interactions: bool = False,
    gaps: bool = False,
    threshold_for: Criterion = "mcc",
    scale: float | None = None,
    seed: int = 0,
    **options: Unpack[Options],
) -> Model:
    """Trains on labels from `references`, from `tags`, or from those fields of the lists.

    The `features` are the paper's unless there are no lists. Extended ones use each input that the
    data has, but for those named in `without`. `interactions` adds the product of each pair of
    features to PLS-DA. With `gaps`, the model also learns where words are missing.

    Ten-fold cross-validation picks the classifier's settings, the threshold and, unless it is
    given, the `scale` of the scores. It also fits the calibration.
    """
    check_classifier(classifier)
    choice("threshold_for", threshold_for, Criterion)
    seed, tagger, opened = seed_of(seed), tagger_for(tagging), open_lexicon(lexicon)
    if interactions and classifier != "pls":
        raise OptionError("--interactions is for --classifier pls")
    corpus = Corpus(
        lists,
        options,
        source=source,
        translations=translations,
        word_features=word_features,
        labels=label_lines(references, tags),
        stored=text_of(opened),
    )
    features = features or ("extended" if lists is None else "paper")
    recipe = recipe_for(corpus, features, SCALES[0] if scale is None else scale, opened, without)
    scales = SCALES if scale is None and recipe.evidence["lists"] else (recipe.scale,)
    taggers = {"words": tagger.words} | ({"gaps": tagger.gaps} if gaps else {})
    data, labels = collect(corpus, recipe, scales, taggers)

    def fit(data: Dataset, kind: str) -> tuple[Head, float, dict[str, Any]]:
        with corpus.naming(), progress.track(f"Cross-validating on {kind}"):
            require_both_classes(labels[kind], kind)
            folds = assign_folds(data.family_of_words(), seed)
            pairs = interactions and kind == "words"
            task = Task(data, labels[kind], folds, pairs, seed, corpus.threads)
            return _fit_head(task, classifier, threshold_for)

    words, scale, facts = fit(data, "words")
    training = {
        "classifier": classifier,
        "labels": "given tags" if data.tagged else tagging,
        "threshold_for": threshold_for,
        "seed": seed,
        "sentences": len(data.family),
        **facts,
    }
    gap_head = None
    if gaps:
        gap_head, _, training["gaps"] = fit(data.gaps(scale), "gaps")
    return Model(replace(recipe, scale=scale), words, gap_head, corpus.text, training)
