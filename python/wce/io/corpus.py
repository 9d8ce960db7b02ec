"""Lists and the files beside them, as a stream of batches."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from operator import length_hint
from typing import NamedTuple, TypeAlias, TypeVar, cast

from wce import _core
from wce.base.parallel import ordered_map, thread_count
from wce.errors import InputError, OptionError, naming
from wce.io.arrow import is_table, slices_of
from wce.io.chunks import (
    FEW_HELD,
    FEW_POOLS,
    FEW_SENTENCES,
    ReaderWarnings,
    file_chunks,
    item_chunks,
)
from wce.io.encoder import open_encoder
from wce.io.faults import Faults
from wce.io.files import (
    FORMAT_ENDINGS,
    JSON_ENDINGS,
    FilePath,
    content_suffix,
    is_path,
    name_of,
    names_a_file,
    refuse_frame,
)
from wce.io.formats import open_document
from wce.io.formats.tables.reader import Table
from wce.io.formats.tables.rows import StreamedRows, TableRows
from wce.io.formats.tables.streamed import StreamedTable
from wce.io.grouping import GroupedRows
from wce.io.inputs import Inputs
from wce.io.layout import names_columns, refuse_metadata_columns, table_layout
from wce.io.lines import Block, Lines, file_names, label_lines, parallel_blocks
from wce.io.pairing import RequestOrder, warn_of_mismatches
from wce.io.parquet import is_parquet, row_count
from wce.io.settings import Owner, core_settings, text_settings
from wce.io.sides import Sides, Written, engines_in, system_names
from wce.io.tokens import TokenLists

Result = TypeVar("Result")
# Lists, and the lines that go with them by their file's role.
_Job: TypeAlias = tuple[_core.Chunk, dict[str, Block]]
_Rows: TypeAlias = _core.Frame | _core.TableSlice


def _ending(given: object) -> str:
    return content_suffix(given) if is_path(given) else ""


def _with_rows(frames: Iterator[_Rows]) -> Iterator[_Rows]:
    """Gives those that have rows. If none has, it gives one that shows the columns."""
    empty, has_rows = list[_Rows](), False
    for rows in frames:
        if len(rows):
            has_rows = True
            yield rows
        elif not empty:
            empty.append(rows)
    if not has_rows:
        yield from empty


class CorpusContext(NamedTuple):
    """What holds for all of a corpus. Without a `profile`, its first segments give one."""

    profile: _core.CorpusProfile | None = None
    memory: _core.Memory | None = None


class _Remarks(NamedTuple):
    """What a batch adds to the warnings about its corpus. The batch itself is too large to keep
    while its result waits for its turn."""

    size: int
    warnings: list[tuple[str, int, int]]
    faults: list[tuple[InputError, bool]]
    requests: list[tuple[str, int]]
    sketches: _core.Sketches | None


class Corpus:
    """Can be read once. Without `lists`, the sentences are the lines of `translations`.

    References and tags are read only if it is `labelled`, which may give them opened. With `all`,
    each hypothesis is a sentence. With `or_plain` or other engines, a file in no format of lists is
    translations. An encoder sees only the top of each list, unless the caller `reranks`.
    One that `screens` runs the checks with no model. One that `holds_all` its results may read more
    at a time.

    A job that `rejects` rows goes on past one that cannot be read. Its batches keep their rows'
    bytes, and if it `keeps_rows`, `rows` gets each one's part of an Arrow table. Unless it
    `needs_words`, a pair with no other output is not split into any.

    A job that `is_metric` may split raw text in its own way. It reads a table's columns of
    `scores`, if each hypothesis has a row.
    """

    def __init__(
        self,
        inputs: Inputs,
        owner: Owner | None = None,
        *,
        labelled: bool | list[Lines] = False,
        written: Written = "text",
        name: str = "lists",
        all: bool = False,
        or_plain: bool = False,
        reranks: bool = False,
        keeps_rows: bool = False,
        screens: bool = False,
        rejects: bool = False,
        needs_words: bool = True,
        is_metric: bool = False,
        holds_all: bool = False,
        scores: Sequence[str] = (),
        context: CorpusContext | None = None,
    ) -> None:
        lists, translations, given = inputs.lists, inputs.translations, inputs._options()
        if lists is None and translations is None:
            raise OptionError("there is nothing to read; give lists, or --translations")
        if not (
            lists is None or is_path(lists) or is_table(lists) or isinstance(lists, TokenLists)
        ):
            if not isinstance(lists, Iterable):
                raise InputError(f"expected a path, a table or lists, not {type(lists).__name__}")
            refuse_frame(lists, None)
        self.text, self.inputs = text_settings(given, owner), inputs
        self._profile, self.memory = context or CorpusContext()
        self.encoder, self._whole_lists = open_encoder(given, owner), reranks
        self.threads = thread_count(given.get("threads"))
        self._holds_all = holds_all
        self._first_id: int = given.get("first_id", 0)
        # A pipe is not kept waiting for an opening where the languages have been given.
        is_pipe = is_path(lists) and not names_a_file(lists)
        is_told = is_pipe and inputs.source_language and inputs.target_language
        self._has_pools = (all or screens or getattr(owner, "_raters", None)) and not is_told
        others = engines_in(inputs.others)
        or_plain = (or_plain or bool(others)) and _ending(lists) not in JSON_ENDINGS
        self._settings = core_settings(
            given,
            owner,
            or_plain=or_plain,
            keeps_fields=reranks,
            keeps_lines=keeps_rows,
            rejects=rejects,
            needs_no_words=not (needs_words or self.encoder or others or translations is not None),
            is_metric=is_metric,
        )
        is_grouped = inputs.list_column is not None
        if is_grouped and (lists is None or isinstance(lists, TokenLists)):
            raise OptionError("--list-column needs a table")
        self.grouped = GroupedRows(inputs, self._settings) if is_grouped else None
        # Rows that are grouped come as Arrow's frames too, whatever their file is.
        self.is_arrow, self._rejects, self._scores = is_table(lists) or is_grouped, rejects, scores
        is_json = _ending(lists) in JSON_ENDINGS or inputs.input_format == "jsonl"
        self.is_json = is_json and not is_grouped
        self.rows, self._keeps_rows = deque[_core.Frame](), keeps_rows
        self._is_file = lists is None or is_path(lists)
        labels = label_lines(inputs.references, inputs.tags) if labelled is True else labelled
        self._sides = Sides(inputs, labels or [], rejects)
        # The columns that are named may be those of another engine's table.
        insists = names_columns(inputs) and FORMAT_ENDINGS.isdisjoint(map(_ending, others))
        systems = system_names(lists if translations is None else translations, inputs.others)
        is_other_format = self.is_arrow or _ending(lists) in FORMAT_ENDINGS - {".csv", ".tsv"}
        may_stream = rejects and not is_other_format
        self._streamed = StreamedTable.open(inputs, systems[0]) if may_stream else None
        is_document = not (self.is_arrow or self._streamed)
        self.document = open_document(lists, inputs, insists) if is_document else None
        if isinstance(self.document, Table):
            # A row with no translation has to be kept or rejected like any other.
            for segment in self.document.segments if keeps_rows else ():
                segment.target = segment.target or ""
        elif not (self.is_arrow or self.is_json or self._streamed):
            refuse_metadata_columns(inputs)
        # Where each output has its own row, to judge only the first would pass the rest unread.
        is_long = isinstance(self.document, Table) and self.document.is_long
        self.judges_all = all or (is_long and not reranks)
        self.system = (self.document and self.document.system) or systems[0]
        self._sides.add_engines(inputs, systems[1:], self.document)
        if self.document:
            self._sides.refuse_ambiguous_lines(self.document)
        self.has_lists = lists is not None or bool(others)
        self._unread = self._jobs_without_lists() if lists is None else self._jobs(inputs)
        self._peeked, self._is_begun = deque[_core.Batch](), False
        # How many sentences a file of lines is likely to have, by what has been read of it.
        self.foreseen_sentences = 0
        self._written: Written = "json" if _ending(translations) in JSON_ENDINGS else written
        if lists is None:
            self.name = self._sides.files[0].name
        else:
            self.name = name_of(lists) if is_path(lists) else name
        self._judged_file = self.name if translations is None else self._sides.files[0].name
        names = [side.name for side in self._sides.files] + [self.name] * (lists is not None)
        if names.count(name_of("-")) > 1:
            raise OptionError("only one input can be standard input")

    def _file_names(self) -> dict[str | None, str]:
        """The name of the file for each role that an error may name."""
        return file_names(self._sides.files) | {None: self.name}

    def naming(self) -> AbstractContextManager[None]:
        """For work on this corpus's batches outside `map`."""
        return naming(self._file_names())

    def peek(self, add: Callable[[_core.Batch], bool]) -> bool:
        """Shows `add` the first batches until it has seen enough, and says whether it has.

        `map` still gives those batches, so it must not have begun.
        """
        if self._is_begun:
            raise RuntimeError("the first batches of this corpus have been given out")
        is_whole = any(map(add, self._peeked))
        with self.naming():
            while not is_whole and (job := next(filter(None, self._unread), None)):
                self._peeked.append(self._scan(job))
                is_whole = add(self._peeked[-1])
        return is_whole

    def opening(self, brief: bool = False) -> _core.Opening:
        """Tells what inputs the first sentences have, however they are cut."""
        self.peek((opening := _core.Opening(brief)).add)
        return opening

    @cached_property
    def profile(self) -> _core.CorpusProfile:
        """The languages and the usual length of a translation, by the memory or the opening."""
        if self._profile is None:
            self.peek((survey := _core.Survey()).add)
            self._profile = survey.profile()
        return self._profile.by_memory(self.memory) if self.memory else self._profile

    def stated_sentences(self) -> int:
        """How many the lists say that they have, without being read. It is 0 if they cannot say."""
        lists = self.inputs.lists
        if self.document:
            return len(self.document.segments)
        if is_parquet(lists):
            return row_count(cast(FilePath, lists))
        return 0 if is_path(lists) else length_hint(lists)

    def _foresee(self, sentences: int) -> None:
        self.foreseen_sentences = sentences

    def table_rows(self) -> TableRows | None:
        """Gives the way to each batch's rows, if the lists are CSV, TSV or XLSX."""
        if self._streamed:
            # Its header is read with its first rows.
            self.opening(brief=True)
            return StreamedRows(self._streamed)
        is_spreadsheet = isinstance(self.document, Table)
        return TableRows(cast(Table, self.document), self.inputs.lists) if is_spreadsheet else None

    def _scan(self, job: _Job) -> _core.Batch:
        chunk, blocks = job
        if not blocks and not self.judges_all:
            return chunk.scan(None)
        return chunk.scan(self._sides.for_core(blocks, self._written, self.system, self.judges_all))

    def _encoded(self, job: _Job | _core.Batch) -> _core.Batch:
        """On the calling thread, since the encoder has threads of its own."""
        assert self.encoder
        batch = self._scan(job) if isinstance(job, tuple) else job
        return self.encoder.attach(batch, self.threads, self._whole_lists)

    def _reads_only_text_files(self) -> bool:
        """Whether making a job runs nothing but our own line readers, and never waits."""
        if self.encoder or self.document or self.is_arrow or self._streamed:
            return False
        return names_a_file(self.inputs.lists) and all(it.is_file for it in self._sides.files)

    def _reads_slowly(self) -> bool:
        """Whether making a job may decode a table, or copy lists out of Python's objects."""
        is_quick = self._is_file or isinstance(self.inputs.lists, TokenLists)
        return self.is_arrow or bool(self.document) or not is_quick

    def map(self, work: Callable[[_core.Batch], Result]) -> Iterator[Result]:
        """Applies `work` to each batch, on several threads, and gives the results in order."""
        return self.numbered_map(lambda _, batch: work(batch))

    def numbered_map(self, work: Callable[[int, _core.Batch], Result]) -> Iterator[Result]:
        """As `map`, where `work` also gets each batch's number, from 0."""
        profile, memory = self.profile if self._has_pools else None, self.memory
        is_paired = bool(self._sides.files or self.document or self._streamed)

        def scan_and_work(numbered: tuple[int, _Job | _core.Batch]) -> tuple[Result, _Remarks]:
            number, job = numbered
            batch = self._scan(job) if isinstance(job, tuple) else job
            if profile:
                profile.inform(batch)
            if memory:
                memory.inform(batch)
            return work(number, batch), _Remarks(
                len(batch),
                batch.warnings(),
                batch.faults() if self._rejects else [],
                batch.requests() if is_paired and self._sides.by_line() else [],
                _core.Sketches(batch) if is_paired else None,
            )

        self._is_begun = True
        # Each is let go as it is given, since an opening may be large.
        peeked = (self._peeked.popleft() for _ in range(len(self._peeked)))
        jobs: Iterator[_Job | _core.Batch | None] = itertools.chain(peeked, self._unread)
        if self.encoder:
            jobs = (None if job is None else self._encoded(job) for job in jobs)
        numbers = itertools.count()
        items = (None if job is None else (next(numbers), job) for job in jobs)
        warnings, order, monitor = (
            ReaderWarnings(self.name),
            RequestOrder(self.name),
            _core.PairingMonitor(),
        )
        faults, is_empty = Faults(self._file_names()), True
        any_thread_reads = self._reads_only_text_files()
        with self.naming():
            for result, remarks in ordered_map(
                scan_and_work, items, self.threads, any_thread_reads, self._reads_slowly()
            ):
                is_empty &= not remarks.size and self.is_arrow
                warnings.add(remarks.warnings)
                faults.add(remarks.faults, remarks.size)
                order.add(remarks.requests)
                if remarks.sketches:
                    monitor.add(remarks.sketches)
                yield result
        # A step of a pipeline may well leave no rows for the next.
        if is_empty and self._is_file and not self._rejects:
            raise InputError("it is empty", self.name)
        faults.settle()
        faults.warn()
        warnings.warn()
        files = self._sides.partner_files()
        if self._judged_file != self.name:
            files["lists"] = self.name
        warn_of_mismatches(monitor, self._judged_file, files)

    def batches(self) -> Iterator[_core.Batch]:
        return self.map(lambda batch: batch)

    def _jobs_without_lists(self) -> Iterator[_Job]:
        collector = _core.Collector(self._settings)
        plain, count = self._sides.plain(), 0
        for lines in parallel_blocks(plain):
            chunk, count = collector.cut(len(lines[0])), count + len(lines[0])
            blocks: dict[str, Block] = {it.role: own for it, own in zip(plain, lines, strict=True)}
            self._sides.add_matched(blocks, chunk, self.name, False)
            if all(len(block) == chunk.size for block in blocks.values()):
                yield chunk, blocks
        if len(plain) < len(self._sides.files):
            self._sides.check_ended(count, self.name)

    def _table_chunks(self, inputs: Inputs) -> Iterator[_core.Chunk]:
        layout, keeps = table_layout(inputs, self.system, self._scores), self._keeps_rows
        count = 0
        if self.grouped:
            frames: Iterator[_Rows] = self.grouped.frames(keeps)
        else:
            frames = slices_of(inputs.lists, keeps, holds_all=self._holds_all)
        for rows in _with_rows(frames):
            if keeps:
                self.rows.append(rows if isinstance(rows, _core.Frame) else rows.checked())
            chunk = rows._chunk(self._settings, layout, count)
            count += chunk.size
            yield chunk

    def _chunks(self, inputs: Inputs) -> Iterator[_core.Chunk | None]:
        lists = inputs.lists
        if self.document:
            return item_chunks(self.document.records(self.system), self._settings)
        if isinstance(lists, TokenLists):
            return lists._chunks(self._settings, self._holds_all)
        if self.is_arrow:
            return self._table_chunks(inputs)
        if self._streamed:
            return self._streamed.chunks(self._settings)
        if is_path(lists):
            few = FEW_POOLS if self._has_pools else FEW_HELD if self._holds_all else FEW_SENTENCES
            few = 0 if self.judges_all else few
            is_named = self.is_json and names_columns(inputs)
            prepare = self._name_fields if is_named else None
            return file_chunks(lists, self._settings, few, prepare, self._holds_all, self._foresee)
        return item_chunks(enumerate(lists, 1), self._settings, self._holds_all)

    def _name_fields(self, stream: _core.Stream) -> bool:
        stream.read_as_json(table_layout(self.inputs, self.system))
        return True

    def _jobs(self, inputs: Inputs) -> Iterator[_Job | None]:
        chunks = self._chunks(inputs)
        count, first_id = 0, None
        for chunk in chunks:
            if chunk is None:
                yield None
                continue
            # A job that chooses from each list owes a line for a last list that is all blank.
            is_owed = self._whole_lists and (inputs.list_size or 1) > 1 and not self._sides.files
            if chunk.is_blank and not is_owed:
                chunk.shorten(max([count, *(it.look_ahead() for it in self._sides.files)]) - count)
                if not chunk.size:
                    continue
            first_id = chunk.first_id if first_id is None else first_id
            count += chunk.size
            if not self._sides.files:
                yield chunk, {}
                continue
            blocks = {side.role: side.take_block(chunk.size) for side in self._sides.plain()}
            self._sides.add_matched(blocks, chunk, self.name, isinstance(self.document, Table))
            if any(len(block) < chunk.size for block in blocks.values()):
                # A fault in the lists says more than a count that it has spoilt.
                if len(faults := chunk.scan(None).faults()) == chunk.size:
                    raise faults[0][0]
                count += sum(chunk.size for chunk in chunks if chunk is not None)
                break
            yield chunk, blocks
        hint = ""
        if first_id is not None and first_id > self._first_id:
            hint = f", counted from id {self._first_id}; try --first-id {first_id}"
        if self.document and self.document.untranslated():
            hint = "; give no line for a segment that has no translation"
        self._sides.check_ended(count, self.name, hint)
