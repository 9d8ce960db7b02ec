"""A table of terms: the source's in the first column, and the translation's in the second."""

import operator
from collections.abc import Iterable, Mapping
from itertools import dropwhile
from typing import TypeAlias

from wce.errors import InputError
from wce.io.files import FilePath, is_path, name_of
from wce.io.sheets import read_sheets, text_of

Terms: TypeAlias = FilePath | Mapping[str, str | Iterable[str]]


def _pairs(terms: object) -> list[tuple[str, str]]:
    if not isinstance(terms, Mapping):
        raise InputError(f"a glossary is a file or a dict, not {type(terms).__name__}")
    pairs = [
        (term, it)
        for term, given in terms.items()
        for it in (given if isinstance(given, Iterable) and not isinstance(given, str) else [given])
    ]
    for pair in pairs:
        if not all(isinstance(it, str) for it in pair):
            raise InputError("the glossary gives {1!r} for {0!r}; both must be text".format(*pair))
    return pairs


def read_glossary(terms: Terms | None) -> list[tuple[str, str]]:
    if not is_path(terms):
        return _pairs({} if terms is None else terms)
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
