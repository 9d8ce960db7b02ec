"""Scores or a review, in each format of output."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Self

from wce import _core
from wce.errors import OptionError
from wce.io.arrow import write_parquet
from wce.io.corpus import Corpus
from wce.io.files import (
    FORMAT_ENDINGS,
    XLIFF_ENDINGS,
    FilePath,
    content_suffix,
    with_header,
    write_blocks,
    writing,
)
from wce.io.formats.tables import wmt
from wce.io.formats.tables.reader import Table
from wce.io.formats.tables.writer import delimited, queue_of, workbook
from wce.judging.judge import Judging
from wce.judging.page import page

_ENDINGS = {f".{name}": name for name in ("html", "csv", "tsv", "tags", "jsonl", "parquet")}
_ENDINGS |= {".htm": "html", ".json": "jsonl"}
_REVIEW_ENDINGS = _ENDINGS | {".xlsx": "xlsx"} | dict.fromkeys(XLIFF_ENDINGS, "xliff")
_WORD_COLUMNS = ("id", "position", "word", "start", "end", "confidence", "ok")


def _format_for(output: FilePath | None, endings: Mapping[str, str]) -> str:
    ending = content_suffix(output or "")
    if ending in FORMAT_ENDINGS - endings.keys():
        names = ", ".join(endings)
        raise OptionError(f"scores cannot be written as {ending}; end the name in one of {names}")
    return endings.get(ending, "jsonl")


@dataclass(frozen=True)
class Writer:
    judging: Judging
    format: str
    offsets: str

    @classmethod
    def of(cls, options: Mapping[str, Any], output: FilePath | None, reviews: bool) -> Self:
        """Takes the format from the options, or else from the ending of the `output`."""
        format = options.get("format") or _format_for(
            output, _REVIEW_ENDINGS if reviews else _ENDINGS
        )
        if options["offsets"] == "utf-16" and format != "jsonl":
            raise OptionError("--offsets is for JSON Lines; give --format jsonl")
        judging = Judging.of(options, reviews)
        if format == "html":
            # The page sorts by itself.
            for_page = {"sort": "input", "context": True, "alternatives": not reviews}
            judging = replace(judging, asked=judging.asked | for_page)
        return cls(judging, format, options["offsets"])

    def write(self, corpus: Corpus, output: FilePath | None, colour: bool = False) -> _core.Summary:
        """Judges the corpus and writes the result, whole or not at all."""
        untranslated = len(corpus.document.untranslated()) if corpus.document else 0
        summary = _core.Summary(self.judging.asked.get("all", False), untranslated)
        if self.format == "parquet":
            named = corpus.opening().has_named_ids()
            with writing(output) as file:
                write_parquet(self._parts(corpus, summary, lambda it: it.to_table(named)), file)
        else:
            is_styled = self.format in ("summary", "text")
            write_blocks(self._blocks(corpus, summary, colour), output, is_styled)
        return summary

    def _parts(
        self, corpus: Corpus, summary: _core.Summary, render: Callable[[_core.Reports], Any]
    ) -> Iterator[Any]:
        for reports, part in self.judging.map(corpus, lambda it: (it, render(it))):
            summary.add(reports)
            yield part

    def _blocks(self, corpus: Corpus, summary: _core.Summary, colour: bool) -> Iterator[bytes]:
        parts = partial(self._parts, corpus, summary)
        findings = chain.from_iterable(parts(_core.Reports.findings))
        match self.format:
            case "jsonl":
                yield from parts(lambda reports: reports.jsonl(self.offsets == "utf-16"))
            case "tags":
                yield from parts(_core.Reports.tags)
            case "text":
                yield from parts(lambda reports: reports.text(colour))
            case "summary":
                yield from parts(lambda _: b"")
                yield summary.text(colour)
            case "html":
                segments = b"".join(parts(_core.Reports.page_data))
                yield page(
                    segments, summary.engines(), Path(corpus.name).name, self.judging.reviews
                )
            case "xliff" | "xliff-notes":
                yield self._xliff(corpus, findings)
            case "wmt":
                yield self._submission(corpus, findings)
            case _ if self.judging.reviews:
                yield from self._queue(corpus, list(findings))
            case _:
                separator = "," if self.format == "csv" else "\t"
                rows = parts(lambda reports: reports.table(separator))
                yield from with_header(separator.join(_WORD_COLUMNS), rows)

    def _xliff(self, corpus: Corpus, findings: Iterable[_core.Findings]) -> bytes:
        from wce.io.formats.xliff.reader import Xliff
        from wce.io.formats.xliff.writer import annotated

        if not isinstance(corpus.document, Xliff):
            raise OptionError("only an XLIFF file can be written back as XLIFF; try .xlsx or .html")
        own = (it for it in findings if it.system == corpus.system)
        return annotated(corpus.document, own, self.format == "xliff")

    def _submission(self, corpus: Corpus, findings: Iterable[_core.Findings]) -> bytes:
        table = corpus.document
        if not (isinstance(table, Table) and set(wmt.NAMES.values()) <= set(table.header)):
            raise OptionError(f"--format wmt needs a table with {', '.join(wmt.NAMES.values())}")
        rows = [(table.row(it.id, it.system), it) for it in findings]
        rows.sort(key=lambda pair: pair[0].line)
        return wmt.submission(table.header, ((row.cells, it) for row, it in rows))

    def _queue(self, corpus: Corpus, findings: list[_core.Findings]) -> Iterable[bytes]:
        if "sort" not in self.judging.asked:
            findings.sort(key=lambda it: (not it.issues, -it.risk))
        queue = queue_of(findings, corpus.document, self.judging.asked.get("all", False))
        return [workbook(queue)] if self.format == "xlsx" else delimited(queue, self.format)
