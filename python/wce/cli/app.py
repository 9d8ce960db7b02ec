"""The application, and how a function becomes one of its commands."""

import functools
import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from inspect import Parameter
from itertools import product
from os.path import samefile
from typing import Annotated, Any

import typer

from wce import __version__
from wce.base import progress
from wce.base.options import checked, declared
from wce.cli import console
from wce.cli.help import CommandGroup, command_class, with_examples
from wce.cli.options import ModelOutput, Quiet, parameter
from wce.errors import OptionError, warn
from wce.io.files import FORMAT_ENDINGS, check_writable, content_suffix, names_a_file

Command = Callable[..., None]

app = typer.Typer(
    cls=CommandGroup,
    help=with_examples(
        "Find which words of a machine translation to doubt, and which translation to prefer. "
        "It needs no references and no GPU. For more on one command, run wce COMMAND --help.",
        [
            "wce score beam.nbest --source text.en",
            "wce filter crawl.tsv --memory crawl.tsv --fail-on all -o kept.tsv",
            "wce rerank mbr samples.parquet --list-column source_id -o best.parquet",
            "wce review messages.xlf -o review.html",
        ],
    ),
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"wce {__version__}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"]})
def _wce(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Takes the options that come before a command."""


def _protect_inputs(arguments: Mapping[str, Any]) -> None:
    files: dict[bool, list[str]] = {True: [], False: []}
    for name, value in arguments.items():
        values = value if isinstance(value, list) else [value]
        files[name.endswith(("output", "rejected"))] += [it for it in values if names_a_file(it)]
    for output, path in product(files[True], files[False]):
        if samefile(output, path):
            raise OptionError(f"{output} is both an input and the output; give another name")


def _check_ending(arguments: Mapping[str, Any]) -> None:
    ending = content_suffix(arguments["output"] or "")
    if ending in FORMAT_ENDINGS and not (arguments.get("as_json") and ending.startswith(".json")):
        message = f"{arguments['output']} is written, but not in the format that its ending names"
        if ending.startswith(".json") and "as_json" in arguments:
            message += "; give --json"
        warn(message)


def command(
    *groups: Any,
    picks_format: bool = False,
    examples: Sequence[str],
    main_options: str,
    within: typer.Typer = app,
    name: str | None = None,
) -> Callable[[Command], Command]:
    """Makes a command of a function, which gets the checked options of the `groups` as `**options`.

    Unless it `picks_format` by the output's name, a name that promises another gets a warning.
    Its help leads with the `examples` and the `main_options`, which are names with spaces between.
    """

    def register(function: Command) -> Command:
        own = inspect.signature(function).parameters
        known = {
            name: it for group in groups for name, it in declared(group).items() if it.flag != ""
        }

        @functools.wraps(function)
        def run(quiet: bool, **arguments: Any) -> None:
            _protect_inputs(arguments)
            if own["output"].annotation == ModelOutput:
                check_writable(arguments["output"])
            console.quiet.set(quiet)
            # A bar would garble results that stream to the same terminal.
            if not quiet and sys.stderr.isatty() and not console.is_terminal(arguments["output"]):
                progress.listener.set(console.progress_bar)
            options = checked({name: arguments[name] for name in known}, known)
            function(**{name: arguments[name] for name in arguments.keys() - known}, **options)
            if not picks_format:
                _check_ending(arguments)

        parameters = [it for it in own.values() if it.kind != it.VAR_KEYWORD]
        parameters += [parameter(name, option) for name, option in known.items()]
        parameters += [Parameter("quiet", Parameter.KEYWORD_ONLY, default=False, annotation=Quiet)]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {it.name: it.annotation for it in parameters}
        within.command(
            name or function.__name__.replace("_", "-"),
            cls=command_class(main_options.split()),
            help=with_examples(inspect.getdoc(function) or "", examples),
        )(run)
        return function

    return register
