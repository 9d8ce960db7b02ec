"""A corpus, and how to read it."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, TypeAlias

from wce.base.options import Options, Tokenize, checked
from wce.io.files import FilePath
from wce.io.lines import LineSource, References, WordFeatures
from wce.io.nbest import ListLike

Lists: TypeAlias = FilePath | Iterable[ListLike]


@dataclass(frozen=True)
class Inputs:
    """Doc."""

    lists: Lists | None = None
    _: KW_ONLY
    source: LineSource | None = None
    translations: LineSource | None = None
    word_features: WordFeatures = ()
    references: References | None = ()
    tags: LineSource | None = None
    tokenize: Tokenize | None = None
    lowercase: bool | None = None
    subwords: bool | None = None
    unescape: bool | None = None
    factors: bool | None = None
    protect: bool | None = None
    input_format: str | None = None
    costs: bool | None = None
    samples: bool | None = None
    log_base: float | None = None
    length_penalty: float | None = None
    first_id: int | None = None
    threads: int | None = None

    def _options(self) -> dict[str, Any]:
        return checked({name: getattr(self, name) for name in Options.__annotations__})


AnyInputs: TypeAlias = Inputs | Lists | None
# The fields that hold text, in the order that `inputs_of` takes them.
ROLES = ("lists", "source", "translations", "word_features", "references", "tags")


def is_given(value: object) -> bool:
    return value is not None and not (isinstance(value, tuple) and not value)


def inputs_of(
    lists: AnyInputs, options: Mapping[str, object], *beside: Any, **named: Any
) -> Inputs:
    """Joins a function's arguments. Those that are given replace what an `Inputs` has."""
    files = dict(zip(ROLES[1:], beside, strict=False)) | named
    given = {role: it for role, it in files.items() if is_given(it)} | checked(options)
    return replace(lists, **given) if isinstance(lists, Inputs) else Inputs(lists, **given)
