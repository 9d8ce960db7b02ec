"""The `wce` command. Only this package prints or exits."""

import os
import sys
import warnings
from copy import copy

from typer import Typer

from wce.base import stopping
from wce.cli import confidence, evaluation, files, filtering, rerank, review
from wce.cli.app import app
from wce.cli.console import say
from wce.errors import WceError

__all__ = ["confidence", "evaluation", "files", "filtering", "main", "rerank", "review"]


def _app_for(first: list[str]) -> Typer:
    """Typer builds every command before it runs one, which is a tenth of a short run."""
    wanted, narrow = [it for it in app.registered_commands if [it.name] == first], copy(app)
    if wanted or first == ["--version"]:
        narrow.registered_commands, narrow.registered_groups = wanted, []
    return narrow


def main() -> None:
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    warnings.showwarning = lambda message, *_, **__: say(f"wce: warning: {message}")
    try:
        stopping.stop_on_signals()
        _run()
    finally:
        if stopping.is_stopping():
            # Other threads' work is not worth waiting for.
            os._exit(stopping.clean_up())


def _run() -> None:
    try:
        _app_for(sys.argv[1:2])(prog_name="wce")
    except WceError as error:
        # A library may have turned a signal's exception into a fault of its own.
        stopping.check()
        say(f"wce: error: {error}", always=True)
        _exit_without_flushing()
    except MemoryError:
        say("wce: error: out of memory", always=True)
        _exit_without_flushing()


def _exit_without_flushing() -> None:
    """If standard output is what failed, Python's last flush would report it a second time."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(1)
