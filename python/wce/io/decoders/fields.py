"""Fields of a decoder's results."""

from collections.abc import Mapping
from typing import Any

from wce.errors import InputError


def field(holder: Any, name: str) -> Any:
    """Clients give objects, and JSON gives dictionaries."""
    return holder.get(name) if isinstance(holder, Mapping) else getattr(holder, name, None)


def plain(value: Any) -> Any:
    """Gives lists and numbers in place of NumPy's or PyTorch's."""
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def required(holder: Any, name: str, expected: str) -> Any:
    if (value := field(holder, name)) is None:
        raise InputError(f"expected {expected}, which has `{name}`, not {type(holder).__name__}")
    return value


def finish_reasons(finished: list[bool]) -> list[dict[str, str]] | None:
    """The `details` of a list, if some of its hypotheses were cut off."""
    return (
        None
        if all(finished)
        else [{"finish_reason": "stop" if it else "length"} for it in finished]
    )
