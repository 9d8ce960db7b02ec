"""Trains a confidence model."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, TypeAlias, Unpack

import numpy as np

from wce.base import progress
from wce.base.arrays import Bools
from wce.base.options import Classifier, Criterion, Options, Tagging, Text, choice, seed_of
from wce.classifiers.calibration import Calibration, best_threshold
from wce.classifiers.folds import assign_folds
from wce.classifiers.measures import measure
from wce.confidence.dataset import SCALES, Dataset, collect
from wce.confidence.head import Head
from wce.confidence.labels import tagger_for
from wce.confidence.learners import LEARNERS, Fit, Task, check_classifier
from wce.confidence.model import Model
from wce.confidence.recipe import FeatureSet, Input, Recipe, recipe_for
from wce.confidence.scorers import Scorer
from wce.errors import InputError, OptionError
from wce.io.corpus import Corpus, Lists
from wce.io.files import FilePath
from wce.io.lines import LineSource, References, WordFeatures, label_lines
from wce.lexicon import Lexicon, open_lexicon, text_of

Kind: TypeAlias = Literal["words", "gaps"]
# Given the kind of rows and, for gaps, the scale: a fit, and the labels of its held-out outputs.
Fitter: TypeAlias = Callable[[Kind, float], tuple[Fit[Scorer], Bools]]


def require_both_classes(ok: int, count: int, kind: str = "words") -> None:
    if not count:
        raise InputError("there are no words to train on")
    if ok in (0, count):
        tag = "OK" if ok else "BAD"
        raise InputError(f"all {count} {kind} are {tag}, and training needs more than one class")


def _head(fit: Fit[Scorer], correct: Bools, criterion: Criterion) -> tuple[Head, dict[str, Any]]:
    """With what there is to say of the fit."""
    calibration = Calibration.fit(fit.held_out, correct)
    confidences = calibration(fit.held_out)
    threshold = best_threshold(confidences, correct, criterion)
    percentiles = {
        name: np.percentile(values, range(101)).round(6).tolist()
        for name, values in {"all": confidences, "wrong": confidences[~correct]}.items()
    }
    measures = asdict(measure(correct, confidences, confidences >= threshold))
    head = Head(fit.scorer, calibration, threshold, percentiles)
    return head, fit.chosen | {"cross_validated": measures}


@dataclass(frozen=True)
class Plan:
    """The steps of training that are the same for one corpus and for many shards."""

    tagging: Tagging
    classifier: Classifier
    interactions: bool
    gaps: bool
    threshold_for: Criterion
    scale: float | None
    seed: int

    def __post_init__(self) -> None:
        check_classifier(self.classifier)
        choice("threshold_for", self.threshold_for, Criterion)
        choice("tagging", self.tagging, Tagging)
        if self.interactions and self.classifier != "pls":
            raise OptionError("--interactions is for --classifier pls")

    def recipe(
        self,
        corpus: Corpus,
        features: FeatureSet | None,
        lexicon: Lexicon | None,
        without: Collection[Input],
    ) -> Recipe:
        features = features or ("paper" if corpus.has_lists else "extended")
        scale = SCALES[0] if self.scale is None else self.scale
        return recipe_for(corpus, features, scale, lexicon, without)

    def scales(self, recipe: Recipe) -> tuple[float, ...]:
        return SCALES if self.scale is None and recipe.evidence["lists"] else (recipe.scale,)

    def collect(
        self, corpus: Corpus, recipe: Recipe, scales: tuple[float, ...]
    ) -> tuple[Dataset, dict[str, Bools]]:
        tagger = tagger_for(self.tagging)
        taggers = {"words": tagger.words} | ({"gaps": tagger.gaps} if self.gaps else {})
        return collect(corpus, recipe, scales, taggers)

    def in_memory(self, words: Dataset, labels: Mapping[str, Bools], threads: int) -> Fitter:
        def fit(kind: Kind, scale: float) -> tuple[Fit[Scorer], Bools]:
            data = words if kind == "words" else words.gaps(scale)
            require_both_classes(int(labels[kind].sum()), len(labels[kind]), kind)
            folds = assign_folds(data.family_of_words(), self.seed)
            pairs = self.interactions and kind == "words"
            task = Task(data, labels[kind], folds, pairs, self.seed, threads)
            return LEARNERS[self.classifier](task), labels[kind]

        return fit

    def model(
        self, fitter: Fitter, recipe: Recipe, text: Text, sentences: int, tagged: bool
    ) -> Model:
        with progress.track("Cross-validating on words"):
            fit, correct = fitter("words", recipe.scale)
            words, facts = _head(fit, correct, self.threshold_for)
        training = {
            "classifier": self.classifier,
            "labels": "given tags" if tagged else self.tagging,
            "threshold_for": self.threshold_for,
            "seed": self.seed,
            "sentences": sentences,
            **facts,
        }
        gaps = None
        if self.gaps:
            with progress.track("Cross-validating on gaps"):
                gaps, training["gaps"] = _head(*fitter("gaps", fit.scale), self.threshold_for)
        return Model(replace(recipe, scale=fit.scale), words, gaps, text, training)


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
    plan = Plan(tagging, classifier, interactions, gaps, threshold_for, scale, seed_of(seed))
    opened = open_lexicon(lexicon)
    corpus = Corpus(
        lists,
        options,
        source=source,
        translations=translations,
        word_features=word_features,
        labels=label_lines(references, tags),
        stored=text_of(opened),
    )
    recipe = plan.recipe(corpus, features, opened, without)
    data, labels = plan.collect(corpus, recipe, plan.scales(recipe))
    with corpus.naming():
        fitter = plan.in_memory(data, labels, corpus.threads)
        return plan.model(fitter, recipe, corpus.text, len(data.family), data.tagged)
