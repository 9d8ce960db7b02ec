"""A translator's file as segments."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wce._core import Findings
from wce.errors import InputError, warn_of_lines

# An inline code as it is shown.
INLINE_CODE = r"</?\d+/?>"
_KEY = re.compile(r"[A-Za-z][\w-]*([._][\w-]+)+")


class Output(NamedTuple):
    """One engine's translation. `native` is its text with the file's own tags, if it has any."""

    system: str
    text: str
    native: str | None = None
    ratings: list[dict[str, Any]] | None = None


@dataclass(slots=True)
class Segment:
    id: int | str
    line: int
    source: str | None
    # None where it has not been translated.
    target: str | None
    others: list[Output] = field(default_factory=list)
    group: str | None = None
    # With the file's own tags, where those above have placeholders for them.
    native_source: str | None = None
    native_target: str | None = None
    # As the file declares them.
    source_language: str | None = None
    target_language: str | None = None
    # Where it lies in its file, for the writer of that format.
    place: Any = None
    # What else the file says, by the fields of the core's `Declared`.
    declared: dict[str, Any] = field(default_factory=dict)
    # The target's engine and ratings, where each segment has its own.
    system: str | None = None
    ratings: list[dict[str, Any]] | None = None
    # What the file tells its translator.
    notes: list[str] = field(default_factory=list)


class Edit(NamedTuple):
    """A segment, and the text that a person wants as its target."""

    segment: Segment
    text: str


def note_lines(result: Findings) -> list[str]:
    """What a translator is told of a segment. With no finding, it is nothing."""
    lines = [*result.issues, *([f"Doubtful: {result.doubtful}"] if result.doubtful else [])]
    lines += result.suggestions
    return [f"Risk of a major error: {result.risk:.0%}", *lines] if lines else []


def bare_text(text: str) -> str:
    """What is left to compare, since tools change spaces, inline codes, subwords and accents."""
    return re.sub(rf"{INLINE_CODE}|@@|▁|\s+", "", unicodedata.normalize("NFC", text))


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

    def fitted(self, text: str, source: str | None) -> str:
        """A person's text, as this format can hold it for the target of that source."""
        return text

    def targets(self) -> list[Segment]:
        """A segment for each translation that the file itself is to deliver."""
        return self.translated()

    def untranslated(self) -> list[Segment]:
        """The segments that have a source and no target. A table's row of totals has neither."""
        return [it for it in self.segments if it.target is None and (it.source or "").strip()]

    def _keys(self) -> set[int | str]:
        """The segments whose source is a name such as `cart.empty`: its own id, or as most are."""
        alike = [
            it
            for it in self.translated()
            if it.source != it.target and _KEY.fullmatch(it.source or "")
        ]
        is_usual = len(alike) > max(1, len(self.segments) / 2)
        return {it.id for it in alike if is_usual or self.is_named_by_source(it)}

    def is_named_by_source(self, segment: Segment) -> bool:
        return str(segment.id).endswith(segment.source or "")

    def records(self, system: str) -> Iterator[tuple[int, dict[str, Any]]]:
        """Gives each translated segment's line, and its fields as JSON Lines would have them."""
        left_out = [it for it in self.segments if it.target is None]
        if len(left_out) == len(self.segments):
            raise InputError("it has no translated segment", self.name)
        if left_out:
            warn_of_lines(self.name, left_out[0].line, len(left_out), "there is no target to judge")
        if keys := self._keys():
            first = next(it for it in self.segments if it.id in keys)
            warn_of_lines(
                self.name, first.line, len(keys), "the source is only a key, so it is not compared"
            )
        for segment in self.translated():
            own = Output(
                segment.system or system,
                segment.target or "",
                segment.native_target,
                segment.ratings,
            )
            outputs, names = list[dict[str, Any]](), Counter[str]()
            for name, text, native, ratings in [own, *segment.others]:
                names[name] += 1
                distinct = name if names[name] == 1 else f"{name} {names[name]}"
                outputs.append({"text": text, "system": distinct, "wce:native": native})
                outputs[-1] |= {"ratings": ratings} if ratings else {}
            record: dict[str, Any] = {
                "id": segment.id,
                "source": None if segment.id in keys else segment.source,
                "group": segment.group,
            }
            languages = {
                "source_language": segment.source_language,
                "target_language": segment.target_language,
            }
            record |= {"wce:declared": segment.declared | languages}
            record |= {"ranked": True, "wce:verbatim": True}
            record |= {"wce:native_source": segment.native_source}
            yield segment.line, record | {"hypotheses": outputs}
