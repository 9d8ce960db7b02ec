"""Reads the edits for one file from what the review page saved."""

import json
from collections.abc import Iterator
from glob import escape
from pathlib import Path
from typing import Any, NamedTuple

from wce.errors import InputError, warn
from wce.io.chunks import read_lines
from wce.io.files import name_of
from wce.io.formats.document import Document
from wce.io.formats.tables.reader import Table
from wce.io.sides import system_names


class Decision(NamedTuple):
    """What a person wants in place of one output. Only a long table's rows go by `system`."""

    id: int | str
    system: str | None
    source: str | None
    old: str
    new: str
    language: str | None


def _is_for(record: Any, document: Document) -> bool:
    """A page of several files names each record's, by its path from where the review ran."""
    named, own = Path(record.get("file", document.name)), Path(document.name)
    return named.samefile(own) if named.exists() else own.resolve().match(escape(str(named)))


def _own_output(outputs: list[Any], document: Document) -> Any:
    """The one that is named after the file or its column of targets, or else the first."""
    names = system_names(document.name, ())
    if isinstance(document, Table):
        names.append(document.header[document.target_at])
    return next((it for it in outputs if it.get("system") in names), outputs[0])


def _in_record(record: Any, document: Document) -> Iterator[Decision | None]:
    """Gives `None` for an edit of an output that is not this file's."""
    outputs, id, source = record["hypotheses"], record["id"], record.get("source")
    language = record.get("language")
    own, is_long = _own_output(outputs, document), isinstance(document, Table) and document.is_long
    # An output that is taken replaces the file's own, unless the record says which it replaces.
    is_said = any("edited" in it for it in outputs)
    taken = next((it["text"] for it in outputs if it.get("taken") and not is_said), None)
    for output in outputs:
        new, system = output.get("edited", taken if output is own else None), output.get("system")
        if not all(
            isinstance(it, str | None) for it in (new, source, system, language, output["text"])
        ):
            raise TypeError
        if not isinstance(id, int | str):
            raise TypeError
        if new not in (None, output["text"]):
            decision = Decision(
                id, system if is_long else None, source, output["text"], new, language
            )
            yield decision if is_long or output is own else None


def read_decisions(path: str, document: Document) -> list[Decision]:
    lines = [(number, line) for number, line in enumerate(read_lines(path), 1) if line.strip()]
    if not lines:
        raise InputError("it is empty", name_of(path))
    found, others = list[Decision | None](), set[Path]()
    for number, line in lines:
        try:
            record = json.loads(line)
            if _is_for(record, document):
                found += _in_record(record, document)
            else:
                others.add(Path(record["file"]))
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError, OSError):
            cause = "expected the decisions that the review page saves"
            raise InputError(cause, name_of(path), number) from None
    if not found and (lost := sorted(path for path in others if not path.exists())):
        cause = f"it is for {lost[0]}, which is not here; run this where the review ran"
        raise InputError(cause, name_of(path))
    if elsewhere := found.count(None):
        warn(f"{name_of(path)}: edits of other engines' outputs are left out: {elsewhere}")
    return [it for it in found if it]
