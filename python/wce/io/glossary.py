"""A table of terms: the source's in the first column, and the translation's in the second."""

import csv
import operator
from collections.abc import Iterable, Mapping
from itertools import dropwhile
from typing import TypeAlias

from wce.errors import InputError
from wce.io.chunks import read_lines
from wce.io.files import FilePath, name_of

Terms: TypeAlias = FilePath | Mapping[str, str | Iterable[str]]


def read_glossary(terms: Terms | None) -> list[tuple[str, str]]:
    if terms is None or isinstance(terms, Mapping):
        return [
            (term, it)
            for term, given in (terms or {}).items()
            for it in ([given] if isinstance(given, str) else given)
        ]
    lines = [line + "\n" for line in read_lines(terms) if not line.lower().startswith("sep=")]

    def rows(delimiter: str) -> list[list[str]]:
        return [
            [cell.strip() for cell in row]
            for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        ]

    try:
        table = max(map(rows, "\t;,"), key=lambda table: sum(len(row) > 1 for row in table))
    except csv.Error as error:
        raise InputError(f"it is not a table ({error})", name_of(terms)) from None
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
