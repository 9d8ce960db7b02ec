"""Features of hypotheses, in named groups."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar, get_args

from wce import _core
from wce.base.options import choice, listed
from wce.confidence.builtin import builtin_model
from wce.confidence.model import Model
from wce.errors import InputError, OptionError
from wce.io.corpus import Corpus
from wce.io.lines import Lines, LineSource
from wce.lexicon import Lexicon
from wce.rerank.options import Group, SyntaxGroup
from wce.rerank.syntax import Syntax

Result = TypeVar("Result")


def parse_groups(given: str | Iterable[str]) -> list[Group]:
    """Gives the groups in `"a,b"` or a sequence, in a fixed order."""
    names = listed(given)
    for name in names or [""]:
        choice("features", name, Group)
    return [group for group in get_args(Group) if group in names]


def group_of(feature: str) -> str:
    return feature.partition(":")[0]


@dataclass(frozen=True)
class Extractor:
    groups: list[Group]
    lexicon: Lexicon | None
    syntax: Syntax | None
    source_syntax: Syntax | None
    # It gives each hypothesis its risk. Without it, the built-in one does.
    reviewer: Model | None = None

    def __post_init__(self) -> None:
        needing = [group for group in self.groups if group in get_args(SyntaxGroup)]
        if needing and not self.syntax:
            raise OptionError(f"the {needing[0]} features need --syntax")

    def extract(self, batch: _core.Batch, columns: list[str] | None = None) -> _core.Matrix:
        parsed = any(group in get_args(SyntaxGroup) for group in self.groups)
        parses = [
            syntax.parses_for(batch, is_source) if syntax and parsed else None
            for syntax, is_source in ((self.syntax, False), (self.source_syntax, True))
        ]
        tables = self.lexicon._tables if self.lexicon else None
        reviewer = None
        if "systems" in self.groups:
            reviewer = (self.reviewer or builtin_model("errors"))._judge
        return _core.Matrix.extract(batch, self.groups, tables, parses, columns, reviewer)

    def map(
        self,
        corpus: Corpus,
        columns: LineSource | None,
        work: Callable[[_core.Batch, _core.Matrix], Result],
    ) -> Iterator[Result]:
        if columns is None and not any(
            it and it.pipeline for it in (self.syntax, self.source_syntax)
        ):
            yield from corpus.map(lambda batch: work(batch, self.extract(batch)))
            return
        # A pipeline is not safe to share, and the columns' lines must be taken in order.
        lines, wanted = None if columns is None else Lines(columns, "columns"), 0
        for batch in corpus.batches():
            count = sum(batch.list_sizes())
            own, wanted = lines.take(count) if lines else None, wanted + count
            if lines is None or lines.taken == wanted:
                with corpus.naming():
                    result = work(batch, self.extract(batch, own))
                yield result
        if lines and lines.total() != wanted:
            cause = f"it has {lines.total()} lines, but {corpus.name} has {wanted} hypotheses"
            raise InputError(cause, lines.name)
