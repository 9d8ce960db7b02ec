"""Minimum Bayes risk: the hypothesis that is most like the others. It needs no training."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Unpack

from wce import _core
from wce.base.options import takes_options
from wce.errors import InputError
from wce.io.corpus import Corpus, CorpusContext
from wce.io.encoder import attach_vectors
from wce.io.formats.tables.reader import Table
from wce.io.inputs import AnyInputs, Inputs, inputs_of
from wce.io.nbest import ListLike
from wce.io.settings import core_settings
from wce.rerank.options import MbrCorpusOptions, MbrOptions
from wce.rerank.rankings import Rankings, Render, has_own_rows
from wce.rerank.results import Reranked, reranked
from wce.rerank.screening import screen_for
from wce.rerank.utility import Utility

# A table is refused if this many of its first lists have one hypothesis each.
_ENOUGH_LISTS = 10_000


@takes_options
def mbr(
    hypotheses: ListLike, scores: Sequence[float] | None = None, **options: Unpack[MbrOptions]
) -> Reranked:
    """Sorts the translations of one sentence by minimum Bayes risk, with the best first.

    Each is scored by its mean `metric` against all of them, itself included, or against the
    `pseudo_references`. It needs no training.

    Parameters
    ----------
    hypotheses
        The translations of one sentence, as strings with the best first, or as an `NBestList`.
    scores
        The decoder's log-probability of each hypothesis. With them, the list need not be sorted.
    **options

    Returns
    -------
    Reranked
        The list in its new order. Its `text` is the best hypothesis.

    Examples
    --------
    >>> wce.rerank.mbr(["das Heim", "das Haus", "ein Haus"]).text
    'das Haus'
    """
    utility, settings = Utility(options), core_settings(options, keeps_fields=True, is_metric=True)
    source, references = options.get("source"), options.get("pseudo_references")
    batch = _core.single(settings, hypotheses, scores, source, pseudo_references=references)
    attach_vectors(batch, options, None, True)
    return reranked(batch, utility(batch), options.get("top") or sys.maxsize)[0]


@takes_options
def mbr_corpus(lists: AnyInputs, **options: Unpack[MbrCorpusOptions]) -> Rankings:
    """Chooses among the translations of each sentence by minimum Bayes risk, as `mbr` does.

    For a table with a row for each sample, give `list_column`. The results are computed as you take
    them.

    Parameters
    ----------
    lists
        The translations of each sentence. Give the name of a file, a table, an iterable with a list
        of hypotheses for each sentence, or `Inputs`.
    **options

    Returns
    -------
    Iterator[Reranked]
        One for each list. A library that reads Arrow gets the chosen rows from it instead.

    Examples
    --------
    >>> [it.index for it in wce.rerank.mbr_corpus([["das Heim", "das Haus", "ein Haus"]])]
    [1]
    """
    return consensus_of(inputs_of(lists, options), options)


def _refuse_lists_of_one(corpus: Corpus) -> None:
    """Taken for a list of its own, each sample of a table would be the best."""
    if not (corpus.is_arrow or corpus.is_json or isinstance(corpus.document, Table)):
        return
    lists, has_choice = 0, False

    def add(batch: _core.Batch) -> bool:
        nonlocal lists, has_choice
        # Lines of JSON that were written as lists are no table, however short those are.
        has_choice |= batch.has_choice() or (corpus.is_json and not all(batch.systems()))
        lists += len(batch)
        return has_choice or lists >= _ENOUGH_LISTS

    corpus.peek(add)
    if has_choice or lists <= bool(corpus.grouped):
        return
    cause = "each row would be a list of one"
    if corpus.grouped:
        cause = f"no two rows have the same {corpus.inputs.list_column!r}"
    raise InputError(
        f"{cause}, so there is nothing to choose; name the column that a source's samples share "
        "with --list-column, or list_column in Python",
        corpus.name,
    )


def consensus_of(
    inputs: Inputs, options: Mapping[str, Any], profile: _core.CorpusProfile | None = None
) -> Rankings:
    """On one shard, the checks are given the `profile` of the whole corpus."""
    utility = Utility(options)
    corpus = Corpus(
        inputs,
        reranks=True,
        screens="fail_on" in options,
        keeps_rows=has_own_rows(inputs),
        is_metric=True,
        scores=list(utility.columns),
        context=CorpusContext(profile),
    )
    screen = screen_for(corpus, options)

    def ranked(render: Render) -> Iterator[Any]:
        def work(batch: _core.Batch) -> Any:
            return render(batch, screen(batch, utility(batch)))

        _refuse_lists_of_one(corpus)
        if utility.function is None:
            yield from corpus.map(work)
            return
        # A neural metric is seldom safe to call from several threads.
        for batch in corpus.batches():
            with corpus.naming():
                result = work(batch)
            yield result

    return Rankings(corpus, ranked, options.get("top"))
