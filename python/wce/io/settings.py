"""The text settings of a run, which a model or lexicon fixes once it is trained."""

from collections.abc import Mapping
from typing import Any, ClassVar, Protocol, TypeAlias

from wce import _core
from wce.base.options import declared, flag, only
from wce.errors import OptionError
from wce.io.options import Languages, Reading, TextOptions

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


def core_settings(
    given: Mapping[str, object], owner: Owner | None = None, **more: bool
) -> _core.Settings:
    return _core.Settings(
        only(Reading, given) | only(Languages, given) | text_settings(given, owner) | more
    )
