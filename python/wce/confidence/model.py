"""A confidence model: all that scoring needs."""

from collections.abc import Mapping, Sequence
from typing import Any, Self, Unpack

import numpy as np

from wce import _core
from wce.base.options import declared, number, takes_options
from wce.confidence.model_file import read_model, stored_model
from wce.confidence.options import ScoreCorpusOptions, ScoreOptions
from wce.confidence.recipe import Recipe
from wce.confidence.results import RESULT_CLASSES, ScoredSentence
from wce.confidence.streams import SentenceStream
from wce.errors import InputError, OptionError
from wce.io.corpus import Corpus
from wce.io.encoder import attach_vectors
from wce.io.inputs import AnyInputs, inputs_of
from wce.io.nbest import ListLike
from wce.io.options import OneList
from wce.io.settings import PLAIN_TEXT, RAW_TEXT, Text, core_settings, tokenizer_of
from wce.storage.stored import Stored

_READING = frozenset(declared(OneList))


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
        words: _core.Head,
        gaps: _core.Head | None,
        text: Text | None,
        training: dict[str, Any],
        raters: _core.Raters | None = None,
    ) -> None:
        """`raters` is what else it has learnt from people's marks: severity, engines and risk."""
        self._raters, self._defaults = raters, RAW_TEXT if raters else PLAIN_TEXT
        self._recipe, self._words, self._gaps = recipe, words, gaps
        self._text, self._training, self._encoder = text, training, recipe.encoder
        tokenizer = None if text is None else tokenizer_of(text)
        self._judge = _core.Judge(tokenizer, recipe.columns, words, gaps, raters)
        self._settings, self._needs = core_settings({}, self), recipe.needs()

    @property
    def threshold(self) -> float:
        """Words with less confidence are doubtful, unless a call gives its own threshold."""
        return self._words.threshold

    @property
    def feature_names(self) -> list[str]:
        """The name of each feature that the model reads."""
        return list(self._recipe.names)

    def threshold_at(
        self, *, recall: float | None = None, budget: float | None = None
    ) -> dict[str, float]:
        """Finds the threshold that catches a share of the wrong words, or marks a share of all
        words.

        Give one of the two arguments.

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
        0.25
        """
        if (recall is None) == (budget is None):
            raise OptionError("give either --recall or --budget")
        shares = np.linspace(0, 1, 101)
        name, wanted = ("budget", budget) if recall is None else ("recall", recall)
        curves = {"recall": self._words.wrong_percentiles, "budget": self._words.percentiles}
        threshold = float(np.interp(number(name, wanted, 0, 1), shares, curves[name]))
        return {"threshold": threshold} | {
            name: float(np.interp(threshold, curve, shares)) for name, curve in curves.items()
        }

    @takes_options
    def score(
        self,
        hypotheses: ListLike | None = None,
        scores: Sequence[float] | None = None,
        **options: Unpack[ScoreOptions],
    ) -> ScoredSentence:
        """Gives each word of one translation a confidence.

        The best of the `hypotheses` is judged, unless you give another `translation`.

        Parameters
        ----------
        hypotheses
            The translations of one sentence, as strings with the best first, or as an `NBestList`.
        scores
            The decoder's log-probability of each hypothesis. With them, the list need not be
            sorted.
        **options

        Returns
        -------
        ScoredSentence
            The text that was judged, with a confidence for each word and the `spans` that are
            doubtful.

        Examples
        --------
        >>> beam = [f"Der Zug {verb} heute nicht" for verb in ("hält", "stoppt", "fährt")]
        >>> wce.builtin_model().score(beam).spans[0].end
        12
        """
        self._check_request(hypotheses is not None, options)
        is_usual = _READING.isdisjoint(options)
        settings, get = self._settings if is_usual else core_settings(options, self), options.get
        given = [] if hypotheses is None else hypotheses
        beside = get("source"), get("translation"), get("word_features")
        batch = _core.single(settings, given, scores, *beside)
        if self._encoder or not is_usual:
            attach_vectors(batch, options, self)
        return self._reports(batch, options).sentences(RESULT_CLASSES)[0]

    @takes_options
    def score_corpus(
        self, lists: AnyInputs = None, **options: Unpack[ScoreCorpusOptions]
    ) -> SentenceStream:
        """Gives each word of many translations a confidence.

        The results come in order, and are computed as you take them.

        Parameters
        ----------
        lists
            The translations of each sentence. Give the name of a file, a table, `TokenLists`, an
            iterable with a list of hypotheses for each sentence, or `Inputs`.
        **options

        Returns
        -------
        Iterator[ScoredSentence]
            A result for each sentence. A library that reads Arrow, such as polars, takes them all
            as a table.

        Examples
        --------
        >>> next(wce.builtin_model().score_corpus("examples/sample.nbest")).id
        0
        """
        corpus = Corpus(inputs_of(lists, options), self)
        self._check_request(corpus.has_lists, options)
        return SentenceStream(
            lambda finish: corpus.map(lambda batch: finish(self._reports(batch, options)))
        )

    def _reports(
        self, batch: _core.Batch, options: Mapping[str, Any], checks: _core.Checks | None = None
    ) -> _core.Reports:
        """Judges a batch. With `checks`, each segment also gets its issues and its risk."""
        get = options.get
        asked = get("threshold"), get("alternatives", False), get("gaps", False)
        return self._judge.reports(batch, *asked, get("context", False), get("suggestions"), checks)

    def _check_request(self, has_lists: bool, options: Mapping[str, Any]) -> None:
        if not has_lists and "lists" in self._needs:
            raise InputError("the model needs n-best lists, and none are given")
        if options.get("gaps") and not self._gaps:
            raise OptionError("the model does not judge gaps; train it with --gaps")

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
            "reviews": bool(self._raters),
            "encoder": self._encoder,
            "text": self._text,
            "training": self._training,
            "lexicon": lexicon and lexicon.describe(),
            "columns": {it.name: it.meaning for it in self._recipe.columns.declarations()},
        }

    def __repr__(self) -> str:
        return f"<Model: {self._training['classifier']} on {len(self._recipe.names)} features>"

    def _content(self) -> dict[str, Any]:
        parts = self._recipe, self._words, self._gaps, self._text, self._training, self._raters
        return stored_model(*parts)

    @classmethod
    def _from_content(cls, content: dict[str, Any]) -> Self:
        return cls(*read_model(content))
