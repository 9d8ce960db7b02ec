"""A corpus, and how to read it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, TypeAlias

from wce.base.options import Options, Tokenize, checked
from wce.io.files import FilePath
from wce.io.lines import LineSource, References, WordFeatures
from wce.io.nbest import ListLike

Lists: TypeAlias = FilePath | Iterable[ListLike]

Others: TypeAlias = FilePath | Sequence[LineSource] | Mapping[str, LineSource]


@dataclass(frozen=True)
class Inputs:
    """A corpus: its lists, the files beside them, and how to read them.

    Every function that takes `lists` takes one in their place. An argument that is given to the
    function too replaces the field of that name. Training reads the references or tags, and scoring
    passes them over.

    Parameters
    ----------
    lists
        A file of lists, XLIFF, TMX or a table, or an iterable with a list for each sentence.
    source
        The source sentences: a file, or a string for each.
    translations
        The sentences to judge, where they are not the best of each list.
    word_features
        Your own columns: for each, a file or a number for each word of each sentence.
    references
        A file, a string for each sentence, or several of either.
    tags
        `OK` or `BAD` for each word, in place of references.
    others
        Other engines' translations, which join each list: files, or lines by each engine's name.
    tokenize
        `whitespace`, or `unicode` for Unicode's word breaks.
    lowercase
        Whether to compare words without their case.
    subwords
        Whether to join BPE and SentencePiece pieces.
    unescape
        Whether to undo Moses' escapes.
    factors
        Whether to keep only the first factor of each word.
    protect
        Whether to keep markup and placeholders whole.
    input_format
        The program that wrote the lists. It is found from the file if this is not given.
    costs
        Whether lower scores are better.
    samples
        Whether the hypotheses were sampled, so that each draw weighs the same.
    log_base
        The base of the scores, if it is not e.
    length_penalty
        The scores were divided by the length to this power.
    first_id
        The id of the first list, if it is not 0.
    list_size
        The number of lines for each sentence, in a file of plain hypotheses.
    source_column, target_column
        Their names in a table, if they are not `source` and `target`. For TMX, their languages.
    with_columns
        A table's columns that hold other engines' translations.
    threads
        Without it, all cores.
    meaning
        Whether to compare meanings too, with a multilingual encoder. It needs `wce[meaning]`.
    encoder
        Another encoder than the default: its name on the model hub, or its folder.

    Examples
    --------
    >>> dev = wce.Inputs("examples/sample.nbest", references="examples/sample.de")
    >>> model = wce.train(dev)
    >>> next(model.score_corpus(dev)).id
    0
    """

    lists: Lists | None = None
    _: KW_ONLY
    source: LineSource | None = None
    translations: LineSource | None = None
    word_features: WordFeatures = ()
    references: References | None = ()
    tags: LineSource | None = None
    others: Others = ()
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
    list_size: int | None = None
    source_column: str | None = None
    target_column: str | None = None
    with_columns: Sequence[str] | None = None
    threads: int | None = None
    meaning: bool | None = None
    encoder: FilePath | None = None

    def _options(self) -> dict[str, Any]:
        return checked({name: getattr(self, name) for name in Options.__annotations__})


AnyInputs: TypeAlias = Inputs | Lists | None
# The fields that hold text, in the order that `inputs_of` takes them.
ROLES = ("lists", "source", "translations", "word_features", "references", "tags", "others")


def is_given(value: object) -> bool:
    return value is not None and not (isinstance(value, tuple) and not value)


def inputs_of(
    lists: AnyInputs, options: Mapping[str, object], *beside: Any, **named: Any
) -> Inputs:
    """Joins a function's arguments. Those that are given replace what an `Inputs` has."""
    files = dict(zip(ROLES[1:], beside, strict=False)) | named
    given = {role: it for role, it in files.items() if is_given(it)} | checked(options)
    return replace(lists, **given) if isinstance(lists, Inputs) else Inputs(lists, **given)
