"""Scored sentences in each of the output formats."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, Literal, TypeAlias

from wce import _core
from wce.confidence.model import Model
from wce.confidence.rendering.html import page
from wce.io.corpus import Corpus
from wce.io.files import FilePath, content_suffix
from wce.io.inputs import Inputs

Format: TypeAlias = Literal["jsonl", "tags", "text", "html"]


def format_for(output: FilePath | None) -> Format:
    return "html" if output and content_suffix(output) == ".html" else "jsonl"


@dataclass(frozen=True)
class Rendering:
    format: Format
    threshold: float | None
    alternatives: bool
    gaps: bool
    colour: bool = False

    def blocks(self, model: Model, inputs: Inputs) -> Iterable[bytes]:
        corpus, is_page = Corpus(inputs, model), self.format == "html"
        writers: dict[Format, Callable[[_core.Reports], Any]] = {
            "jsonl": _core.Reports.jsonl,
            "tags": _core.Reports.tags,
            "text": lambda reports: reports.text(self.colour),
            "html": _core.Reports.articles,
        }
        asked = self.threshold, self.alternatives or is_page, self.gaps
        blocks = model._map(corpus, writers[self.format], *asked)
        cut = model.threshold if self.threshold is None else self.threshold
        return [page(chain(*blocks), Path(corpus.name).name, cut)] if is_page else blocks
