"""Writes the edits that a person made on the page into the file that was reviewed."""

from contextvars import copy_context
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from wce import _core
from wce.errors import InputError, OptionError, held_warnings
from wce.io.files import JSON_ENDINGS, content_name, content_suffix, names_a_file
from wce.io.formats import open_document, plain
from wce.io.formats.document import Document, Edit, Segment
from wce.io.formats.original import content_of
from wce.io.inputs import Inputs
from wce.judging.decisions import Decision, read_decisions

# By the class of a document, the module of `wce.io.formats` that edits it.
_EDITORS = {
    "PlainText": "plain",
    "Xliff": "xliff.editor",
    "Catalog": "po.writer",
    "Table": "tables.editor",
}


def _opened(path: str | Path, inputs: Inputs) -> Document:
    document = open_document(path, inputs)
    is_other = document and type(document).__name__ not in _EDITORS
    if is_other or content_suffix(path) in JSON_ENDINGS:
        raise OptionError("apply writes into XLIFF, PO, CSV, TSV, XLSX or plain lines")
    return document or plain.read(path)


def _targets(document: Document) -> dict[object, Segment]:
    return {(it.id, it.system): it for it in document.targets()}


def _edits(decisions: list[Decision], document: Document) -> list[Edit]:
    """Refuses them all if a segment has changed. One that already has its edit is passed over."""
    targets, edits, changed = _targets(document), dict[object, Edit](), list[Decision]()
    for decision in decisions:
        segment = targets.get(key := (decision.id, decision.system))
        new = document.fitted(decision.new, segment.source if segment else None)
        languages = {segment and segment.target_language, decision.language} - {None}
        if len(languages) > 1 and not _core.is_same_language(*map(str, languages)):
            raise InputError(f"the decisions are for a file in {decision.language}", document.name)
        sources = {segment and segment.source, decision.source} - {None}
        if not segment or len(sources) > 1 or segment.target not in (decision.old, new):
            changed.append(decision)
        elif segment.target != new:
            edits[key] = Edit(segment, new)
    if changed:
        first = targets.get((changed[0].id, changed[0].system))
        more = f" and {len(changed) - 1} more" if len(changed) > 1 else ""
        cause = (
            f"segment {changed[0].id}{more} changed after the review, so nothing is written; "
            "review the file again, and the page keeps your other edits"
        )
        raise InputError(cause, document.name, first.line if first else None)
    return list(edits.values())


def _check(content: bytes, document: Document, edits: list[Edit], inputs: Inputs) -> None:
    """Reads the result back. It must have the edits, and every other text as it was."""
    targets = _targets(document)
    wanted = {key: it.target for key, it in targets.items()}
    wanted |= {(segment.id, segment.system): text for segment, text in edits}
    quietly = copy_context()
    quietly.run(held_warnings.set, [])
    with TemporaryDirectory() as folder:
        (copy := Path(folder, content_name(document.name).name)).write_bytes(content)
        try:
            found = _targets(quietly.run(_opened, copy, inputs))
        except InputError as error:
            cause = f"an edit would spoil the file, so nothing is written: {error.cause}"
            raise InputError(cause, document.name, error.line) from None
    for key, segment in targets.items():
        if ((found[key].target if key in found else None) or "") != (wanted[key] or ""):
            cause = f"the file cannot hold the edit near segment {segment.id}; make it by hand"
            raise InputError(cause, document.name, segment.line)


def applied(path: str, decisions: str, inputs: Inputs) -> tuple[bytes, int]:
    """Gives the file's new content, and the number of segments that differ."""
    content = content_of(path)
    if not names_a_file(path):
        raise OptionError("apply needs the file itself, and not a pipe")
    document = _opened(path, inputs)
    edits = _edits(read_decisions(decisions, document), document)
    if edits:
        editor = _EDITORS[type(document).__name__]
        content = import_module(f"wce.io.formats.{editor}").edited(document, content, edits)
        _check(content, document, edits, inputs)
    return content, len(edits)
