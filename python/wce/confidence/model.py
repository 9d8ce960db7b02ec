"""A confidence model: all that scoring needs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import chain
from typing import Any, Self, TypeVar, Unpack

import numpy as np

from wce import _core
from wce.arrays import Floats
from wce.classifiers.calibration import Calibration
from wce.confidence.recipe import Recipe
from wce.confidence.results import ScoredSentence, scored_sentences
from wce.confidence.scorers import SCORERS, Rows, Scorer
from wce.io.chunks import single_batch
from wce.io.corpus import Corpus, Lists
from wce.io.lines import LineSource
from wce.io.nbest import ListLike
from wce.lexicon import Lexicon
from wce.options import Options, Text, checked, number, text_settings
from wce.stored import Stored

Output = TypeVar("Output")


class Model(Stored):
    """Gives each word a probability of being correct. Make one with `wce.train` or `wce.load`.

    Scoring changes nothing in it, so threads can share one. It can be pickled.
    """

    KIND = "confidence model"

    def __init__(
        self,
        recipe: Recipe,
        scorer: Scorer,
        calibration: Calibration,
        threshold: float,
        text: Text | None,
        training: dict[str, Any],
    ) -> None:
        self._recipe, self._scorer, self._calibration = recipe, scorer, calibration
        self._threshold, self._text, self._training = threshold, text, training

    @property
    def threshold(self) -> float:
        """Words with less confidence are doubtful, unless a call gives its own threshold."""
        return self._threshold

    @property
    def feature_names(self) -> list[str]:
        return list(self._recipe.names)

    def score(
        self,
        hypotheses: ListLike,
        scores: Sequence[float] | None = None,
        *,
        source: str | None = None,
        translation: str | None = None,
        threshold: float | None = None,
        **options: Unpack[Options],
    ) -> ScoredSentence:
        """Judges one sentence: the best of the `hypotheses`, or else `translation`."""
        given = checked(options)
        settings = _core.Settings(given | text_settings(given, self._text, "model"))
        with single_batch(
            hypotheses, settings, scores=scores, source=source, translation=translation
        ) as batch:
            return scored_sentences(batch, self._confidences(batch), self._cut(threshold))[0]

    def score_corpus(
        self,
        lists: Lists,
        *,
        source: LineSource | None = None,
        translations: LineSource | None = None,
        threshold: float | None = None,
        **options: Unpack[Options],
    ) -> Iterator[ScoredSentence]:
        """Judges each sentence, lazily and in order."""
        corpus = self._corpus(lists, options, source, translations)
        return chain.from_iterable(self._map(corpus, threshold, scored_sentences))

    def _corpus(
        self,
        lists: Lists | None,
        options: Mapping[str, object],
        source: LineSource | None,
        translations: LineSource | None,
    ) -> Corpus:
        stored = (self._text, "model")
        return Corpus(lists, options, source=source, translations=translations, stored=stored)

    def _map(
        self,
        corpus: Corpus,
        threshold: float | None,
        render: Callable[[_core.Batch, Floats, float], Output],
    ) -> Iterator[Output]:
        cut = self._cut(threshold)
        return corpus.map(lambda batch: render(batch, self._confidences(batch), cut))

    def _cut(self, threshold: float | None) -> float:
        return self._threshold if threshold is None else number("threshold", threshold, 0, 1)

    def _confidences(self, batch: _core.Batch) -> Floats:
        return self._calibration(
            self._scorer(Rows(self._recipe.compute(batch)[0], batch.compared_words))
        )

    def describe(self) -> dict[str, Any]:
        lexicon = self._recipe.lexicon
        return {
            "kind": self.KIND,
            "needs": ["lists", "source"] if lexicon else ["lists"],
            "features": self._recipe.features,
            "feature_names": self.feature_names,
            "scale": self._recipe.scale,
            "threshold": self._threshold,
            "text": self._text,
            "training": self._training,
            "lexicon": lexicon and lexicon.describe(),
        }

    def __repr__(self) -> str:
        classifier = self._training["classifier"]
        return f"<Model: {classifier} on {len(self._recipe.names)} features>"

    def _content(self) -> dict[str, Any]:
        lexicon = self._recipe.lexicon
        return {
            "text": self._text,
            "features": self._recipe.features,
            "feature_names": self._recipe.names,
            "scale": self._recipe.scale,
            "lexicon": lexicon and lexicon._content(),
            "scorer": {"kind": self._scorer.KIND, **self._scorer.content()},
            "calibration": asdict(self._calibration),
            "threshold": self._threshold,
            "training": self._training,
        }

    @classmethod
    def _from_content(cls, content: dict[str, Any]) -> Self:
        lexicon = content["lexicon"] and Lexicon._from_content(content["lexicon"])
        recipe = Recipe(content["features"], content["scale"], lexicon)
        if recipe.names != content["feature_names"]:
            raise ValueError("its features are not the ones of that name")
        scorer = SCORERS[content["scorer"]["kind"]].from_content(content["scorer"])
        # A scorer that does not fit the features fails now, and not at its first sentence.
        scorer(Rows(np.zeros((1, len(recipe.names)), np.float32), lambda: [""]))
        calibration = Calibration(**content["calibration"])
        threshold = float(content["threshold"])
        return cls(recipe, scorer, calibration, threshold, content["text"], content["training"])
