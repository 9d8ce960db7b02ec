"""Minimum Bayes risk: the hypothesis that is most like the others. It needs no training."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, TypeVar, Unpack

from wce import _core
from wce.base.arrays import Floats
from wce.base.options import takes_options
from wce.io.corpus import Corpus
from wce.io.encoder import attach_vectors
from wce.io.inputs import AnyInputs, Inputs, inputs_of
from wce.io.nbest import ListLike
from wce.io.settings import core_settings
from wce.rerank.options import MbrCorpusOptions, MbrOptions
from wce.rerank.results import Reranked, reranked
from wce.rerank.screening import screen_for

Output = TypeVar("Output")


def utilities(batch: _core.Batch, options: Mapping[str, Any]) -> Floats:
    return _core.expected_utilities(batch, options["metric"], options["scale"])


@takes_options
def mbr(
    hypotheses: ListLike, scores: Sequence[float] | None = None, **options: Unpack[MbrOptions]
) -> Reranked:
    """Sorts one list by each hypothesis's mean `metric` against all of them, itself included.

    Parameters
    ----------
    hypotheses
        One list: an `NBestList`, or strings with the best first.
    scores
        A log-probability for each hypothesis.
    **options

    Returns
    -------
    Reranked
        The list in its new order.

    Examples
    --------
    >>> wce.rerank.mbr(["das Heim", "das Haus", "ein Haus"]).text
    'das Haus'
    """
    batch = _core.single(core_settings(options, keeps_fields=True), hypotheses, scores)
    attach_vectors(batch, options, None, True)
    return reranked(batch, utilities(batch, options))[0]


@takes_options
def mbr_corpus(lists: AnyInputs, **options: Unpack[MbrCorpusOptions]) -> Iterator[Reranked]:
    """Sorts each list as `mbr` does, lazily and in order.

    Parameters
    ----------
    lists
        The n-best lists: a file, an iterable with a list for each sentence, or `Inputs`.
    **options

    Returns
    -------
    Iterator[Reranked]
        One for each list.

    Examples
    --------
    >>> [it.index for it in wce.rerank.mbr_corpus([["das Heim", "das Haus", "ein Haus"]])]
    [1]
    """
    return chain.from_iterable(map_consensus(reranked, inputs_of(lists, options), options))


def map_consensus(
    render: Callable[[_core.Batch, Floats | None], Output],
    inputs: Inputs,
    options: Mapping[str, Any],
) -> Iterator[Output]:
    corpus = Corpus(inputs, reranks=True, screens="fail_on" in options)
    screen = screen_for(corpus, options)
    return corpus.map(lambda batch: render(batch, screen(batch, utilities(batch, options))))
