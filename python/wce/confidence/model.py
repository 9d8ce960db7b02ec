"""A confidence model: all that scoring needs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, Self, Unpack

import numpy as np

from wce import _core
from wce.base.options import Options, Text, checked, number, text_settings
from wce.confidence.gaps import gap_names, gap_rows
from wce.confidence.head import Head
from wce.confidence.recipe import Recipe
from wce.confidence.results import ScoredSentence, Verdicts, scored_sentences
from wce.confidence.scorers import Rows
from wce.errors import InputError, OptionError
from wce.io.corpus import Corpus, Lists
from wce.io.lines import LineSource, WordFeatures
from wce.io.nbest import ListLike
from wce.lexicon import Lexicon
from wce.storage.stored import Stored


class Model(Stored):
    """Gives each word a probability of being correct. Make one with `wce.train` or `wce.load`.

    Scoring changes nothing in it, so threads can share one. It can be pickled.
    """

    KIND = "confidence model"

    def __init__(
        self,
        recipe: Recipe,
        words: Head,
        gaps: Head | None,
        text: Text | None,
        training: dict[str, Any],
    ) -> None:
        self._recipe, self._words, self._gaps = recipe, words, gaps
        self._text, self._training = text, training

    @property
    def threshold(self) -> float:
        """Words with less confidence are doubtful, unless a call gives its own threshold."""
        return self._words.threshold

    @property
    def feature_names(self) -> list[str]:
        return list(self._recipe.names)

    def threshold_at(
        self, *, recall: float | None = None, budget: float | None = None
    ) -> dict[str, float]:
        """The `threshold` that finds this share of wrong words, or marks this share of all words.

        It comes with the `recall` and the `budget` that it had on the held-out training words.
        """
        if (recall is None) == (budget is None):
            raise OptionError("give either --recall or --budget")
        shares, of = np.linspace(0, 1, 101), self._words.percentiles
        name, wanted = ("budget", budget) if recall is None else ("recall", recall)
        curves = {"recall": of["wrong"], "budget": of["all"]}
        threshold = float(np.interp(number(name, wanted, 0, 1), shares, curves[name]))
        return {"threshold": threshold} | {
            name: float(np.interp(threshold, curve, shares)) for name, curve in curves.items()
        }

    def score(
        self,
        hypotheses: ListLike | None = None,
        scores: Sequence[float] | None = None,
        *,
        source: str | None = None,
        translation: str | Mapping[str, Any] | None = None,
        word_features: Sequence[Sequence[float]] | None = None,
        threshold: float | None = None,
        alternatives: bool = False,
        gaps: bool = False,
        **options: Unpack[Options],
    ) -> ScoredSentence:
        """Judges one sentence: the best of the `hypotheses`, or else `translation`.

        `alternatives` adds what the list has in each doubtful word's place, and `gaps` the
        confidence that nothing is missing at each gap.
        """
        given = checked(options)
        settings = _core.Settings(given | text_settings(given, self._text, "model"))
        judge = self._judge(hypotheses is not None, threshold, alternatives, gaps)
        given_list = [] if hypotheses is None else hypotheses
        batch = _core.single(settings, given_list, scores, source, translation, word_features)
        return scored_sentences(batch, judge(batch))[0]

    def score_corpus(
        self,
        lists: Lists | None = None,
        *,
        source: LineSource | None = None,
        translations: LineSource | None = None,
        word_features: WordFeatures = (),
        threshold: float | None = None,
        alternatives: bool = False,
        gaps: bool = False,
        **options: Unpack[Options],
    ) -> Iterator[ScoredSentence]:
        """Judges each sentence, lazily and in order."""
        corpus = self._corpus(lists, options, source, translations, word_features)
        judge = self._judge(corpus.has_lists, threshold, alternatives, gaps)
        return chain.from_iterable(corpus.map(lambda batch: scored_sentences(batch, judge(batch))))

    def _corpus(
        self,
        lists: Lists | None,
        options: Mapping[str, object],
        source: LineSource | None,
        translations: LineSource | None,
        word_features: WordFeatures,
    ) -> Corpus:
        sides: Any = {
            "source": source,
            "translations": translations,
            "word_features": word_features,
        }
        return Corpus(lists, options, stored=(self._text, "model"), **sides)

    def _judge(
        self,
        has_lists: bool,
        threshold: float | None,
        alternatives: bool = False,
        gaps: bool = False,
    ) -> Callable[[_core.Batch], Verdicts]:
        recipe, gap_head = self._recipe, self._gaps if gaps else None
        cut = self.threshold if threshold is None else number("threshold", threshold, 0, 1)
        if not has_lists and recipe.evidence["lists"]:
            raise InputError("the model needs n-best lists, and none are given")
        if gaps and not gap_head:
            raise OptionError("the model does not judge gaps; train it with --gaps")

        def judge(batch: _core.Batch) -> Verdicts:
            values, offsets = recipe.compute(batch)
            rows = Rows(values, batch.compared_words)
            return Verdicts(
                (self._words(rows), cut),
                (gap_head(gap_rows(rows, offsets)), gap_head.threshold) if gap_head else None,
                recipe.scale if alternatives else None,
                recipe.evidence["lists"],
            )

        return judge

    def describe(self) -> dict[str, Any]:
        lexicon = self._recipe.lexicon
        return {
            "kind": self.KIND,
            "needs": self._recipe.needs(),
            "features": self._recipe.features,
            "feature_names": self.feature_names,
            "scale": self._recipe.scale,
            "threshold": self.threshold,
            "judges_gaps": self._gaps is not None,
            "text": self._text,
            "training": self._training,
            "lexicon": lexicon and lexicon.describe(),
        }

    def __repr__(self) -> str:
        return f"<Model: {self._training['classifier']} on {len(self._recipe.names)} features>"

    def _content(self) -> dict[str, Any]:
        lexicon = self._recipe.lexicon
        return {
            "text": self._text,
            "features": self._recipe.features,
            "evidence": dict(self._recipe.evidence),
            "feature_names": self._recipe.names,
            "scale": self._recipe.scale,
            "lexicon": lexicon and lexicon._content(),
            "words": self._words.content(),
            "gaps": self._gaps and self._gaps.content(),
            "training": self._training,
        }

    @classmethod
    def _from_content(cls, content: dict[str, Any]) -> Self:
        lexicon = content["lexicon"] and Lexicon._from_content(content["lexicon"])
        recipe = Recipe(content["features"], content["evidence"], content["scale"], lexicon)
        if recipe.names != content["feature_names"]:
            raise ValueError("its features are not the ones of that name")
        words = Head.from_content(content["words"], len(recipe.names))
        gaps = content["gaps"] and Head.from_content(content["gaps"], len(gap_names(recipe.names)))
        return cls(recipe, words, gaps, content["text"], content["training"])
