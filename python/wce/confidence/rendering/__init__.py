"""Scored sentences in each of the output formats."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, Literal, TypeAlias

from wce import _core
from wce.base.options import Offsets, choice
from wce.confidence.model import Model
from wce.confidence.rendering.html import page
from wce.errors import OptionError
from wce.io.corpus import Corpus
from wce.io.files import FORMAT_ENDINGS, FilePath, content_suffix, with_header
from wce.io.inputs import Inputs

Format: TypeAlias = Literal["jsonl", "tags", "text", "html", "csv", "tsv"]


_ENDINGS: dict[str, Format] = {
    ".html": "html",
    ".htm": "html",
    ".csv": "csv",
    ".tsv": "tsv",
    ".tags": "tags",
}
_ENDINGS |= {".jsonl": "jsonl", ".json": "jsonl"}
_HEADER = ("id", "position", "word", "start", "end", "confidence", "ok")


def format_for(output: FilePath | None, more: Iterable[str] = ()) -> Format:
    """`more` are the endings that the caller writes by itself."""
    ending = content_suffix(output or "")
    if ending in FORMAT_ENDINGS - _ENDINGS.keys():
        names = ", ".join([*_ENDINGS, *more])
        raise OptionError(f"scores cannot be written as {ending}; end the name in one of {names}")
    return _ENDINGS.get(ending, "jsonl")


def check_offsets(offsets: Offsets, format: str) -> None:
    choice("offsets", offsets, Offsets)
    if offsets == "utf-16" and format != "jsonl":
        raise OptionError("--offsets is for JSON Lines; give --format jsonl")


@dataclass(frozen=True)
class Rendering:
    format: Format
    threshold: float | None
    alternatives: bool
    gaps: bool
    colour: bool = False
    offsets: Offsets = "code-points"

    def __post_init__(self) -> None:
        check_offsets(self.offsets, self.format)

    def writer(self) -> Callable[[_core.Reports], Any]:
        writers: dict[Format, Callable[[_core.Reports], Any]] = {
            "jsonl": lambda reports: reports.jsonl(self.offsets == "utf-16"),
            "tags": _core.Reports.tags,
            "text": lambda reports: reports.text(self.colour),
            "csv": lambda reports: reports.table(","),
            "tsv": lambda reports: reports.table("\t"),
            "html": _core.Reports.articles,
        }
        return writers[self.format]

    def framed(self, parts: Iterable[Any], name: str, threshold: float) -> Iterable[bytes]:
        """The output, from what the writer gave for each batch."""
        if separator := {"csv": ",", "tsv": "\t"}.get(self.format):
            return with_header(separator.join(_HEADER), parts)
        return [page(chain(*parts), Path(name).name, threshold)] if self.format == "html" else parts

    def blocks(
        self, model: Model, inputs: Inputs, marked: list[tuple[int, int]] | None = None
    ) -> Iterable[bytes]:
        """`marked` gets each batch's number of words, and of doubtful ones."""
        corpus, write = Corpus(inputs, model), self.writer()

        def work(reports: _core.Reports) -> Any:
            if marked is not None:
                marked.append(reports.marked())
            return write(reports)

        parts = model._map(
            corpus, work, self.threshold, self.alternatives or self.format == "html", self.gaps
        )
        return self.framed(
            parts, corpus.name, model.threshold if self.threshold is None else self.threshold
        )
