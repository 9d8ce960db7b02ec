"""The layout of `--help`: an example and the main options first, and the rest in groups."""

from collections.abc import Mapping, Sequence
from typing import Any

from typer.core import TyperCommand, TyperGroup

from wce.base.options import declared
from wce.io.options import ColumnNames, LanguageColumns, ListReading, TextOptions

_OTHER = "Other options"
# Options that many commands share, by their heading. An option goes under the first that has it.
_SHARED = {
    _OTHER: ["threads"],
    "Columns of a table": [*declared(ColumnNames), "with_columns", *declared(LanguageColumns)],
    "Splitting text into words": [*declared(TextOptions)],
    "Reading a decoder's output": [*declared(ListReading), "input_format", "list_size"],
}
# Typer's own order is that in which Python happened to import the commands.
_COMMANDS = {
    "wce": {
        "Main commands": ["score", "filter", "rerank", "featurize", "review", "apply"],
        "Train and measure models": ["train", "threshold", "evaluate", "experiment", "inspect"],
        "Prepare data": ["lexicon", "import-lexicon", "tag"],
    },
    "rerank": {"Commands": ["mbr", "train", "apply", "evaluate", "texts"]},
}


def with_examples(text: str, examples: Sequence[str]) -> str:
    """Adds some lines to a help text. `\\b` keeps them from being wrapped as a paragraph."""
    return f"{text}\n\n\b\nExample:\n" + "".join(f"  {line}\n" for line in examples)


def _write_sections(formatter: Any, sections: Mapping[str, Sequence[tuple[str, str]]]) -> None:
    for heading, rows in sections.items():
        if rows:
            with formatter.section(heading):
                formatter.write_dl(rows)


def command_class(main_options: Sequence[str]) -> type[TyperCommand]:
    """Gives a kind of command whose help leads with these options, by their names in Python."""

    def heading_of(parameter: Any) -> str:
        if parameter.param_type_name == "argument":
            return "Arguments"
        if parameter.name in main_options:
            return "Main options"
        return next((it for it, names in _SHARED.items() if parameter.name in names), _OTHER)

    class Command(TyperCommand):
        def format_options(self, ctx: Any, formatter: Any) -> None:
            by_name = {it.name: it for it in self.get_params(ctx)}
            sections: dict[str, list[tuple[str, str]]] = {
                heading: [] for heading in ("Arguments", "Main options", *_SHARED)
            }
            for name in dict.fromkeys([*main_options, *by_name]):
                if row := by_name[name].get_help_record(ctx):
                    sections[heading_of(by_name[name])].append(row)
            _write_sections(formatter, sections)

    return Command


class CommandGroup(TyperGroup):
    """Its help lists the commands under headings, and before its own options."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        def row(name: str) -> tuple[str, str]:
            return name, (self.commands[name].help or "").partition("\n")[0]

        headings = _COMMANDS[self.name or "wce"]
        # After `--version`, no command has been built.
        sections = {
            heading: [row(name) for name in names if name in self.commands]
            for heading, names in headings.items()
        }
        options = [it.get_help_record(ctx) for it in self.get_params(ctx)]
        _write_sections(formatter, sections | {"Options": [it for it in options if it]})
