"""A translator's file as segments."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

from wce._core import Findings
from wce.errors import InputError, warn_of_lines

# An inline code as it is shown.
INLINE_CODE = r"</?\d+/?>"
# As in `cart.empty`, `cart##empty` and `cartEmpty`.
_KEY = re.compile(r"[A-Za-z][\w-]*(?:(?:\.|##)[\w-]+)*")
_KEY_PARTS = re.compile(r"\w(?:\.|##|_)\w|[a-z][A-Z]")
_WORD = re.compile(r"[^\W\d_]{2,}")


class Output(NamedTuple):
    """One engine's translation. `native` is its text with the file's own tags, if it has any."""

    system: str
    text: str
    native: str | None = None
    ratings: list[dict[str, Any]] | None = None


class Limit(NamedTuple):
    """How long a translation may be, without its inline codes."""

    most: int
    unit: Literal["characters", "bytes"]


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
    metadata: dict[str, Any] = field(default_factory=dict)
    # The target's engine and ratings, where each segment has its own.
    system: str | None = None
    ratings: list[dict[str, Any]] | None = None
    # What the file tells its translator.
    notes: list[str] = field(default_factory=list)
    limits: tuple[Limit, ...] = ()
    is_locked: bool = False
    # Whether its state says that a person has yet to translate it or look at it.
    awaits_review: bool = False
    # Whether its program does not use it until it has been edited or accepted.
    is_dormant: bool = False
    # Names the unit that it is a part of. The parts of one unit share its limits.
    unit: object = None
    # Whether the file says that its source is only a key.
    has_key: bool = False
    # For a plural form of gettext's, whichever of `msgid` and `msgid_plural` is not its source.
    other_source: str | None = None


class Edit(NamedTuple):
    """A segment, and the text that a person wants as its target. That may be the one it has."""

    segment: Segment
    text: str

    def changes_text(self) -> bool:
        return self.text != (self.segment.target or "")


# Is told of a segment whose edit a file cannot hold, and why.
Refuse: TypeAlias = Callable[[Segment, str], None]


def is_like_key(text: str) -> bool:
    return bool(_KEY.fullmatch(text) and _KEY_PARTS.search(text))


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

    def has_ambiguous_lines(self) -> bool:
        """Whether a plain file with as many lines as it has translations may mean other ones."""
        return False

    def targets(self) -> list[Segment]:
        """A segment for each translation that the file itself is to deliver, or still lacks."""
        return [*self.translated(), *self.untranslated()]

    def untranslated(self) -> list[Segment]:
        """The segments that have a source and no target. A table's row of totals has neither."""
        return [it for it in self.segments if it.target is None and (it.source or "").strip()]

    @cached_property
    def _keys(self) -> set[int | str]:
        """The segments whose source is a name such as `cart.empty`: its own id, or as most are."""
        alike = [
            it
            for it in self.translated()
            if it.source != it.target and is_like_key(it.source or "")
        ]
        is_usual = len(alike) > max(1, len(self.segments) / 2)
        found = {it.id for it in alike if is_usual or self.is_named_by_source(it)}
        return found | {it.id for it in self.segments if it.has_key}

    def is_named_by_source(self, segment: Segment) -> bool:
        return str(segment.id).endswith(segment.source or "")

    @cached_property
    def _translatable_copies(self) -> set[int | str]:
        """The segments that copy two or more words, each of which the file translates elsewhere.

        A word counts as translated if two other sources have it, and no other translation does.
        """

        def words(text: str | None) -> set[str]:
            # These are not the core's words: the marks of shortcuts are dropped, so that `O_pen`
            # is `open`, and a name such as `Page_Up` is one word.
            return set(_WORD.findall(re.sub("[_&]", "", text or "").casefold()))

        copies = {it.id: words(it.source) for it in self.translated() if it.source == it.target}
        copies = {id: own for id, own in copies.items() if len(own) > 1}
        in_sources, in_targets = Counter[str](), set[str]()
        for segment in self.translated() if copies else ():
            if segment.source != segment.target and segment.target:
                in_sources.update(words(segment.source))
                in_targets |= words(segment.target)
        translated = {word for word, count in in_sources.items() if count > 1} - in_targets
        return {id for id, own in copies.items() if own <= translated}

    def record(self, segment: Segment, system: str) -> dict[str, Any]:
        """A segment's fields as JSON Lines would have them. `system` is the file's own engine."""
        own = Output(
            segment.system or system, segment.target or "", segment.native_target, segment.ratings
        )
        outputs, names = list[dict[str, Any]](), Counter[str]()
        for name, text, native, ratings in [own, *segment.others]:
            names[name] += 1
            distinct = name if names[name] == 1 else f"{name} {names[name]}"
            outputs.append({"text": text, "system": distinct, "wce:native": native})
            outputs[-1] |= {"ratings": ratings} if ratings else {}
        metadata = {
            "source_language": segment.source_language,
            "target_language": segment.target_language,
            "has_translatable_words": segment.id in self._translatable_copies,
        }
        return {
            "id": segment.id,
            "source": None if segment.id in self._keys else segment.source,
            "group": segment.group,
            "hypotheses": outputs,
            "ranked": True,
            "wce:metadata": metadata | segment.metadata,
            "wce:verbatim": True,
            "wce:native_source": segment.native_source,
            "wce:other_source": segment.other_source,
        }

    def records(self, system: str) -> Iterator[tuple[int, dict[str, Any]]]:
        """Gives each translated segment's line, and its `record`."""
        left_out = [it for it in self.segments if it.target is None]
        if len(left_out) == len(self.segments):
            raise InputError("it has no translated segment", self.name)
        if left_out:
            warn_of_lines(self.name, left_out[0].line, len(left_out), "there is no target to judge")
        if keyed := [it for it in self.translated() if it.id in self._keys]:
            cause = "the source is only a key, so it is not compared"
            warn_of_lines(self.name, keyed[0].line, len(keyed), cause)
        for segment in self.translated():
            yield segment.line, self.record(segment, system)


class Editable(Document, ABC):
    """A document that can take a person's edits."""

    def fitted(self, text: str, source: str | None) -> str:
        """A person's text, as this format can hold it for the target of that source."""
        return text

    @abstractmethod
    def edited(self, content: bytes, edits: list[Edit], refuse: Refuse) -> bytes:
        """Gives the file's `content` with the edits, but for those that it tells `refuse` of."""
