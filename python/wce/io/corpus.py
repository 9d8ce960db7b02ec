"""Lists and the files beside them, as a stream of batches."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar, cast

from wce import _core
from wce.base.options import Owner, text_settings, thread_count
from wce.base.parallel import ordered_map
from wce.errors import InputError, OptionError, WceWarning, naming
from wce.io.chunks import file_chunks, item_chunks
from wce.io.documents import open_document
from wce.io.encoder import open_encoder
from wce.io.files import content_name, content_suffix, is_path, name_of
from wce.io.inputs import Inputs, Lists, Others
from wce.io.lines import (
    Lines,
    LineSource,
    count_mismatch,
    file_names,
    label_lines,
    parallel_blocks,
)

Result = TypeVar("Result")
_Job: TypeAlias = tuple[_core.Chunk, list[list[str]]]


def _engines(others: Others) -> list[tuple[object, LineSource]]:
    """Each with what it is named after."""
    if isinstance(others, Mapping):
        return [(_Named(name), lines) for name, lines in others.items()]
    return [
        (it, it) for it in ([others] if is_path(others) else cast(Sequence[LineSource], others))
    ]


def _distinct(engines: list[Any]) -> list[str]:
    """Files are named without their folder or ending, as far as that tells them apart."""
    for spell in (lambda it: content_name(it).stem, lambda it: Path(it).name, os.fspath):
        names = [
            spell(it) if is_path(it) else str(it[0]) if isinstance(it, _Named) else f"engine {k}"
            for k, it in enumerate(engines, 1)
        ]
        if len(set(names)) == len(names):
            break
    return names


class _Named(NamedTuple):
    name: object


class Corpus:
    """Can be read once. Without `lists`, the sentences are the lines of `translations`.

    References and tags are read only if it is `labelled`, which may give them opened. With `all`,
    each hypothesis is a sentence. With `or_plain` or other engines, a file in no format of lists is
    translations. An encoder sees only the top of each list, unless it is to see `whole_lists`.
    """

    def __init__(
        self,
        inputs: Inputs,
        owner: Owner | None = None,
        *,
        labelled: bool | list[Lines] = False,
        written: Literal["text", "json", "clean"] = "text",
        name: str = "lists",
        all: bool = False,
        or_plain: bool = False,
        whole_lists: bool = False,
    ) -> None:
        lists, translations, given = inputs.lists, inputs.translations, inputs._options()
        if lists is None and translations is None:
            raise OptionError("there is nothing to read; give lists, or --translations")
        if lists is not None and not is_path(lists) and not isinstance(lists, Iterable):
            raise InputError(f"expected a path or an iterable of lists, not {type(lists).__name__}")
        self.text = text_settings(given, owner)
        self.encoder, self._whole_lists = open_encoder(given, owner), whole_lists
        self.threads = thread_count(given.get("threads"))
        self._first_id: int = given.get("first_id", 0)
        others = _engines(inputs.others)
        self._settings = _core.Settings(given | self.text | {"or_plain": or_plain or bool(others)})
        self._is_file = lists is None or is_path(lists)
        named = {"translations": translations, "source": inputs.source}
        self._sides = [Lines(lines, role) for role, lines in named.items() if lines is not None]
        columns: Any = (
            [inputs.word_features] if is_path(inputs.word_features) else inputs.word_features
        )
        self._sides += [Lines(it, f"word_features {k}") for k, it in enumerate(columns, 1)]
        self._sides += (
            label_lines(inputs.references, inputs.tags) if labelled is True else labelled or []
        )
        systems = _distinct(
            [translations if translations is not None else lists, *(it for it, _ in others)]
        )
        self.document = open_document(lists, inputs)
        self.system = systems[0] = (self.document and self.document.system) or systems[0]
        systems[1:] = self._join([it for _, it in others], systems[1:], inputs)
        self.has_lists = lists is not None or bool(others)
        self._unread = self._jobs_without_lists() if lists is None else self._jobs(lists)
        self._peeked: list[_core.Batch] = []
        is_json = is_path(translations) and content_suffix(translations) in (".jsonl", ".json")
        self._how = {"written": "json" if is_json else written, "systems": systems, "all": all}
        if lists is None:
            self.name = self._sides[0].name
        else:
            self.name = name_of(lists) if is_path(lists) else name
        names = [side.name for side in self._sides] + [self.name] * (lists is not None)
        if names.count(name_of("-")) > 1:
            raise OptionError("only one input can be standard input")

    def _join(self, others: list[LineSource], names: list[str], inputs: Inputs) -> list[str]:
        """Two documents are matched by id. The rest go by line, and their names are returned."""
        by_line = []
        for at, lines in enumerate(others):
            other = open_document(lines, replace(inputs, with_columns=None))
            if other and self.document:
                self.document.add_engine(names[at], other)
                continue
            by_line.append(names[at])
            texts = [it.target or "" for it in other.segments] if other else lines
            self._sides.append(Lines(texts, f"others {len(by_line)}"))
            self._sides[-1].name = other.name if other else self._sides[-1].name
        return by_line

    def naming(self) -> AbstractContextManager[None]:
        """For work on this corpus's batches outside `map`."""
        return naming(file_names(self._sides) | {None: self.name})

    def opening(self, brief: bool = False) -> _core.Opening:
        """What the first sentences have, however they are cut. `map` still gives them."""
        opening = _core.Opening(brief)
        is_whole = any(map(opening.add, self._peeked))
        with self.naming():
            while not is_whole and (job := next(filter(None, self._unread), None)):
                self._peeked.append(self._scan(job))
                is_whole = opening.add(self._peeked[-1])
        return opening

    def _scan(self, job: _Job) -> _core.Batch:
        chunk, blocks = job
        by_role = {side.role: block for side, block in zip(self._sides, blocks, strict=True)}
        numbered = {
            kind: [block for role, block in by_role.items() if role.startswith(kind)]
            for kind in ("references", "word_features", "others")
        }
        return chunk.scan({**by_role, **numbered, **self._how})

    def _encoded(self, job: _Job | _core.Batch) -> _core.Batch:
        """On the calling thread, since the encoder has threads of its own."""
        assert self.encoder
        batch = self._scan(job) if isinstance(job, tuple) else job
        return self.encoder.attach(batch, self.threads, self._whole_lists)

    def map(self, work: Callable[[_core.Batch], Result]) -> Iterator[Result]:
        """Applies `work` to each batch, on several threads, and gives the results in order."""

        def scan_and_work(job: _Job | _core.Batch) -> tuple[Result, list[tuple[str, int, int]]]:
            batch = self._scan(job) if isinstance(job, tuple) else job
            return work(batch), batch.notes()

        jobs: Iterator[_Job | _core.Batch | None] = chain(self._peeked, self._unread)
        if self.encoder:
            jobs = (None if job is None else self._encoded(job) for job in jobs)
        empty, first_lines, counts = True, dict[str, int](), Counter[str]()
        with self.naming():
            for result, notes in ordered_map(scan_and_work, jobs, self.threads):
                empty = False
                for message, line, count in notes:
                    first_lines.setdefault(message, line)
                    counts[message] += count
                yield result
        if empty and self._is_file:
            raise InputError("it is empty", self.name)
        for message, line in first_lines.items():
            more = f" and {counts[message] - 1} more" * (counts[message] > 1)
            warnings.warn(f"{self.name}, line {line}{more}: {message}", WceWarning, stacklevel=2)

    def batches(self) -> Iterator[_core.Batch]:
        return self.map(lambda batch: batch)

    def _jobs_without_lists(self) -> Iterator[_Job]:
        collector = _core.Collector(self._settings)
        for blocks in parallel_blocks(self._sides):
            yield collector.cut(len(blocks[0])), blocks

    def _jobs(self, lists: Lists) -> Iterator[_Job | None]:
        if self.document:
            chunks = item_chunks(self.document.records(self.system), self._settings)
        elif isinstance(lists, Iterable) and not is_path(lists):
            chunks = item_chunks(enumerate(lists, 1), self._settings)
        else:
            chunks = file_chunks(lists, self._settings, bool(self._how["all"]))
        count, first_id = 0, None
        for chunk in chunks:
            if chunk is None:
                yield None
                continue
            if chunk.is_blank:
                chunk.shorten(max([count, *(it.look_ahead() for it in self._sides)]) - count)
                if not chunk.size:
                    continue
            first_id = chunk.first_id if first_id is None else first_id
            count += chunk.size
            blocks = [side.take(chunk.size) for side in self._sides]
            if any(len(block) < chunk.size for block in blocks):
                # A fault in the lists says more than a count that it has spoilt.
                chunk.scan({})
                count += sum(chunk.size for chunk in chunks if chunk is not None)
                break
            yield chunk, blocks
        for side in self._sides:
            if side.total() != count:
                late = first_id is not None and first_id > self._first_id
                hint = (
                    f", counted from id {self._first_id}; try --first-id {first_id}" if late else ""
                )
                raise count_mismatch(side, count, self.name, hint)
