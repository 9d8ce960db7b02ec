"""What a learner sees of a corpus, whether that is one file or many shards."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import NamedTuple, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from wce import _core
from wce.base.arrays import Bools, Floats, Folds, Indices, Singles, Texts
from wce.base.parallel import ordered_map
from wce.base.workers import Workers
from wce.classifiers.folds import assign_folds, families
from wce.confidence.pieces import Piece, Pieces
from wce.confidence.recipe import Recipe
from wce.errors import InputError

Result = TypeVar("Result")
Predictor: TypeAlias = Callable[[Singles, Texts], Floats]


class Rows(NamedTuple):
    values: Singles
    words: Texts
    correct: Bools
    folds: Folds

    def only(self, kept: Bools) -> "Rows":
        return Rows(self.values[kept], self.words[kept], self.correct[kept], self.folds[kept])

    def held_out(self, predictor: Callable[[int], Predictor], threads: int = 1) -> Floats:
        """Each row's output from its fold's predictor, which has not seen that fold."""

        def predict(fold: int) -> tuple[Bools, Floats]:
            held = self.folds == fold
            return held, predictor(fold)(self.values[held], self.words[held])

        outputs = np.empty(len(self.folds))
        for held, own in ordered_map(predict, np.unique(self.folds).tolist(), threads):
            outputs[held] = own
        return outputs


def _survey(part: Pieces, threads: int) -> tuple[_core.SentenceFacts, Counter[str]]:
    surveys, correct = [], Counter[str]()
    for piece in part((), threads):
        surveys.append(piece.survey)
        correct.update(
            {name: int(it.sum()) for name, it in piece.labels.items() if it.dtype == bool}
        )
    return _core.SentenceFacts.joined(surveys), correct


def _gathered(scale: float, part: Pieces, threads: int) -> list[Piece]:
    return list(part((scale,), threads))


@dataclass(frozen=True)
class _View:
    """A worker's view of one shard's words or gaps."""

    label: str
    scales: tuple[float, ...]
    columns: list[int] | None

    def rows(self, part: Pieces, folds: Folds, threads: int) -> Iterator[Rows]:
        for survey, values, words, labels in part(self.scales, threads):
            own, folds, lengths = folds[: len(survey)], folds[len(survey) :], survey.length
            if len(own) < len(survey):
                raise InputError("a shard changed during training")
            values = values if self.columns is None else values.take(self.columns, axis=1)
            if self.label == "gaps":
                values, words = _core.gap_rows(values, words, lengths.tolist())
                lengths = lengths + 1
            yield Rows(values, words, labels[self.label], own.repeat(lengths))

    def apply(
        self, work: Callable[[Iterator[Rows]], Result], job: tuple[Pieces, Folds], threads: int
    ) -> Result:
        return work(self.rows(*job, threads))


@dataclass(frozen=True)
class Examples:
    """`label` names the labels in use, and `names` the recipe's columns that are."""

    parts: Sequence[Pieces]
    recipe: Recipe
    workers: Workers
    survey: _core.SentenceFacts
    ends: Indices
    correct: Counter[str]
    names: list[str]
    scales: tuple[float, ...]
    folds: Folds
    label: str
    seed: int = 0
    interactions: bool = False
    # How many of the last parts are related corpora, which the model is not for.
    related: int = 0

    @classmethod
    def of(cls, parts: Sequence[Pieces], recipe: Recipe, workers: Workers) -> Self:
        surveys, counts = zip(*workers.map("Reading", _survey, parts), strict=True)
        survey, ends = _core.SentenceFacts.joined(surveys), np.cumsum(list(map(len, surveys)))
        correct, folds = sum(counts, Counter[str]()), np.zeros(len(survey), np.uint8)
        return cls(
            parts, recipe, workers, survey, ends, correct, recipe.names, recipe.scales, folds, ""
        )

    @property
    def lengths(self) -> Indices:
        return np.asarray(self.survey.length + (self.label == "gaps"))

    @property
    def related_corpus(self) -> NDArray[np.str_]:
        """For each sentence, a name for the related corpus that it is of, if any."""
        names = [""] * (len(self.parts) - self.related) + list(map(str, range(self.related)))
        return np.repeat(names, np.diff(self.ends, prepend=0))

    @property
    def tagged(self) -> bool:
        return bool(self.survey.tagged.any())

    @property
    def fold_count(self) -> int:
        return int(self.folds.max()) + 1

    def to_learn(self, label: str, seed: int) -> Self:
        """Adds folds, in which related sentences stay together even across shards."""
        lengths, kind = replace(self, label=label).lengths, "gaps" if label == "gaps" else "words"
        if not (count := lengths.sum()):
            raise InputError("there are no words to train on")
        if self.correct[label] in (0, count):
            tag = "OK" if self.correct[label] else "BAD"
            raise InputError(
                f"all {count} {kind} are {tag}, and training needs more than one class"
            )
        folds = np.zeros(len(lengths), np.uint8)
        family = families(self.survey.source, self.survey.group)
        folds[lengths > 0] = assign_folds(family[lengths > 0], seed)
        return replace(self, label=label, seed=seed, folds=folds)

    def map(
        self, description: str, work: Callable[[Iterator[Rows]], Result], *scales: float
    ) -> Iterator[Result]:
        """At one scale, the rows have the `names`. At several, they have every column."""
        is_all = len(scales) > 1 or self.names == self.recipe.names
        columns = None if is_all else list(map(self.recipe.names.index, self.names))
        jobs = list(zip(self.parts, np.split(self.folds, self.ends[:-1]), strict=True))
        return self.workers.map(
            description, partial(_View(self.label, scales, columns).apply, work), jobs
        )

    def rows(self, scale: float) -> Rows:
        """Gathers all the rows in one place."""
        pieces = chain.from_iterable(self.map("Gathering", list, scale))
        return Rows(*map(np.concatenate, zip(*pieces, strict=True)))

    def whole(self) -> Piece:
        """Gathers all the pieces in one, with every label."""
        shards = self.workers.map("Gathering", partial(_gathered, self.scales[0]), self.parts)
        _, values, words, labels = zip(*chain.from_iterable(shards), strict=True)
        joined = {name: np.concatenate([it[name] for it in labels]) for name in labels[0]}
        return Piece(self.survey, np.concatenate(values), np.concatenate(words), joined)
