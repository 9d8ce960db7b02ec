"""Text with a line for each sentence: sources, translations, references and tags."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, TypeAlias

from wce import _core
from wce.errors import InputError, OptionError, warn
from wce.io.chunks import line_blocks, read_raw_lines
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

LineSource: TypeAlias = FilePath | Iterable[str]
References: TypeAlias = LineSource | Sequence[os.PathLike[str]] | Sequence[Iterable[str]]
Others: TypeAlias = FilePath | Sequence[LineSource] | Mapping[str, LineSource]
# A file for each column, or for each column an item for each sentence.
WordFeatures: TypeAlias = FilePath | Sequence[FilePath | Iterable[str | Iterable[float]]]
# Some lines of one file or iterable.
Block: TypeAlias = _core.Texts | list[Any]

BLOCK_LINES = 2048
_SENTENCE_ROLES = ("source", "translations", "references", "target")


def _bare(line: str) -> str:
    return line.removeprefix("\ufeff").rstrip("\r\n")


class _FileLines:
    """A file's lines, which stay in the core unless something iterates over them."""

    def __init__(self, blocks: Iterator[_core.Texts]) -> None:
        self._blocks, self._held = blocks, _core.Texts()

    def take(self, count: int) -> _core.Texts:
        while len(self._held) < count and (block := next(self._blocks, None)) is not None:
            self._held.extend(block)
        return self._held.take(count)

    def __iter__(self) -> Iterator[str]:
        """Takes all that are left, so the iterator must be used up."""
        return chain(self.take(len(self._held)), chain.from_iterable(self._blocks))


class Lines:
    """One file or iterable, read once, that knows its name and counts what was taken."""

    def __init__(
        self, source: LineSource, role: str, is_raw: bool = False, is_plain: bool = False
    ) -> None:
        """The lines of a file that `is_raw` are bytes, with their ends, for the core to check.

        A file that the user has said `is_plain` is not looked at for signs of another format.
        """
        self.role, self._is_raw, self._is_plain = (
            role,
            is_raw and is_path(source) and content_suffix(source) not in JSON_ENDINGS,
            is_plain,
        )
        self.blank: str | bytes = b"\n" if self._is_raw else ""
        self.name = name_of(source) if is_path(source) else role
        self.taken, self.is_file = 0, names_a_file(source)
        if isinstance(source, list) and source and all(map(names_a_file, source)):
            message = (
                f"{role}: strings in a list are sentences; give the file {source[0]} by itself"
            )
            warn(message)
        self._lines = self._read(source) if is_path(source) else self._checked(source)

    def _read(self, path: FilePath) -> Iterable[Any]:
        ending = content_suffix(path)
        is_json = self.role == "translations" and ending in JSON_ENDINGS
        are_sentences = self.role.startswith(_SENTENCE_ROLES) and not is_json
        # One column is plain lines under any name, and the opening shows if there are more.
        if are_sentences and ending in FORMAT_ENDINGS - {".tsv"}:
            raise InputError(f"it must have a sentence a line, and not be {ending}", self.name)
        is_guarded = are_sentences and not self._is_plain
        if self._is_raw:
            return read_raw_lines(path, is_guarded)
        return _FileLines(line_blocks(path, is_guarded))

    def _checked(self, items: Any) -> Iterator[str]:
        if not isinstance(items, Iterable):
            raise InputError("expected a path, or a string for each sentence", self.name)
        refuse_frame(items, self.name)
        for number, item in enumerate(items, 1):
            of_words = self.role.startswith(("tags", "word_features"))
            if of_words and isinstance(item, Iterable) and not isinstance(item, str):
                item = " ".join(map(str, item))
            item = "" if item is None and self.role.startswith("references") else item
            if not isinstance(item, str):
                raise InputError(f"expected a string, not {type(item).__name__}", self.name, number)
            try:
                item.encode()
            except UnicodeEncodeError as error:
                raise InputError(str(error), self.name, number) from None
            yield _bare(item)

    def take_block(self, count: int) -> Block:
        """The next lines, or all that are left. Those of a file stay packed, for the core."""
        unread = self._lines
        lines = unread.take(count) if isinstance(unread, _FileLines) else [*islice(unread, count)]
        self.taken += len(lines)
        return lines

    def take(self, count: int) -> list[str]:
        """As `take_block`, with a string for each line."""
        return list(self.take_block(count))

    def look_ahead(self) -> int:
        """The number of lines up to the last with any text. They can still be taken."""
        rest = list(self._lines)
        self._lines = iter(rest)
        return self._last_with_text(rest)

    def total(self) -> int:
        """Reads on to the end. Blank lines at the end count only if they were taken."""
        self.taken = self._last_with_text(self._lines)
        return self.taken

    def _last_with_text(self, rest: Iterable[str]) -> int:
        numbers = (number for number, line in enumerate(rest, self.taken + 1) if line.strip())
        return max(numbers, default=self.taken)


def label_lines(references: References | None, tags: LineSource | None = None) -> list[Lines]:
    """The tags, or one `Lines` for each set of references."""
    sets: list[Any] = [] if references is None else [references]
    if isinstance(references, Sequence) and not is_path(references):
        is_one_set = references and all(isinstance(item, str | None) for item in references)
        sets = sets if is_one_set else list(references)
    if tags is not None:
        if sets:
            raise OptionError("give --references or --tags, not both")
        return [Lines(tags, "tags")]
    return [Lines(lines, f"references {number}") for number, lines in enumerate(sets, 1)]


def file_names(files: Iterable[Lines]) -> dict[str | None, str]:
    """What `errors.naming` takes."""
    return {file.role: file.name for file in files}


def count_mismatch(file: Lines, expected: int, other: str, hint: str = "") -> InputError:
    if file.role.startswith("references") and file.name == file.role:
        hint += "; give one list of lines for each reference file, not one for each sentence"
    total = file.total()
    lines = "1 line" if total == 1 else f"{total} lines"
    return InputError(f"it has {lines}, but {other} has {expected} sentences{hint}", file.name)


def parallel_blocks(files: Sequence[Lines]) -> Iterator[list[list[Any]]]:
    """The same lines of each file, a block at a time, up to the last line that has any text."""
    blank = 0
    while any(blocks := [file.take(BLOCK_LINES) for file in files]):
        rows = used = max(map(len, blocks))
        while used and not any(line.strip() for it in blocks for line in it[used - 1 : used]):
            used -= 1
        short = [file for file, block in zip(files, blocks, strict=True) if len(block) < used]
        if short:
            odd = short[0] if short[0] is not files[0] else max(files, key=Lines.total)
            raise count_mismatch(odd, files[0].total(), files[0].name)
        if used:
            yield [[it.blank] * blank + own[:used] for it, own in zip(files, blocks, strict=True)]
        blank = rows - used + (0 if used else blank)
