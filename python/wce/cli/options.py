"""The command's arguments, and its flags as they follow from the declared options."""

from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from wce.base.options import Option, flag


def argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help)


def file_option(help: str, *names: str) -> Any:
    return typer.Option(*names, help=help, metavar="FILE", show_default=False)


_LISTS = (
    "The translations of each sentence: a decoder's n-best lists, JSON Lines, a table, or a "
    "translator's file. It may be compressed, and - is standard input."
)
_SHARDS = (
    "Several files are shards of one corpus. In the names of other files, {dir} and {name} then "
    "stand for each shard's folder and name."
)
Lists = Annotated[str, argument("INPUT", _LISTS)]
MaybeLists = Annotated[str | None, argument("INPUT", f"{_LISTS} Without it, give --translations.")]
Shards = Annotated[list[str] | None, argument("INPUT...", f"{_LISTS} {_SHARDS}")]
Output = Annotated[
    str | None, file_option("The file to write. The default is standard output.", "--output", "-o")
]
ModelOutput = Annotated[str, file_option("The file to write.", "--output", "-o")]
Json = Annotated[bool, typer.Option("--json", help="Write the result as JSON.")]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Show only errors.")]


def parameter(name: str, option: Option) -> Parameter:
    """Makes the parameter that Typer turns into an option's flag."""
    kind: Any = Literal[*option.choices] if option.choices else option.kind or str
    settings: dict[str, Any] = {
        "metavar": option.metavar,
        "show_default": option.default is not None,
    }
    if option.repeats:
        # In Python, several files are `Path`s, since strings would be lines.
        kind, settings["parser"] = list[Any], Path if option.metavar == "FILE" else str
    help = f"{option.help} Repeatable." if option.repeats else option.help
    annotation = Annotated[
        kind | None, typer.Option(option.flag or flag(name), help=help, **settings)
    ]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=option.default, annotation=annotation)
