"""How an option is declared and checked, and the few options that belong to no one layer.

Every option is declared once, in a group. Each layer declares its own groups, and each call and
command takes the groups that it uses.
"""

import functools
import inspect
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from types import UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    TypeAlias,
    TypedDict,
    TypeVar,
    Union,
    cast,
    get_args,
    get_origin,
)

from wce.errors import OptionError

Function = TypeVar("Function", bound=Callable[..., Any])


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def choice(name: str, value: object, choices: Any) -> None:
    """Refuses a value that is not among the `choices`: a `Literal` type, or some names."""
    names = get_args(choices) or tuple(choices)
    if value not in names:
        raise OptionError(f"{flag(name)} is {value!r}; choose from {', '.join(names)}")


def listed(given: str | Iterable[str]) -> list[str]:
    """Gives the names in `"a,b"`, or in a sequence of such strings."""
    parts = [given] if isinstance(given, str) else given
    return [name.strip() for part in parts for name in str(part).split(",")]


def number(name: str, value: Any, least: float, most: float = math.inf, kind: Any = float) -> Any:
    """Refuses a value that is out of range, or not of this `kind`: `float` or `int`."""
    is_of_kind = isinstance(value, Integral if kind is int else Real)
    if not is_of_kind or not least <= value <= min(most, 2**62):
        bounds = (
            f"of at least {least:.9g}" if most == math.inf else f"from {least:.9g} to {most:.12g}"
        )
        wanted = "a whole number" if kind is int else "a number"
        raise OptionError(f"{flag(name)} is {value!r}; give {wanted} {bounds}")
    return kind(value)


@dataclass(frozen=True)
class Option:
    """One option, for Python's calls, their docstrings and the command alike.

    `flag` is needed only where it is not the name's own, and is empty if the command has none.
    An option that `repeats` may be given several times to the command.
    """

    help: str
    default: Any = None
    bounds: tuple[float, float] = (0, math.inf)
    metavar: str | None = None
    repeats: bool = False
    flag: str | None = None
    choices: Sequence[str] = ()
    # What `declared` finds in the annotation: `bool`, `int`, `float`, `str`, or else `None`.
    kind: type | None = None

    def check(self, name: str, value: Any) -> Any:
        """Gives the value as a plain Python one, or refuses it."""
        if self.choices:
            choice(name, value, self.choices)
        elif self.kind is bool:
            if value not in (True, False):
                raise OptionError(f"{flag(name)} is {value!r}; give True or False")
            return bool(value)
        elif self.kind in (int, float):
            return number(name, value, *self.bounds, self.kind)
        return value


Switch: TypeAlias = bool | None

File = functools.partial(Option, metavar="FILE")
Files = functools.partial(Option, metavar="FILE", repeats=True)
Name = functools.partial(Option, metavar="NAME")
Tag = functools.partial(Option, metavar="TAG")
Names = functools.partial(Option, metavar="NAMES", repeats=True)
Share = functools.partial(Option, bounds=(0, 1))
Count = functools.partial(Option, bounds=(1, math.inf))
PythonOnly = functools.partial(Option, flag="")


class Threads(TypedDict, total=False):
    threads: Annotated[
        int | None,
        Option(
            "How many cores to use. The default is all of them. No result depends on it.",
            bounds=(1, 1024),
        ),
    ]


class Seed(TypedDict, total=False):
    seed: Annotated[
        int,
        Option(
            "The seed for all random choices, such as the folds of cross-validation.",
            0,
            (0, 2**31 - 1),
        ),
    ]


class Trials(Seed, total=False):
    trials: Annotated[int, Count("The number of trials of the randomization test.", 10_000)]


@functools.cache
def declared(group: Any) -> dict[str, Option]:
    """Gives the options of a group, which is a `TypedDict` with an `Option` on each field."""
    options = {}
    for name, annotation in group.__annotations__.items():
        kind, option = get_args(annotation)
        if get_origin(kind) in (Union, UnionType):
            kind = get_args(kind)[0]
        choices = get_args(kind) if get_origin(kind) is Literal else option.choices
        simple = kind if kind in (bool, int, float, str) else None
        options[name] = replace(option, kind=simple, choices=choices)
    return options


def is_given(value: object) -> bool:
    return value is not None and not (isinstance(value, tuple) and not value)


def checked(given: Mapping[str, object], known: Mapping[str, Option]) -> dict[str, Any]:
    """Checks the options that have a value, and leaves out those that are `None`."""
    options = {}
    for name, value in given.items():
        if name not in known:
            raise OptionError(f"there is no argument {name!r} here; it takes {', '.join(known)}")
        if is_given(value):
            options[name] = known[name].check(name, value)
    return options


def only(group: Any, options: Mapping[str, Any]) -> dict[str, Any]:
    """Picks a group's own out of some options."""
    return {name: options[name] for name in declared(group) if options.get(name) is not None}


def takes_options(function: Function) -> Function:
    """Checks a public function's `**options`, fills in their defaults, and shows them in `help`."""
    signature = inspect.signature(function)
    *own, rest = signature.parameters.values()
    known, own_names = declared(get_args(rest.annotation)[0]), [it.name for it in own]
    defaults = {name: it.default for name, it in known.items() if it.default is not None}

    @functools.wraps(function)
    def call(*arguments: Any, **given: Any) -> Any:
        options = defaults.copy()
        for name in own_names:
            if name in given:
                options[name] = given.pop(name)
        if given:
            options |= checked(given, known)
        return function(*arguments, **options)

    keywords = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=option.default)
        for name, option in known.items()
    ]
    vars(call)["__signature__"] = signature.replace(parameters=own + keywords)
    described = "".join(f"{name}\n    {option.help}\n" for name, option in known.items())
    written = inspect.cleandoc(function.__doc__ or "") + "\n"
    call.__doc__ = written.replace("**options\n", described)
    return cast(Function, call)
