"""A corpus, and how to read it."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import make_dataclass
from typing import TYPE_CHECKING, Annotated, Any, Self, TypeAlias, TypedDict, Unpack

from wce.base.options import File, declared, only, takes_options
from wce.io.arrow import ArrowTable
from wce.io.files import FilePath
from wce.io.nbest import ListLike
from wce.io.options import (
    Beside,
    Labels,
    LanguageColumns,
    Languages,
    Options,
    Pooling,
    VerdictColumn,
)
from wce.io.tokens import TokenLists

Lists: TypeAlias = FilePath | Iterable[ListLike | str] | TokenLists | ArrowTable


# These groups are not in `wce.io.options`, because a memory may itself be an `Inputs`.
class Remembering(TypedDict, total=False):
    memory: Annotated[
        "AnyInputs",
        File(
            "A bilingual file from which to learn which words translate each other. It may be"
            " the input itself."
        ),
    ]


class CorpusOptions(Options, Languages, LanguageColumns, VerdictColumn, Remembering):
    """What `Inputs` holds beside its files."""


class InputOptions(Beside, Labels, Pooling, CorpusOptions):
    """Of `Inputs`."""


if TYPE_CHECKING:
    from types import SimpleNamespace as Fields
else:
    Fields = make_dataclass("Fields", ["lists", *declared(InputOptions)], frozen=True, init=False)


class Inputs(Fields):
    """A corpus: its lists, the files beside them, and how to read them.

    Every function that takes `lists` takes one in their place. An argument that is given to the
    function too replaces the field of that name. Training reads the references or tags, and scoring
    passes them over.

    Examples
    --------
    >>> dev = wce.Inputs("examples/sample.nbest", references="examples/sample.de")
    >>> model = wce.train(dev)
    >>> next(model.score_corpus(dev)).id
    0
    """

    @takes_options
    def __init__(self, lists: Lists | None = None, **options: Unpack[InputOptions]) -> None:
        """Checks the options. Each becomes an attribute, which is `None` if it is not given.

        Parameters
        ----------
        lists
            A file of lists, XLIFF, TMX or a table, an Arrow table, `TokenLists`, or an iterable
            with a list for each sentence.
        **options
        """
        vars(self).update(dict.fromkeys(declared(InputOptions)) | options, lists=lists)

    def _options(self) -> dict[str, Any]:
        """Gives those that say how to read the files."""
        return only(CorpusOptions, vars(self))

    def _with(self, **changes: Any) -> Self:
        changed = copy(self)
        vars(changed).update(changes)
        return changed


AnyInputs: TypeAlias = Inputs | Lists | None
# The attributes that hold text.
ROLES = ("lists", "source", "translations", "word_features", "references", "tags", "others")


def inputs_of(lists: AnyInputs, options: Mapping[str, object]) -> Inputs:
    """Joins a function's arguments. Those that are given replace what an `Inputs` has."""
    inputs = lists if isinstance(lists, Inputs) else Inputs(lists)
    return inputs._with(**only(InputOptions, options))
