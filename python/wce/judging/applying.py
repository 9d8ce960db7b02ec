"""Writes the edits that a person made on the page into the file that was reviewed."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import NamedTuple, TypeAlias

from wce import _core
from wce.errors import InputError, OptionError, held_warnings, warn, warn_of_lines
from wce.io.files import JSON_ENDINGS, content_name, content_suffix, names_a_file, write_faults
from wce.io.formats import open_document, plain
from wce.io.formats.document import Document, Edit, Editable, Segment
from wce.io.formats.original import content_of
from wce.io.formats.tables.reader import Table
from wce.io.formats.tables.sheets import column_key
from wce.io.inputs import Inputs
from wce.judging.decisions import Decision, read_decisions
from wce.judging.edit_checks import objections
from wce.judging.rows import KnownRows

# A segment's id, and in a long table its engine.
Key: TypeAlias = tuple[int | str, str | None]
_CHANGED = "changed after the review (review the file again, and the page keeps your other edits)"


class Refusal(NamedTuple):
    """An edit that is not applied."""

    id: int | str
    line: int | None
    cause: str

    def error(self, file: str) -> InputError:
        joint = " " if self.cause == _CHANGED else ": "
        return InputError(f"segment {self.id}{joint}{self.cause}", file, self.line)


class RefusedEditsError(InputError):
    """Nothing is written. Where there are several edits to name, each is one of the `details`."""

    details: tuple[InputError, ...] = ()

    def __str__(self) -> str:
        return "\n".join([*map(str, self.details), super().__str__()])


def _opened(path: str | Path, inputs: Inputs) -> Editable:
    document = None if content_suffix(path) in JSON_ENDINGS else open_document(path, inputs)
    if isinstance(document, Editable):
        return document
    if document or content_suffix(path) in JSON_ENDINGS:
        raise OptionError("apply writes into XLIFF, PO, CSV, TSV, XLSX or plain lines")
    return plain.read(path)


def _key(segment: Segment) -> Key:
    return segment.id, segment.system


def _targets(document: Document) -> dict[Key, Segment]:
    return {_key(it): it for it in document.targets()}


@contextmanager
def _quietly() -> Iterator[list[str]]:
    """Holds warnings back, and gives them."""
    token = held_warnings.set(held := list[str]())
    try:
        yield held
    finally:
        held_warnings.reset(token)


class _Application:
    """One file's edits on their way in. Each step leaves out those that it refuses."""

    def __init__(self, document: Editable, inputs: Inputs) -> None:
        self._document, self._inputs, self._targets = document, inputs, _targets(document)
        self._rows = (
            KnownRows(document, document.targets()) if isinstance(document, Table) else None
        )
        self._column = document.target_column if isinstance(document, Table) else None
        self.edits, self.refusals = dict[Key, Edit](), list[Refusal]()
        self._confirmed = set[Key]()

    def _refuse(self, segment: Segment, cause: str) -> None:
        if self.edits.pop(_key(segment), None):
            self.refusals.append(Refusal(segment.id, segment.line, cause))

    def _segment_of(self, decision: Decision) -> Segment | None:
        if self._rows and decision.row:
            texts = decision.old, decision.new
            return self._rows.find(decision.id, decision.source, decision.row, texts)
        return self._targets.get((decision.id, decision.system))

    def _misfit(self, decision: Decision, segment: Segment | None, new: str) -> str | None:
        """Says why a decision is not for this segment as it is now, if it is not."""
        columns = decision.column, self._column
        if None not in columns and len({column_key(str(it)) for it in columns}) > 1:
            return f"the edit is for the column {decision.column!r}, and not {self._column!r}"
        languages = {segment and segment.target_language, decision.language} - {None}
        if len(languages) > 1 and not _core.is_same_language(*map(str, languages)):
            return f"the decisions are for a file in {decision.language}"
        sources = {segment and segment.source, decision.source} - {None}
        if not segment or len(sources) > 1 or (segment.target or "") not in (decision.old, new):
            return _CHANGED
        return None

    def add(self, decision: Decision) -> None:
        """A text that is accepted, or that already has its edit, may still need another state."""
        segment = self._segment_of(decision)
        new = self._document.fitted(decision.new, segment.source if segment else None)
        is_accepted = decision.new == decision.old
        if cause := self._misfit(decision, segment, new):
            if not is_accepted:
                self.refusals.append(Refusal(decision.id, segment.line if segment else None, cause))
            return
        assert segment
        # A line of plain text has no source of its own to be checked against.
        segment = replace(segment, source=segment.source or decision.source)
        edit = Edit(segment, decision.old if is_accepted else new)
        if edit.changes_text() or (segment.awaits_review and edit.text and not segment.is_locked):
            self.edits[_key(segment)] = edit
            self._confirmed |= {_key(segment)} if decision.is_confirmed else set()
        if edit.changes_text() and segment.is_locked:
            self._refuse(segment, "it is locked; unlock it in the tool that made the file")
        # Half of a surrogate pair is no character, and a NUL ends a string in C.
        if broken := re.search("[\0\ud800-\udfff]", edit.text):
            self._refuse(segment, f"no file can hold the character {broken[0]!a}")
        if edit.changes_text() and self._column and not decision.column:
            self._warn_if_in_two_columns(segment)

    def _warn_if_in_two_columns(self, segment: Segment) -> None:
        copies = segment.place.cells.count(segment.target) - (segment.source == segment.target)
        if segment.target and copies > 1:
            cause = "the decision names no column, and another has the same text; it goes into"
            warn_of_lines(self._document.name, segment.line, 1, f"{cause} {self._column!r}")

    def vet(self) -> None:
        edits = [it for key, it in self.edits.items() if key not in self._confirmed]
        edits = [it for it in edits if it.changes_text() or it.segment.is_dormant]
        with _quietly():
            found = objections(self._document, edits)
        for edit, causes in zip(edits, found, strict=True):
            if causes:
                self._refuse(edit.segment, f"{'; '.join(causes)} (--force writes it all the same)")

    def written(self, content: bytes) -> tuple[bytes, list[str]]:
        """The file with all the edits that it can hold, and the warnings that go with those."""
        while edits := list(self.edits.values()):
            with _quietly() as warnings:
                result = self._document.edited(content, edits, self._refuse)
            if len(self.edits) == len(edits):
                self._read_back(result)
            if len(self.edits) == len(edits):
                return result, warnings
        return content, []

    def _read_back(self, content: bytes) -> None:
        """The result must have the edits, and every other text as it was."""
        name = self._document.name
        with write_faults(gettempdir()), TemporaryDirectory() as folder, _quietly():
            (copy := Path(folder, content_name(name).name)).write_bytes(content)
            try:
                found = _targets(_opened(copy, self._inputs))
            except InputError as error:
                cause = f"an edit would spoil the file, so nothing is written: {error.cause}"
                raise InputError(cause, name, error.line) from None
        wrong = list[Segment]()
        for key, segment in self._targets.items():
            wanted = self.edits[key].text if key in self.edits else segment.target
            if ((found[key].target if key in found else None) or "") != (wanted or ""):
                wrong.append(segment)
        # One edit may move the segments after it, so the first that differs is to blame.
        if wrong and _key(wrong[0]) not in self.edits:
            cause = f"the file cannot hold the edit near segment {wrong[0].id}; make it by hand"
            raise InputError(cause, name, wrong[0].line)
        has_moved = any(_key(it) not in self.edits for it in wrong)
        for segment in wrong[:1] if has_moved else wrong:
            self._refuse(segment, "the file cannot hold the edit; make it by hand")


