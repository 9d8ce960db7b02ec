"""A translator's file as segments, and several engines' files as one."""

import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from wce.errors import InputError, WceWarning


@dataclass(slots=True)
class Segment:
    id: int | str
    line: int
    source: str | None
    # None where it has not been translated.
    target: str | None
    # Each with its engine's name.
    others: list[tuple[str, str]] = field(default_factory=list)
    group: str | None = None
    # A table's whole row.
    cells: Sequence[Any] = ()
    # Where the target lies, in a file that can be written back.
    place: Any = None


def same_words(first: str, second: str) -> bool:
    """Tools change the spaces, the inline codes and how accents are composed."""
    return first == second or _words(first) == _words(second)


def _words(text: str) -> str:
    return re.sub(r"</?\d+/?>|\s+", "", unicodedata.normalize("NFC", text))


@dataclass
class Document:
    name: str
    segments: list[Segment]
    # Whether the ids are the file's own, and not places in it.
    has_ids: bool = True
    # The engine that made the targets, where the file says.
    system: str | None = None

    def __post_init__(self) -> None:
        """Files in the wild repeat ids, whatever their standard says."""
        seen = Counter[int | str]()
        for segment in self.segments:
            given = segment.id
            while segment.id in seen:
                seen[given] += 1
                segment.id = f"{given}#{seen[given]}"
            seen[segment.id] = 1

    def translated(self) -> list[Segment]:
        return [it for it in self.segments if it.target is not None]

    def add_engine(self, system: str, other: "Document") -> None:
        for own, theirs in zip(self.segments, self._in_step(other), strict=True):
            if own.source and theirs.source and not same_words(own.source, theirs.source):
                cause = f"unit {theirs.id} has another source than unit {own.id} of {self.name}"
                raise InputError(cause, other.name, theirs.line)
            own.source = own.source or theirs.source
            own.others += [(system, theirs.target or "")]
            own.others += [it for it in theirs.others if it not in own.others]

    def _in_step(self, other: "Document") -> list[Segment]:
        if not (self.has_ids and other.has_ids):
            if len(other.segments) != len(self.segments):
                counts = f"{len(other.segments)} segments, but {self.name} has {len(self.segments)}"
                raise InputError(f"it has {counts}, and there are no ids to match", other.name)
            return other.segments
        by_id = {it.id: it for it in other.segments}
        for own in self.translated():
            if own.id not in by_id:
                raise InputError(f"it lacks unit {own.id}, which {self.name} has", other.name)
        found = [by_id.pop(it.id, it) for it in self.segments]
        for extra in by_id.values():
            if extra.target is not None:
                cause = f"it has unit {extra.id}, which {self.name} lacks"
                raise InputError(cause, other.name, extra.line)
        return found

    def records(self, system: str) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each with its line."""
        untranslated = [it for it in self.segments if it.target is None]
        if len(untranslated) == len(self.segments):
            raise InputError("it has no translated segment", self.name)
        if untranslated:
            more = f" and {len(untranslated) - 1} more" * (len(untranslated) > 1)
            message = f"{self.name}, line {untranslated[0].line}{more}: there is no target to judge"
            warnings.warn(message, WceWarning, stacklevel=2)
        for it in self.translated():
            outputs, names = [], Counter[str]()
            for name, text in [(system, it.target), *it.others]:
                names[name] += 1
                distinct = name if names[name] == 1 else f"{name} {names[name]}"
                outputs.append({"text": text, "system": distinct})
            record = {"id": it.id, "source": it.source, "group": it.group, "ranked": True}
            yield it.line, record | {"hypotheses": outputs}
