"""Which of a table's columns the user has named, and for what."""

from collections.abc import Sequence

from wce import _core
from wce.base.options import flag
from wce.errors import OptionError
from wce.io.inputs import Inputs

# For each option that names a column, what the column says of a row, as the core calls it.
_DECLARED = {
    "source_language_column": "source_language",
    "target_language_column": "target_language",
    "verdict_column": "is_bad",
}
COLUMN_OPTIONS = ("source_column", "target_column", *_DECLARED)


def column_name(given: object) -> str | None:
    """In Python, a column's number may be given as one."""
    return None if given is None else str(given)


def engine_columns(inputs: Inputs) -> list[str]:
    named = inputs.with_columns or ()
    return list(map(str, [named] if isinstance(named, str | int) else named))


def metadata_columns(inputs: Inputs) -> dict[str, str]:
    """The columns that say something of each row, such as its languages, by what they say."""
    named = {option: getattr(inputs, option) for option in _DECLARED}
    for option, name in named.items():
        if name is not None and getattr(inputs, _DECLARED[option], None):
            raise OptionError(f"give {flag(_DECLARED[option])} or {flag(option)}, not both")
    return {_DECLARED[option]: str(name) for option, name in named.items() if name is not None}


def refuse_metadata_columns(inputs: Inputs) -> None:
    """For an input that has no columns."""
    for option in _DECLARED:
        if getattr(inputs, option) is not None:
            raise OptionError(f"{flag(option)} needs a table or a file of JSON Lines")


def names_columns(inputs: Inputs) -> bool:
    named = (getattr(inputs, option) for option in COLUMN_OPTIONS)
    return bool(inputs.with_columns or inputs.system_column) or any(it is not None for it in named)


def table_layout(inputs: Inputs, system: str, scores: Sequence[str] = ()) -> _core.TableLayout:
    """`system` names the engine, where no column does. The job weighs the columns of `scores`."""
    if inputs.system_column and inputs.list_column is None:
        raise OptionError("in this kind of table, --system-column needs --list-column")
    return _core.TableLayout(
        source=column_name(inputs.source_column),
        target=column_name(inputs.target_column),
        others=engine_columns(inputs),
        system=system,
        metadata=list(metadata_columns(inputs).items()),
        list=column_name(inputs.list_column),
        engines=column_name(inputs.system_column),
        scores=list(scores),
    )
