"""Lists the names, arguments and flags that the manual shows. Run it as a module to record more."""

import dataclasses
import inspect
import re
import sys
from pathlib import Path
from types import ModuleType

import typer

import wce
from scripts.site.pages import MADE_BY_USERS
from wce.cli.app import app

RECORD = Path(__file__).with_name("surface.txt")


def arguments(name, function):
    """Gives a line for each, with its place if it may be given by place."""
    parameters = [it for it in inspect.signature(function).parameters.values() if it.name != "self"]
    for place, it in enumerate(parameters):
        if it.kind != it.VAR_KEYWORD:
            yield f"{name}({'' if it.kind == it.KEYWORD_ONLY else f'{place}: '}{it.name})"


def members(name, kind):
    yield from (f"{name} is {it.__name__}" for it in kind.__mro__[1:] if issubclass(it, Exception))
    if kind.__name__ in MADE_BY_USERS:
        yield from arguments(name, kind)
    elif dataclasses.is_dataclass(kind):
        yield from (f"{name}.{it.name}" for it in dataclasses.fields(kind))
    ours = [base for base in kind.__mro__ if base.__module__.startswith("wce.")]
    for key in sorted({key for base in ours for key in vars(base) if key[0] != "_"}):
        yield f"{name}.{key}"
        if inspect.isroutine(member := getattr(kind, key)) and member.__module__.startswith("wce."):
            yield from arguments(f"{name}.{key}", member)


def names(module):
    for key in module.__all__:
        name, thing = f"{module.__name__}.{key}", getattr(module, key)
        yield name
        if isinstance(thing, ModuleType):
            yield from names(thing)
        else:
            yield from (members if inspect.isclass(thing) else arguments)(name, thing)


def commands(name="wce", command=None):
    command = command or typer.main.get_command(app)
    yield name, command
    for key, inner in getattr(command, "commands", {}).items():
        yield from commands(f"{name} {key}", inner)


def flags():
    for name, command in commands():
        yield name
        for it in command.params:
            for flag in [*it.opts, *it.secondary_opts] if it.opts[0][0] == "-" else ():
                yield f"{name} {flag}"
                yield from (f"{name} {flag} {value}" for value in getattr(it.type, "choices", ()))


def surface():
    return list(dict.fromkeys([*names(wce), *flags()]))


def promised():
    """The reference shows all of it, but for a constant and what scikit-learn adds to a class."""
    return [it for it in surface() if not re.search(r"\.(KIND|set_\w+_request)\b", it)]


def record(path=RECORD):
    """Adds what is new. It never drops a line, since that would break the promise in silence."""
    recorded = path.read_text().splitlines()
    if gone := sorted(set(recorded) - set(surface())):
        sys.exit("These are promised, and have gone:\n" + "\n".join(gone))
    path.write_text("".join(f"{line}\n" for line in sorted({*recorded, *promised()})))


if __name__ == "__main__":
    record()
