"""Minimum Bayes risk: the hypothesis that is most like the others. It needs no training."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Unpack

from wce import _core
from wce.base.arrays import Floats
from wce.base.options import Metric, Options, choice, core_settings, number
from wce.io.corpus import Corpus
from wce.io.encoder import encoded
from wce.io.inputs import AnyInputs, inputs_of
from wce.io.nbest import ListLike
from wce.rerank.results import Reranked, reranked


def utilities(metric: Metric, scale: float) -> Callable[[_core.Batch], Floats]:
    choice("metric", metric, Metric)
    scale = number("scale", scale, 0)
    return lambda batch: _core.expected_utilities(batch, metric, scale)


def mbr(
    hypotheses: ListLike,
    scores: Sequence[float] | None = None,
    *,
    metric: Metric = "chrf",
    scale: float = 0.0,
    **options: Unpack[Options],
) -> Reranked:
    """Sorts one list by each hypothesis's mean `metric` against all of them, itself included.

    Parameters
    ----------
    hypotheses
        One list: an `NBestList`, or strings with the best first.
    scores
        A log-probability for each hypothesis.
    metric
        `bleu` or `chrf`.
    scale
        As a reference, a hypothesis weighs exp(`scale` * score).
    **options
        How to read and split the text, as for `Inputs`.

    Returns
    -------
    Reranked
        The list in its new order.

    Examples
    --------
    >>> wce.rerank.mbr(["das Heim", "das Haus", "ein Haus"]).text
    'das Haus'
    """
    batch = _core.single(core_settings(options), hypotheses, scores)
    encoded(batch, options, None, True)
    return reranked(batch, utilities(metric, scale)(batch))[0]


def mbr_corpus(
    lists: AnyInputs, *, metric: Metric = "chrf", scale: float = 0.0, **options: Unpack[Options]
) -> Iterator[Reranked]:
    """`mbr` for each list, lazily and in order.

    Parameters
    ----------
    lists
        The n-best lists: a file, an iterable with a list for each sentence, or `Inputs`.
    metric
        `bleu` or `chrf`.
    scale
        As a reference, a hypothesis weighs exp(`scale` * score).
    **options
        How to read and split the text, as for `Inputs`.

    Returns
    -------
    Iterator[Reranked]
        One for each list.

    Examples
    --------
    >>> [it.index for it in wce.rerank.mbr_corpus([["das Heim", "das Haus", "ein Haus"]])]
    [1]
    """
    score = utilities(metric, scale)
    return chain.from_iterable(
        Corpus(inputs_of(lists, options), whole_lists=True).map(lambda it: reranked(it, score(it)))
    )
