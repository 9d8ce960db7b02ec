"""A corpus's lists in their new order: as Python's objects, as a table, or as a file."""

import sys
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain
from typing import Any, TypeAlias

from wce import _core
from wce.base.arrays import Floats
from wce.errors import OptionError
from wce.io.arrow import is_table, with_plain_index
from wce.io.corpus import Corpus
from wce.io.files import (
    FORMAT_ENDINGS,
    JSON_ENDINGS,
    FilePath,
    content_suffix,
    contents,
    write_blocks,
    writing,
)
from wce.io.inputs import Inputs
from wce.io.row_files import as_arrow, row_writer
from wce.rerank.options import RankingFormat
from wce.rerank.results import Reranked, reranked

# Takes a batch and its hypotheses' new scores, or `None` where it keeps its order.
Render: TypeAlias = Callable[[_core.Batch, Floats | None], Any]


def has_own_rows(inputs: Inputs) -> bool:
    """Whether what is chosen comes back in the input's rows. Other files' have none there."""
    return is_table(inputs.lists) if inputs.list_column is None else not inputs.others


def _format_of(output: FilePath | None, format: RankingFormat | None) -> str:
    """Gives `text`, or the ending of the format. A name and a `format` must not differ."""
    ending = content_suffix(output or "")
    by_name = ".jsonl" if ending in JSON_ENDINGS else ending if ending in FORMAT_ENDINGS else None
    asked = format and ("text" if format == "text" else f".{format}")
    if by_name and asked and by_name != asked:
        raise OptionError(
            f"{output} would not be what its name says with --format {format}; change one of them"
        )
    return by_name or asked or "text"


class Rankings(Iterator[Reranked]):
    """Gives a `Reranked` for each list, lazily. It can be read once.

    A library that reads Arrow takes it whole instead, with a row for each chosen hypothesis.
    """

    def __init__(
        self, corpus: Corpus, ranked: Callable[[Render], Iterator[Any]], top: int | None
    ) -> None:
        """`ranked` applies a function to each batch of the `corpus` and its scores, in order."""
        self._corpus, self._ranked, self._top, self._is_begun = corpus, ranked, top, False

    def _parts(self, render: Render) -> Iterator[tuple[Any, _core.Frame | None]]:
        """Each comes with the rows that it was read from, if it has any."""
        if self._is_begun:
            raise OptionError("some of these results have been taken; make the call again")
        self._is_begun, rows = True, self._corpus.rows
        return ((part, rows.popleft() if rows else None) for part in self._ranked(render))

    def _rendered(self, render: Callable[..., Any], top: int) -> Iterator[Any]:
        return (part for part, _ in self._parts(lambda batch, scores: render(batch, scores, top)))

    def _chosen_rows(self) -> Iterator[_core.Frame]:
        corpus, parts = self._corpus, self._parts(lambda *both: both)
        named = not has_own_rows(corpus.inputs) and corpus.opening().has_named_ids()
        for (batch, scores), rows in parts:
            with corpus.naming():
                chosen = _core.chosen_rows(batch, scores, self._top or 1, rows, named)
            yield chosen

    @cached_property
    def _results(self) -> Iterator[Reranked]:
        return chain.from_iterable(self._rendered(reranked, self._top or sys.maxsize))

    def __next__(self) -> Reranked:
        return next(self._results)

    @cached_property
    def _table(self) -> Any:
        if not (frames := list(self._chosen_rows())) or frames[0]._is_json:
            return as_arrow(frames)
        return with_plain_index(_core.Frame.joined(frames), self._corpus.inputs.lists)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.__arrow_c_stream__()

    def _write(self, output: FilePath | None, format: RankingFormat | None) -> None:
        kind = _format_of(output, format)
        if kind == "text":
            write_blocks(contents(self._rendered(_core.best_lines, self._top or 1)), output)
        elif kind == ".jsonl" and not self._corpus.grouped:
            write_blocks(self._rendered(_core.ranking_lines, self._top or sys.maxsize), output)
        else:
            with writing(output) as file, row_writer(file, kind, self._corpus) as write:
                for rows in self._chosen_rows():
                    write(rows)
