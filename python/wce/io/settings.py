"""The text settings of a run, which a model or lexicon fixes once it is trained."""

from collections.abc import Mapping
from typing import Any, ClassVar, Protocol, TypeAlias

from wce import _core
from wce.base.options import declared, flag, only
from wce.errors import OptionError
from wce.io.options import TextOptions

Text: TypeAlias = dict[str, Any]

PLAIN_TEXT: Text = dict.fromkeys(declared(TextOptions), False) | {"tokenize": "whitespace"}
RAW_TEXT: Text = PLAIN_TEXT | {"tokenize": "unicode", "protect": True}


class Owner(Protocol):
    """A model or lexicon, with the text settings that it was trained with."""

    KIND: ClassVar[str]
    _text: Text | None
    # For what is not given, where it has no settings of its own.
    _defaults: Text


def text_settings(given: Mapping[str, object], owner: Owner | None = None) -> Text:
    """Gives every text setting. What a model or lexicon has stored may not be contradicted."""
    if owner is None or owner._text is None:
        return (owner._defaults if owner else PLAIN_TEXT) | only(TextOptions, given)
    for name, value in owner._text.items():
        if given.get(name, value) != value:
            had = f"with {flag(name)}" if value else f"without {flag(name)}"
            had += f" {value}" if isinstance(value, str) else ""
            raise OptionError(
                f"the {owner.KIND.split()[-1]} was trained {had}; train it again with this option, "
                "or leave the option out if your text is like the training text"
            )
    return owner._text


def tokenizer_of(text: Text) -> _core.Tokenizer:
    """Gives the core's form of some text settings. One that is missing is as for plain text."""
    return _core.Tokenizer(
        tokenize=text.get("tokenize", "whitespace"),
        lowercase=text.get("lowercase", False),
        subwords=text.get("subwords", False),
        unescape=text.get("unescape", False),
        factors=text.get("factors", False),
        protect=text.get("protect", False),
    )


def core_settings(
    given: Mapping[str, Any],
    owner: Owner | None = None,
    *,
    or_plain: bool = False,
    keeps_fields: bool = False,
    keeps_lines: bool = False,
    rejects: bool = False,
    needs_no_words: bool = False,
    is_metric: bool = False,
) -> _core.Settings:
    """Picks out of a call's options those that say how the core is to read the input.

    A job that `is_metric` takes the text as raw, unless the options say how to split it.
    """
    return _core.Settings(
        tokenizer_of(text_settings(given, owner)),
        input_format=given.get("input_format"),
        costs=given.get("costs"),
        samples=given.get("samples") or False,
        log_base=given.get("log_base"),
        length_penalty=given.get("length_penalty"),
        first_id=given.get("first_id") or 0,
        source_language=given.get("source_language"),
        target_language=given.get("target_language"),
        list_size=given.get("list_size"),
        or_plain=or_plain,
        keeps_fields=keeps_fields,
        keeps_lines=keeps_lines,
        rejects=rejects,
        needs_no_words=needs_no_words,
        is_raw=is_metric and "tokenize" not in given,
    )
