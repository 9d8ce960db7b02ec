"""A confidence model: all that scoring needs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, Self, TypeAlias, TypeVar, Unpack

import numpy as np

from wce import _core
from wce.base.options import PLAIN_TEXT, RAW_TEXT, Options, Text, core_settings, number
from wce.confidence.recipe import Recipe
from wce.confidence.results import ScoredSentence
from wce.errors import InputError, OptionError
from wce.io.corpus import Corpus
from wce.io.encoder import encoded
from wce.io.inputs import AnyInputs, inputs_of
from wce.io.lines import LineSource, WordFeatures
from wce.io.nbest import ListLike
from wce.lexicon import Lexicon
from wce.storage.stored import Stored

Result = TypeVar("Result")
# A scorer, its calibration and threshold, and held-out confidences at each percentile.
Head: TypeAlias = dict[str, Any]


class Model(Stored):
    """Gives each word a probability of being correct. Make one with `wce.train` or `wce.load`.

    Scoring changes nothing in it, so threads can share one. It can be pickled.

    Examples
    --------
    >>> model = wce.train("examples/sample.nbest", references="examples/sample.de")
    >>> model
    <Model: pls on 36 features>
    """

    KIND = "confidence model"

    def __init__(
        self,
        recipe: Recipe,
        words: Head,
        gaps: Head | None,
        text: Text | None,
        training: dict[str, Any],
        raters: dict[str, Any] | None = None,
    ) -> None:
        """`raters` is what else it has learnt from people's marks: severity, engines and risk."""
        self._raters, self._defaults = raters, RAW_TEXT if raters else PLAIN_TEXT
        self._recipe, self._words, self._gaps = recipe, words, gaps
        self._text, self._training, self._encoder = text, training, recipe.encoder
        self._judge = _core.Judge(text, recipe.columns, words, gaps, raters)
        self._assessor = _core.Assessor(raters["segments"], [], []) if raters else None
        self._settings, self._needs = core_settings({}, self), recipe.needs()

    @property
    def threshold(self) -> float:
        """Words with less confidence are doubtful, unless a call gives its own threshold."""
        return float(self._words["threshold"])

    @property
    def feature_names(self) -> list[str]:
        return list(self._recipe.names)

    def threshold_at(
        self, *, recall: float | None = None, budget: float | None = None
    ) -> dict[str, float]:
        """Finds the threshold for a wanted recall, or for a budget.

        Parameters
        ----------
        recall
            The share of wrong words to find.
        budget
            The share of all words to mark.

        Returns
        -------
        dict
            The `threshold`, with the `recall` and `budget` that it had on the held-out words.

        Examples
        --------
        >>> round(wce.builtin_model().threshold_at(budget=0.1)["recall"], 2)
        0.15
        """
        if (recall is None) == (budget is None):
            raise OptionError("give either --recall or --budget")
        shares, of = np.linspace(0, 1, 101), self._words["percentiles"]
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

        Parameters
        ----------
        hypotheses
            One list: an `NBestList`, or strings with the best first.
        scores
            A log-probability for each hypothesis.
        source
            The source sentence.
        translation
            The text to judge, where it is not the best hypothesis.
        word_features
            Your own columns, each with a number for each word.
        threshold
            Words below this confidence are doubtful. Without it, the model's own.
        alternatives
            Whether to add what the list has in each doubtful word's place.
        gaps
            Whether to judge the gaps too, where words may be missing.
        **options
            How to read and split the text, as for `Inputs`.

        Returns
        -------
        ScoredSentence
            The text, with a confidence for each word.

        Examples
        --------
        >>> wce.builtin_model().score(["das Haus", "ein Haus", "dieses Haus"]).spans[0].end
        3
        """
        wanted = self._wanted(hypotheses is not None, threshold, alternatives, gaps)
        settings = core_settings(options, self) if options else self._settings
        given = [] if hypotheses is None else hypotheses
        batch = _core.single(settings, given, scores, source, translation, word_features)
        if options or self._encoder:
            encoded(batch, options, self)
        return self._judge.reports(batch, *wanted).sentences()[0]

    def score_corpus(
        self,
        lists: AnyInputs = None,
        *,
        source: LineSource | None = None,
        translations: LineSource | None = None,
        word_features: WordFeatures = (),
        threshold: float | None = None,
        alternatives: bool = False,
        gaps: bool = False,
        **options: Unpack[Options],
    ) -> Iterator[ScoredSentence]:
        """Judges each sentence, lazily and in order.

        Parameters
        ----------
        lists
            The n-best lists: a file, an iterable with a list for each sentence, or `Inputs`.
        source
            The source sentences: a file, or a string for each.
        translations
            The sentences to judge, where they are not the best of each list.
        word_features
            Your own columns: for each, a file or a number for each word of each sentence.
        threshold
            Words below this confidence are doubtful. Without it, the model's own.
        alternatives
            Whether to add what the list has in each doubtful word's place.
        gaps
            Whether to judge the gaps too, where words may be missing.
        **options
            How to read and split the text, as for `Inputs`.

        Returns
        -------
        Iterator[ScoredSentence]
            One for each sentence.

        Examples
        --------
        >>> next(wce.builtin_model().score_corpus("examples/sample.nbest")).id
        0
        """
        corpus = Corpus(inputs_of(lists, options, source, translations, word_features), self)
        found = self._map(corpus, _core.Reports.sentences, threshold, alternatives, gaps)
        return chain.from_iterable(found)

    def _map(
        self, corpus: Corpus, work: Callable[[_core.Reports], Result], *asked: Any
    ) -> Iterator[Result]:
        wanted = self._wanted(corpus.has_lists, *asked)
        return corpus.map(lambda batch: work(self._judge.reports(batch, *wanted)))

    def _review(
        self,
        batch: _core.Batch,
        threshold: float | None = None,
        assessor: _core.Assessor | None = None,
    ) -> _core.Reports:
        """The `assessor` stands in for its own, which runs every check and has no glossary."""
        assert self._assessor
        reports = self._judge.reports(batch, threshold, False, False)
        (assessor or self._assessor).assess(batch, reports)
        return reports

    def _wanted(
        self, has_lists: bool, threshold: float | None, alternatives: bool, gaps: bool
    ) -> tuple[float | None, bool, bool]:
        cut = None if threshold is None else number("threshold", threshold, 0, 1)
        if not has_lists and "lists" in self._needs:
            raise InputError("the model needs n-best lists, and none are given")
        if gaps and not self._gaps:
            raise OptionError("the model does not judge gaps; train it with --gaps")
        return cut, bool(alternatives), bool(gaps)

    def describe(self) -> dict[str, Any]:
        lexicon = self._recipe.lexicon
        return {
            "kind": self.KIND,
            "needs": self._recipe.needs(),
            "features": self._recipe.features,
            "feature_names": self.feature_names,
            "scale": self._recipe.scales[0],
            "threshold": self.threshold,
            "judges_gaps": self._gaps is not None,
            "reviews": self._raters is not None,
            "encoder": self._encoder,
            "text": self._text,
            "training": self._training,
            "lexicon": lexicon and lexicon.describe(),
            "columns": {it["name"]: it["meaning"] for it in self._recipe.columns.declarations()},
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
            "scale": self._recipe.scales[0],
            "lexicon": lexicon and lexicon._content(),
            "words": self._words,
            "gaps": self._gaps,
            "training": self._training,
        } | {name: it for name, it in (("raters", self._raters), ("encoder", self._encoder)) if it}

    @classmethod
    def _from_content(cls, content: dict[str, Any]) -> Self:
        lexicon = content["lexicon"] and Lexicon._from_content(content["lexicon"])
        names, scale = content["feature_names"], number("scale", content["scale"], 0)
        recipe = Recipe(
            content["features"],
            content["evidence"],
            names,
            (scale,),
            lexicon,
            content.get("encoder"),
        )
        return cls(
            recipe,
            content["words"],
            content["gaps"],
            content["text"],
            content["training"],
            content.get("raters"),
        )
