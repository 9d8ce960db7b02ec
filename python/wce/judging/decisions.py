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
from wce.io.formats.tables.sheets import column_key
from wce.io.sides import system_names
from wce.judging.rows import RowMark


class Decision(NamedTuple):
    """What a person wants in place of one output. Where they accepted it, that is the `old` text.

    Only a long table's rows go by `system`. The pages of 0.1.0 named no `column` and no `row`.
    """

    id: int | str
    system: str | None
    source: str | None
    old: str
    new: str
    language: str | None
    column: str | None
    row: RowMark | None
    # Whether they kept the edit though the page warned of it.
    is_confirmed: bool


def _is_for(record: Any, document: Document) -> bool:
    """A page of several files names each record's, by its path from where the review ran."""
    named, own = Path(record.get("file", document.name)), Path(document.name)
    return named.samefile(own) if named.exists() else own.resolve().match(escape(str(named)))


def _own_output(record: Any, document: Document) -> tuple[Any, str | None]:
    """The output that is this file's, or else the first, and the column that it was taken from."""
    outputs, column = record["hypotheses"], record.get("column")
    names = system_names(document.name, ())
    if isinstance(document, Table) and not document.is_long:
        # Where a table has several engines, each output is named after its column.
        by_column = {column_key(it.get("system") or ""): it for it in reversed(outputs)}
        if column_key(document.target_column) in by_column:
            return by_column[column_key(document.target_column)], document.target_column
        if len(outputs) > 1 and outputs[0].get("system") in document.header:
            column = column or outputs[0]["system"]
    return next((it for it in outputs if it.get("system") in names), outputs[0]), column


def _row(given: Any) -> RowMark | None:
    if given is None:
        return None
    return RowMark(
        telling={name: int(digest) for name, digest in given["telling"].items()},
        others={name: int(digest) for name, digest in given["others"].items()},
        twins=int(given["twins"]),
        copy=abs(int(given["copy"])),
        copies=int(given["copies"]),
        alike=int(given["alike"]),
    )


def _is_accepted(output: Any) -> bool:
    ratings = output.get("ratings") or ()
    return bool(ratings) and not any(it.get("errors") or it.get("omissions") for it in ratings)


def _in_record(record: Any, document: Document) -> Iterator[Decision | None]:
    """Gives `None` for an edit of an output that is not this file's."""
    outputs, id, source = record["hypotheses"], record["id"], record.get("source")
    language, (own, column) = record.get("language"), _own_output(record, document)
    is_long = isinstance(document, Table) and document.is_long
    # An output that is taken replaces the file's own, unless the record says which it replaces.
    is_said = any("edited" in it for it in outputs)
    taken = next((it["text"] for it in outputs if it.get("taken") and not is_said), None)
    for output in outputs:
        new, old = output.get("edited", taken if output is own else None), output["text"]
        system = output.get("system")
        texts = (new, source, system, language, column)
        if not (all(isinstance(it, str | None) for it in texts) and isinstance(old, str)):
            raise TypeError
        if not isinstance(id, int | str):
            raise TypeError
        is_edited, is_own = new not in (None, old), is_long or output is own
        if is_own and (is_edited or _is_accepted(output)):
            yield Decision(
                id=id,
                system=system if is_long else None,
                source=source,
                old=old,
                new=new if is_edited else old,
                language=language,
                column=column,
                row=_row(output.get("row")),
                is_confirmed=output.get("confirmed") is True,
            )
        elif is_edited:
            yield None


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
        except (
            ValueError,
            TypeError,
            LookupError,
            AttributeError,
            ArithmeticError,
            RecursionError,
            OSError,
        ):
            cause = "expected the decisions that the review page saves"
            raise InputError(cause, name_of(path), number) from None
    if not found and (lost := sorted(path for path in others if not path.exists())):
        cause = f"it is for {lost[0]}, which is not here; run this where the review ran"
        raise InputError(cause, name_of(path))
    if elsewhere := found.count(None):
        warn(f"{name_of(path)}: edits of other engines' outputs are left out: {elsewhere}")
    return [it for it in found if it]
