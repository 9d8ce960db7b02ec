"""Lists every public name, argument and flag. Run it as a module to record additions."""

import dataclasses
import inspect
from pathlib import Path
from types import ModuleType
from typing import Literal, get_args, get_origin, get_type_hints

import typer

import wce
from wce.cli.app import app

RECORD = Path(__file__).with_name("surface.txt")


def arguments(name, function):
    """A line for each, so that a new one changes no line that is there."""
    required = []
    parameters = [it for it in inspect.signature(function).parameters.values() if it.name != "self"]
    for place, it in enumerate(parameters):
        if it.kind == it.VAR_KEYWORD:
            for options in get_args(it.annotation):
                yield from (f"{name}({key}=...)" for key in get_type_hints(options))
            continue
        default = "" if it.default is it.empty else f"={it.default!r}"
        required += [it.name] * (not default)
        yield f"{name}({'' if it.kind == it.KEYWORD_ONLY else f'{place}: '}{it.name}{default})"
    yield f"{name} needs {', '.join(required) or 'nothing'}"


def is_ours(thing):
    return getattr(thing, "__module__", "").startswith("wce.")


def members(name, kind):
    yield name
    yield from (f"{name} is {it.__name__}" for it in kind.__mro__[1:] if issubclass(it, Exception))
    if name.rpartition(".")[2] in MADE_BY_USERS:
        yield from arguments(name, kind)
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    yield from (f"{name}.{it.name}" for it in fields if it.name[0] != "_")
    own = {key for base in kind.__mro__ if is_ours(base) for key in vars(base) if key[0] != "_"}
    for key in sorted(own):
        member = getattr(kind, key)
        if not inspect.isroutine(member):
            yield f"{name}.{key}"
        elif is_ours(member):
            yield from arguments(f"{name}.{key}", member)


# The other classes come from functions, and their constructors may change.
MADE_BY_USERS = {"Inputs", "NBestList", "Shard", "PLSDA", "SmoothedNaiveBayes"}


def names(module):
    for key in module.__all__:
        name, thing = f"{module.__name__}.{key}", getattr(module, key)
        if isinstance(thing, ModuleType):
            yield from names(thing)
        elif inspect.isclass(thing):
            yield from members(name, thing)
        else:
            yield from arguments(name, thing) if callable(thing) else [name]


def commands(name="wce", command=None):
    command = command or typer.main.get_command(app)
    yield name, command
    for key, inner in getattr(command, "commands", {}).items():
        yield from commands(f"{name} {key}", inner)


def choices(kind):
    if get_origin(kind) is Literal:
        return get_args(kind)
    return [value for part in get_args(kind) for value in choices(part)]


def flags():
    for name, command in commands():
        for place, it in enumerate(command.params):
            spellings = [*it.opts, *it.secondary_opts] if it.opts[0][0] == "-" else [f"<{place}>"]
            default = "" if it.default in (None, False) else f" = {it.default}"
            yield from (f"{name} {flag}{default}{' is needed' * it.required}" for flag in spellings)
            kind = getattr(command.callback, "__annotations__", {}).get(it.name)
            yield from (f"{name} {spellings[0]} {value}" for value in choices(kind))


def surface():
    return list(dict.fromkeys([*names(wce), *flags()]))


if __name__ == "__main__":
    RECORD.write_text("".join(f"{line}\n" for line in surface()))
