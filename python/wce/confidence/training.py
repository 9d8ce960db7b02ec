"""Trains a confidence model."""

from dataclasses import asdict
from typing import Unpack

from wce import progress
from wce.arrays import Bools
from wce.classifiers.calibration import Calibration, best_threshold
from wce.classifiers.folds import assign_folds
from wce.classifiers.measures import measure
from wce.confidence.dataset import SCALES, collect
from wce.confidence.labels import tagger_for
from wce.confidence.learners import LEARNERS, Task
from wce.confidence.model import Model
from wce.confidence.recipe import FeatureSet, Recipe
from wce.errors import InputError, OptionError
from wce.io.corpus import Corpus, Lists
from wce.io.files import FilePath
from wce.io.lines import LineSource, References, label_lines
from wce.lexicon import Lexicon, text_of
from wce.options import Classifier, Criterion, Options, Tagging, choice, seed_of


def require_both_classes(correct: Bools) -> None:
    if not len(correct):
        raise InputError("there are no words to train on")
    if correct.all() or not correct.any():
        tag = "OK" if correct.all() else "BAD"
        raise InputError(
            f"all {len(correct)} words are {tag}, and training needs more than one class"
        )


def train(
    lists: Lists,
    *,
    source: LineSource | None = None,
    translations: LineSource | None = None,
    references: References | None = None,
    tags: LineSource | None = None,
    tagging: Tagging = "wer",
    lexicon: Lexicon | FilePath | None = None,
    features: FeatureSet = "paper",
    classifier: Classifier = "pls",
    interactions: bool = False,
    threshold_for: Criterion = "mcc",
    scale: float | None = None,
    seed: int = 0,
    **options: Unpack[Options],
) -> Model:
    """Trains on labels from `references`, from `tags`, or from those fields of the lists.

    Ten-fold cross-validation picks the classifier's settings, the threshold and, unless it is
    given, the `scale` of the scores. It also fits the calibration. `interactions` adds
    the product of each pair of features to PLS-DA.
    """
    choice("classifier", classifier, Classifier)
    choice("threshold_for", threshold_for, Criterion)
    seed = seed_of(seed)
    if interactions and classifier != "pls":
        raise OptionError("--interactions is for --classifier pls")
    tagger = tagger_for(tagging)
    recipe = Recipe(features, SCALES[0] if scale is None else scale, lexicon)
    corpus = Corpus(
        lists,
        options,
        source=source,
        translations=translations,
        labels=label_lines(references, tags),
        stored=text_of(recipe.lexicon),
    )
    scales = SCALES if scale is None else (recipe.scale,)
    data, labels = collect(corpus, recipe, scales, {tagging: tagger})
    correct = labels[tagging]
    with corpus.naming(), progress.track("Cross-validating"):
        require_both_classes(correct)
        folds = assign_folds(data.family_of_words(), seed)
        fit = LEARNERS[classifier](Task(data, correct, folds, interactions, seed, corpus.threads))
    calibration = Calibration.fit(fit.held_out, correct)
    confidences = calibration(fit.held_out)
    threshold = best_threshold(confidences, correct, threshold_for)
    training = {
        "classifier": classifier,
        **fit.chosen,
        "labels": "given tags" if data.tagged else tagging,
        "threshold_for": threshold_for,
        "seed": seed,
        "sentences": len(data.family),
        "cross_validated": asdict(measure(correct, confidences, confidences >= threshold)),
    }
    recipe = Recipe(features, fit.scale, recipe.lexicon)
    return Model(recipe, fit.scorer, calibration, threshold, corpus.text, training)
