"""Other tools' tables of word translation probabilities."""

from pathlib import Path

from wce import _core
from wce.errors import InputError, naming, warn
from wce.io.chunks import read_lines
from wce.io.files import FilePath
from wce.io.lines import BLOCK_LINES, Lines
from wce.io.options import WordTableOptions


def _read(path: FilePath, vocabularies: list[FilePath | None]) -> tuple[_core.WordTable, bool]:
    """The columns, and whether they were GIZA++'s ids."""
    columns, lines = _core.WordTable(), Lines(path, "table")
    with naming({None: lines.name}):
        while block := lines.take(BLOCK_LINES):
            columns.add(block)
    if columns.is_empty():
        raise InputError("it is empty", lines.name)
    if not columns.holds_ids():
        return columns, False
    for column, vocabulary in enumerate(vocabularies):
        if vocabulary is None:
            raise InputError(
                "the table holds ids, and no .vcb files lie beside it; convert it with "
                "`wce import-lexicon --source-vocabulary FILE --target-vocabulary FILE`",
                lines.name,
            )
        with naming({None: str(vocabulary)}):
            columns.name_ids(column, list(read_lines(vocabulary)))
    return columns, True


def _vocabulary_beside(table: FilePath, side: str) -> Path | None:
    """GIZA++ writes `PREFIX.trn.src.vcb` beside `PREFIX.t3.final`."""
    path, ending = Path(table), f"trn.{side}.vcb"
    found = path.parent.glob(f"*{ending}")
    ours = [it for it in found if path.name.startswith(it.name.removesuffix(ending))]
    return max(ours, key=lambda it: len(it.name), default=None)


def read_tables(table: FilePath, options: WordTableOptions) -> tuple[_core.Tables, str]:
    """Gives the lexicon, and the tool that wrote it."""
    writer, reverse = options.get("writer"), options.get("reverse")
    if ".ti.final" in Path(table).name and writer is None:
        cause = "this is GIZA++'s inverse table; give the *.t3.final of the same run"
        raise InputError(cause, str(table))
    vocabularies = [
        options.get("source_vocabulary") or _vocabulary_beside(table, "src"),
        options.get("target_vocabulary") or _vocabulary_beside(table, "trg"),
    ]
    forward, had_ids = _read(table, vocabularies)
    backward = None if reverse is None else _read(reverse, vocabularies[::-1])[0]
    if "e2f" in Path(table).name.split(".") and writer is None:
        message = f"{table} is Moses' table for the reverse direction; lex.f2e is the usual one"
        warn(message)
    with naming({None: str(table)}):
        found = writer or ("giza" if had_ids else forward.writer())
        return forward.lexicon(backward, found), found
