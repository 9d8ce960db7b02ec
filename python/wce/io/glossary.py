"""A table of terms: the source's in the first column, and the translation's in the second."""

import operator
from collections.abc import Iterable, Mapping
from itertools import dropwhile
from typing import TypeAlias

from wce.errors import InputError
from wce.io.files import FilePath, name_of
from wce.io.sheets import read_sheets, text_of

Terms: TypeAlias = FilePath | Mapping[str, str | Iterable[str]]


def read_glossary(terms: Terms | None) -> list[tuple[str, str]]:
    if terms is None or isinstance(terms, Mapping):
        return [
            (term, it)
            for term, given in (terms or {}).items()
            for it in ([given] if isinstance(given, str) else given)
        ]
    sheets = read_sheets(terms, lambda rows: sum(len(cells) > 1 for _, cells in rows))
    table = [[text_of(it).strip() for it in cells] for sheet in sheets for _, cells in sheet.rows]
    # A title, a header or empty columns may come before the terms.
    pairs = [
        cells[:2]
        for row in table
        if len(cells := list(dropwhile(operator.not_, row))) > 1 and cells[1]
    ]
    headers = [
        at for at, row in enumerate(pairs[:5]) if {it.lower() for it in row} == {"source", "target"}
    ]
    if headers and pairs[headers[0]][0].lower() == "target":
        pairs = [row[::-1] for row in pairs]
    if not (pairs := pairs[headers[0] + 1 if headers else 0 :]):
        raise InputError(
            "expected two columns: a term of the source, and its translation", name_of(terms)
        )
    return [(source, target) for source, target in pairs]
