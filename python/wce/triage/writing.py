"""A review in each format of output, with its summary."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any, Literal, TypeAlias, cast

from wce import _core
from wce.base.options import Offsets, choice
from wce.confidence.rendering import Format, Rendering, check_offsets, format_for
from wce.confidence.results import ScoredSentence
from wce.errors import OptionError
from wce.io.corpus import Corpus
from wce.io.files import XLIFF_ENDINGS, FilePath, content_suffix
from wce.io.inputs import Inputs
from wce.triage.page import page
from wce.triage.queue import QueueEntry, delimited, entries_of, queue_of, workbook
from wce.triage.reviewer import Reviewer
from wce.triage.summary import Summary

ReviewFormat: TypeAlias = Literal["summary", Format, "xlsx", "xliff", "xliff-notes"]


def review_format(output: FilePath | None) -> ReviewFormat:
    more = {".xlsx": "xlsx"} | dict.fromkeys(XLIFF_ENDINGS, "xliff")
    return cast(ReviewFormat, more.get(content_suffix(output or "")) or format_for(output, more))


@dataclass(frozen=True)
class Writer:
    reviewer: Reviewer
    format: ReviewFormat
    offsets: Offsets = "code-points"

    def __post_init__(self) -> None:
        choice("format", self.format, ReviewFormat)
        check_offsets(self.offsets, self.format)

    def blocks(self, inputs: Inputs, summary: Summary) -> Iterable[bytes]:
        """The summary is whole once they have been read."""
        reviewer = self.reviewer
        if self.format == "html":
            reviewer = replace(reviewer, sort=None, keeps_outputs=True)
        corpus = reviewer.open(inputs)
        summary.untranslated = len(corpus.document.untranslated()) if corpus.document else 0

        def parts(write: Callable[[_core.Reports], Any]) -> Iterator[Any]:
            for facts, part in reviewer.map(corpus, lambda it: (summary.facts(it), write(it))):
                summary.add(facts)
                yield part

        match self.format:
            case "summary":
                return chain(parts(lambda _: b""), summary.shown())
            case "html":
                return [page(parts(_core.Reports.page_data), Path(corpus.name).name, summary)]
            case "xliff" | "xliff-notes":
                return [self._xliff(corpus, chain.from_iterable(parts(_core.Reports.sentences)))]
            case "csv" | "tsv" | "xlsx":
                return self._queue(corpus, chain.from_iterable(parts(entries_of)))
        return parts(
            Rendering(self.format, None, False, False, summary.colour, self.offsets).writer()
        )

    def _xliff(self, corpus: Corpus, results: Iterable[ScoredSentence]) -> bytes:
        from wce.io.documents.xliff import Xliff
        from wce.triage.xliff import annotated

        if not isinstance(corpus.document, Xliff):
            raise OptionError("only an XLIFF file can be written back as XLIFF; try .xlsx or .html")
        own = (it for it in results if it.system == corpus.system)
        return annotated(corpus.document, own, self.format == "xliff")

    def _queue(self, corpus: Corpus, found: Iterable[QueueEntry]) -> Iterable[bytes]:
        entries = list(found)
        if self.reviewer.sort is None:
            entries.sort(key=lambda entry: -entry.risk)
        queue = queue_of(entries, corpus.document, self.reviewer.all)
        return [workbook(queue)] if self.format == "xlsx" else delimited(queue, self.format)
