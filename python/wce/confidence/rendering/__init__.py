"""Scored sentences in each of the output formats."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Literal, TypeAlias

from wce import _core
from wce.confidence.model import Model
from wce.confidence.rendering.html import page
from wce.confidence.rendering.text import text_lines
from wce.confidence.results import Verdicts, summaries
from wce.io.corpus import Corpus
from wce.io.files import FilePath, content_suffix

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

    def blocks(self, model: Model, corpus: Corpus) -> Iterable[bytes]:
        alternatives = self.alternatives or self.format == "html"
        judge = model._judge(corpus.has_lists, self.threshold, alternatives, self.gaps)
        if self.format == "html":
            sentences = chain.from_iterable(corpus.map(lambda it: summaries(it, judge(it), True)))
            cut = model.threshold if self.threshold is None else self.threshold
            return [page(sentences, Path(corpus.name).name, cut)]
        renderers: dict[str, Callable[[_core.Batch, Verdicts], bytes]] = {
            "jsonl": _core.json_lines,
            "tags": _core.tag_lines,
            "text": partial(text_lines, colour=self.colour),
        }
        render = renderers[self.format]
        return corpus.map(lambda batch: render(batch, judge(batch)))
