"""The option groups that many calls share, and their checks."""

import math
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, ClassVar, Literal, Protocol, TypeAlias, TypedDict, cast, get_args

from wce import _core
from wce.errors import OptionError

Tokenize: TypeAlias = Literal["whitespace", "unicode"]
Tagging: TypeAlias = Literal["wer", "per", "perr", "wmt", "wmt22"]
# Each is a module of `wce.confidence.learners`.
Classifier: TypeAlias = Literal["pls", "naive-bayes", "boosted"]
Metric: TypeAlias = Literal["bleu", "chrf"]
FigureFormat: TypeAlias = Literal["svg", "png"]
Offsets: TypeAlias = Literal["code-points", "utf-16"]
Criterion: TypeAlias = Literal["mcc", "cer"]


class TextOptions(TypedDict, total=False):
    """How text becomes words. `None` is the same as leaving an option out."""

    tokenize: Tokenize | None
    lowercase: bool | None
    subwords: bool | None
    unescape: bool | None
    factors: bool | None
    protect: bool | None


class Options(TextOptions, total=False):
    """The text options, and how to read lists."""

    input_format: str | None
    costs: bool | None
    samples: bool | None
    log_base: float | None
    length_penalty: float | None
    first_id: int | None
    list_size: int | None
    source_column: str | None
    target_column: str | None
    with_columns: Sequence[str] | None
    threads: int | None
    meaning: bool | None
    encoder: str | os.PathLike[str] | None


Text: TypeAlias = dict[str, Any]

PLAIN_TEXT: Text = dict.fromkeys(TextOptions.__annotations__, False) | {"tokenize": "whitespace"}
RAW_TEXT: Text = PLAIN_TEXT | {"tokenize": "unicode", "protect": True}
MOST_THREADS = 1024


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def choice(name: str, value: object, choices: Any) -> None:
    """`choices` is a `Literal` type, or the names themselves."""
    names = get_args(choices) or tuple(choices)
    if value not in names:
        raise OptionError(f"{flag(name)} is {value!r}; choose from {', '.join(names)}")


def listed(given: str | Iterable[str]) -> list[str]:
    """The names in `"a,b"`, or in a sequence."""
    return [it.strip() for it in given.split(",")] if isinstance(given, str) else list(given)


def whole(name: str, value: object, least: int, most: int = 2**62) -> int:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        bounds = f"of at least {least}" if most == 2**62 else f"from {least} to {most}"
        raise OptionError(f"{flag(name)} is {value!r}; give a whole number {bounds}")
    return int(value)


def number(name: str, value: object, least: float, most: float = math.inf) -> float:
    if not isinstance(value, Real) or not math.isfinite(value) or not least <= float(value) <= most:
        bounds = f"of at least {least:g}" if most == math.inf else f"from {least:g} to {most:g}"
        raise OptionError(f"{flag(name)} is {value!r}; give a number {bounds}")
    return float(value)


def checked(
    options: Mapping[str, object], known: Collection[str] = Options.__annotations__
) -> dict[str, Any]:
    """The options that are given, as plain Python values."""
    given: dict[str, Any] = {}
    for name, value in options.items():
        if name not in known:
            raise OptionError(
                f"there is no argument {name!r}; see help() for the function's own, "
                f"besides which it takes {', '.join(known)}"
            )
        if value is not None:
            given[name] = _checked(name, value)
    return given


def _checked(name: str, value: object) -> object:
    match name:
        case "tokenize" | "input_format":
            choice(name, value, Tokenize if name == "tokenize" else _core.input_formats())
            return value
        case "log_base":
            return number(name, value, 1.000001)
        case "length_penalty":
            return number(name, value, -10, 10)
        case "first_id":
            return whole(name, value, 0)
        case "list_size":
            return whole(name, value, 1)
        case "source_column" | "target_column":
            return str(value)
        case "with_columns":
            is_several = isinstance(value, Iterable) and not isinstance(value, str)
            return list(map(str, cast(Iterable[object], value if is_several else [value])))
        case "encoder":
            if not isinstance(value, str | os.PathLike):
                raise OptionError(f"--encoder is {value!r}; give a model's name or a folder")
            return os.fspath(value)
        case "threads":
            return whole(name, value, 1, MOST_THREADS)
    if value not in (True, False):
        raise OptionError(f"{flag(name)} is {value!r}; give True or False")
    return bool(value)


def seed_of(seed: object) -> int:
    return whole("seed", seed, 0, 2**31 - 1)


def thread_count(threads: int | None) -> int:
    return checked({"threads": threads}).get("threads") or _core.available_threads()


class Owner(Protocol):
    """A model or lexicon, with the text settings that it was trained with."""

    KIND: ClassVar[str]
    _text: Text | None
    # For what is not given, where it has no settings of its own.
    _defaults: Text


def text_settings(given: Mapping[str, object], owner: Owner | None = None) -> Text:
    """Every text setting. What a model or lexicon has stored holds, and may not be contradicted."""
    if owner is None or owner._text is None:
        defaults = owner._defaults if owner else PLAIN_TEXT
        text = {name: given.get(name, default) for name, default in defaults.items()}
        # The rules for these three have changed. What was stored before names no edition.
        has_rules = text["tokenize"] == "unicode" or text["subwords"] or text["protect"]
        return text | {"edition": 2} if has_rules else text
    for name, value in owner._text.items():
        if given.get(name, value) != value:
            had = f"with {flag(name)}" if value else f"without {flag(name)}"
            had += f" {value}" if isinstance(value, str) else ""
            raise OptionError(
                f"the {owner.KIND.split()[-1]} was trained {had}; train it again with this option, "
                "or leave the option out if your text is like the training text"
            )
    return owner._text


def core_settings(options: Mapping[str, object], owner: Owner | None = None) -> _core.Settings:
    given = checked(options)
    return _core.Settings(given | text_settings(given, owner))
