"""Scores or a review, in each format of output."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Self

from wce import _core
from wce.errors import OptionError, warn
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
from wce.io.formats.tables.writer import delimited, queue_of, without_hidden_parts, workbook
from wce.io.inputs import Inputs
from wce.io.parquet import write_parquet
from wce.judging.gate import Gate
from wce.judging.judge import Judging
from wce.judging.page import About, about, page

_ENDINGS = {f".{name}": name for name in ("html", "csv", "tsv", "tags", "jsonl", "parquet")}
_ENDINGS |= {".htm": "html", ".json": "jsonl"}
_REVIEW_ENDINGS = _ENDINGS | {".xlsx": "xlsx", ".po": "po"} | dict.fromkeys(XLIFF_ENDINGS, "xliff")
# These are one file with more in it, or have no place for a file's name.
_FOR_ONE_FILE = ("xliff", "xliff-notes", "po", "wmt", "parquet", "tags")
# The formats that show suggestions for only so many segments. Others are spared making them.
_SUGGESTIONS_SHOWN = {"summary": _core.SUMMARY_SEGMENTS, "tags": 0, "wmt": 0}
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
        if format in _SUGGESTIONS_SHOWN:
            shown = {"suggestions": _SUGGESTIONS_SHOWN[format]}
            judging = replace(judging, asked=judging.asked | shown)
        return cls(judging, format, options["offsets"])

    def write(
        self,
        files: Sequence[Inputs],
        output: FilePath | None,
        colour: bool = False,
        gate: Gate | None = None,
    ) -> _core.Summary:
        """Judges the files and writes one result, whole or not at all."""
        if len(files) > 1 and self.format in _FOR_ONE_FILE:
            raise OptionError(f"each file needs its own {self.format}; put {{name}} in --output")
        run = _Run(self, files, gate)
        if self.format == "parquet":
            named = run.corpus.opening().has_named_ids()
            with writing(output) as file:
                write_parquet(run.parts(lambda reports: reports.to_table(named)), file)
        else:
            write_blocks(run.blocks(colour), output, self.format in ("summary", "text"))
        return run.summary


class _Run:
    """One output being written. `corpus` is the file that is being read."""

    def __init__(self, writer: Writer, files: Sequence[Inputs], gate: Gate | None) -> None:
        self._writer, self._files, self._gate = writer, files, gate
        self._is_of_several = len(files) > 1
        self.summary, self._about = _core.Summary(), list[About]()
        self._open(files[0])

    def _open(self, inputs: Inputs) -> None:
        self._judging = self._writer.judging.copy()
        self.corpus = corpus = self._judging.open(inputs)
        untranslated = len(corpus.document.untranslated()) if corpus.document else 0
        self.summary.begin_file(corpus.judges_all, untranslated)
        if self._gate:
            self._gate.begin_file(self._judging, corpus)
        if self._writer.format == "html":
            self._about.append(about(corpus.name, corpus.document))

    def parts(self, render: Callable[[_core.Reports], Any]) -> Iterator[Any]:
        def rendered(reports: _core.Reports) -> tuple[_core.Reports, Any]:
            if self._is_of_several:
                reports.name_file(self.corpus.name)
            return reports, render(reports)

        for at, inputs in enumerate(self._files):
            if at:
                self._open(inputs)
            # A language that nobody has started on must not stop the gate for the others.
            document, to_type = self.corpus.document, self._to_type()
            is_new = document and not document.translated()
            is_gated = self._gate and self._gate.is_on and document and document.untranslated()
            if is_new and (self._is_of_several or is_gated or to_type):
                warn(f"{self.corpus.name}: it has no translated segment")
            else:
                for reports, part in self._judging.map(self.corpus, rendered):
                    self.summary.add(reports)
                    if self._gate:
                        self._gate.add(reports, self.corpus)
                    yield part
            if to_type:
                blank = Corpus(Inputs(to_type), self._judging.model, or_plain=True)
                yield from (part for _, part in self._judging.map(blank, rendered))

    def _to_type(self) -> list[dict[str, Any]]:
        """A review's page also has the segments with no translation, so that one can be typed."""
        document = self.corpus.document
        if not (document and self._writer.format == "html" and self._judging.reviews):
            return []
        return [document.record(it, self.corpus.system) for it in document.untranslated()]

    def blocks(self, colour: bool) -> Iterator[bytes]:
        format, reviews = self._writer.format, self._judging.reviews
        findings = chain.from_iterable(self.parts(_core.Reports.findings))
        match format:
            case "jsonl":
                in_utf16 = self._writer.offsets == "utf-16"
                yield from self.parts(lambda reports: reports.jsonl(in_utf16))
            case "tags":
                yield from self.parts(_core.Reports.tags)
            case "text":
                yield from self.parts(lambda reports: reports.text(colour))
            case "summary":
                yield from self.parts(lambda _: b"")
                yield self.summary.text(colour)
            case "html":
                segments = b"".join(self.parts(_core.Reports.page_data))
                yield page(segments, self.summary.engines(), self._about, reviews)
            case "xliff" | "xliff-notes" | "po":
                own = (it for it in findings if it.system == self.corpus.system)
                yield self._po(own) if format == "po" else self._xliff(own, format == "xliff")
            case "wmt":
                yield self._submission(findings)
            case _ if reviews:
                yield from self._queue(list(findings), format)
            case _:
                separator = "," if format == "csv" else "\t"
                rows = self.parts(lambda reports: reports.table(separator))
                yield from with_header(separator.join(_WORD_COLUMNS), rows)

    def _xliff(self, findings: Iterable[_core.Findings], with_marks: bool) -> bytes:
        from wce.io.formats.xliff.reader import Xliff
        from wce.io.formats.xliff.writer import annotated

        if not isinstance(self.corpus.document, Xliff):
            raise OptionError("only an XLIFF file can be written back as XLIFF; try .xlsx or .html")
        return annotated(self.corpus.document, findings, with_marks)

    def _po(self, findings: Iterable[_core.Findings]) -> bytes:
        from wce.io.formats.po.reader import Catalog
        from wce.io.formats.po.writer import annotated

        if not isinstance(self.corpus.document, Catalog):
            raise OptionError("only a PO file can be written back as PO; try .xlsx or .html")
        return annotated(self.corpus.document, findings)

    def _submission(self, findings: Iterable[_core.Findings]) -> bytes:
        table = self.corpus.document
        if not (isinstance(table, Table) and set(wmt.NAMES.values()) <= set(table.header)):
            raise OptionError(f"--format wmt needs a table with {', '.join(wmt.NAMES.values())}")
        rows = [(table.row(it.id, it.system), it) for it in findings]
        rows.sort(key=lambda pair: pair[0].line)
        return wmt.submission(table.header, ((row.cells, it) for row, it in rows))

    def _queue(self, findings: list[_core.Findings], format: str) -> Iterable[bytes]:
        if "sort" not in self._judging.asked:
            findings.sort(key=lambda it: (not it.issues, -it.risk))
        document = None if self._is_of_several else self.corpus.document
        queue = queue_of(findings, document, self.corpus.judges_all)
        if format == "xlsx":
            return [workbook(queue)]
        return delimited(without_hidden_parts(queue), format)
