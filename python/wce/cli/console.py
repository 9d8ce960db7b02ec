"""What the command shows a person: messages, progress bars and small tables."""

import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from wce import _core
from wce.base import progress
from wce.io.files import FilePath, printable_lines, write_blocks

quiet: ContextVar[bool] = ContextVar("quiet", default=False)


def printable(text: str) -> str:
    """The text, with whatever a terminal would obey spelled out."""
    return _core.printable(text.encode(errors="backslashreplace"))


def say(message: str, *, always: bool = False) -> None:
    if always or not quiet.get():
        sys.stderr.write(printable(message) + "\n")


def is_terminal(output: FilePath | None) -> bool:
    return output in (None, "-") and sys.stdout is not None and sys.stdout.isatty()


def wants_colour(output: FilePath | None) -> bool:
    return is_terminal(output) and not os.environ.get("NO_COLOR") and os.getenv("TERM") != "dumb"


@contextmanager
def progress_bar(description: str, total: int | None) -> Iterator[progress.Report]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        task = bars.add_task(escape(printable(description)), total=total)
        yield lambda done: bars.update(task, completed=done)


def _outline(facts: Mapping[str, Any], indent: str = "") -> Iterator[str]:
    width = max(map(len, facts), default=0)
    for name, value in facts.items():
        label = indent + (name.replace("_", " ") if name.isidentifier() else name)
        if isinstance(value, Mapping):
            yield label
            yield from _outline(value, indent + "  ")
        else:
            yield f"{label:{len(indent) + width}}  {shown(value)}"


def shown(value: object) -> str:
    match value:
        case None:
            return "none"
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.4g}"
        case list() | tuple():
            return ", ".join(map(shown, value))
    return printable(str(value))


def write_text(text: str, output: FilePath | None) -> None:
    write_blocks([printable_lines(text.encode(errors="backslashreplace"))], output)


def write_facts(facts: Mapping[str, Any], as_json: bool, output: FilePath | None) -> None:
    text = json.dumps(facts, indent=2) if as_json else "\n".join(_outline(facts))
    write_text(f"{text}\n", output)
