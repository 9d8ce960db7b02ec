"""A table of terms, with their translations."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from wce import _core
from wce.errors import InputError
from wce.io.files import FORMAT_ENDINGS, TABLE_ENDINGS, FilePath, content_suffix, is_path, name_of
from wce.io.formats.tables.sheets import TOP_ROWS, Sheet, column_key, read_book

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


def _columns(sheet: Sheet, names: list[tuple[str, str]], file: str) -> tuple[int, int, int]:
    """The places of the terms and of their translations, and the row where those start."""
    for at, row in enumerate(sheet.rows[:TOP_ROWS]):
        # As in "Source (en)".
        keys = [column_key(cell).partition(" (")[0] for cell in row.cells]
        for source, target in names:
            if source in keys and target in keys:
                return keys.index(source), keys.index(target), at + 1
    used = sorted({at for row in sheet.rows for at, cell in enumerate(row.cells) if cell.strip()})
    if len(used) > 2:
        cause = f"it has {len(used)} columns; name the two that count 'source' and 'target'"
        raise InputError(cause, file)
    first, second = used if len(used) == 2 else (0, 0)
    return first, second, 0 if len(used) == 2 else len(sheet.rows)


def read_glossary(
    terms: Terms | None, source_column: str | None = None, target_column: str | None = None
) -> list[tuple[str, str]]:
    """Each term with a translation. A table's header may name its columns as the input's does."""
    if not is_path(terms):
        return _pairs({} if terms is None else terms)
    if (ending := content_suffix(terms)) in FORMAT_ENDINGS - {*TABLE_ENDINGS}:
        raise InputError(f"a glossary is CSV, TSV or XLSX, and not {ending}", name_of(terms))
    names = [("source", "target"), ("source term", "target term"), ("term", "translation")]
    names.append((column_key(source_column or "source"), column_key(target_column or "target")))
    book = read_book(terms, lambda rows: sum(len(row.cells) > 1 for row in rows))
    pairs = []
    for sheet in (it for it in book.sheets if not it.is_hidden):
        source_at, target_at, start = _columns(sheet, names, name_of(terms))
        for row in sheet.rows[start:]:
            cells = dict(enumerate(row.cells))
            pair = cells.get(source_at, "").strip(), cells.get(target_at, "").strip()
            if all(pair):
                pairs.append(pair)
    if not pairs:
        cause = "expected two columns: a term of the source, and its translation"
        raise InputError(cause, name_of(terms))
    return pairs


def from_language(pairs: list[tuple[str, str]], language: str | None) -> list[tuple[str, str]]:
    """Turns a glossary around if its first row is a header that has the source's language last."""
    is_backward = language and _core.is_same_language(pairs[0][1], language)
    return [(target, term) for term, target in pairs[1:]] if is_backward else pairs