def _error_for(refusals: list[Refusal], file: str) -> RefusedEditsError:
    advice = "so nothing is written; --partial writes the rest"
    if len(refusals) == 1:
        only = refusals[0].error(file)
        return RefusedEditsError(f"{only.cause}, {advice}", file, only.line)
    error = RefusedEditsError(f"{len(refusals):,} edits cannot be applied, {advice}", file)
    error.details = tuple(it.error(file) for it in refusals)
    return error


def applied(
    path: str, decisions: str, inputs: Inputs, *, partial: bool = False, force: bool = False
) -> tuple[bytes, int]:
    """Gives the file's new content, and the number of segments that differ.

    An edit that cannot be applied is an error, or with `partial` a warning. One that brings an
    issue cannot be applied, unless the page's user confirmed it or there is `force`.
    """
    content = content_of(path)
    if not names_a_file(path):
        raise OptionError("apply needs the file itself, and not a pipe")
    document = _opened(path, inputs)
    application = _Application(document, inputs)
    for decision in read_decisions(decisions, document):
        application.add(decision)
    # The file has the first word, since no force can make it hold an edit.
    result, warnings = application.written(content)
    held = len(application.edits)
    if not force:
        application.vet()
    refusals = sorted(application.refusals, key=lambda it: it.line or 0)
    if refusals and not partial:
        raise _error_for(refusals, document.name)
    if len(application.edits) < held:
        result, warnings = application.written(content)
    for refusal in sorted(application.refusals, key=lambda it: it.line or 0):
        warn(f"not applied: {refusal.error(document.name)}")
    for message in warnings:
        warn(message)
    return result, len(application.edits)
