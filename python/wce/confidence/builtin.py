"""The model that needs no training."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import as_file, files
from typing import Any, Literal, TypeAlias, Unpack, cast, get_args

from wce.base.options import Options, choice
from wce.confidence.model import Model
from wce.confidence.results import ScoredSentence
from wce.io.encoder import Encoder, wants_meaning
from wce.io.files import FilePath
from wce.io.inputs import AnyInputs, inputs_of
from wce.io.lines import LineSource
from wce.io.nbest import ListLike

Builtin: TypeAlias = Literal["reference", "errors", "meaning"]


@cache
def builtin_model(name: Builtin = "reference") -> Model:
    """A model that needs no training.

    Parameters
    ----------
    name
        `reference` is behind `wce.score`, and says whether a word would match a reference.
        `errors` is behind `wce.review`, and says whether a reviewer would leave it unmarked.
        `meaning` says the same with the help of an encoder.

    Returns
    -------
    Model
        The same one each time.

    Examples
    --------
    >>> wce.builtin_model().threshold
    0.5
    """
    choice("name", name, Builtin)
    if name != "reference":
        with as_file(files("wce.confidence").joinpath(f"{name}.wce")) as path:
            return Model.load(path)
    content = files("wce.confidence").joinpath("builtin.json").read_bytes()
    return Model._from_content(json.loads(content))


def score(
    hypotheses: ListLike,
    scores: Sequence[float] | None = None,
    *,
    source: str | None = None,
    translation: str | Mapping[str, Any] | None = None,
    threshold: float | None = None,
    alternatives: bool = False,
    gaps: bool = False,
    **options: Unpack[Options],
) -> ScoredSentence:
    """Judges one sentence with the built-in model.

    Parameters
    ----------
    hypotheses
        One list: an `NBestList`, or strings with the best first.
    scores
        A log-probability for each hypothesis.
    source
        The source sentence.
    translation
        The text to judge, where it is not the best hypothesis.
    threshold
        Words below this confidence are doubtful. Without it, the model's own.
    alternatives
        Whether to add what the list has in each doubtful word's place.
    gaps
        Whether to judge the gaps too, where words may be missing.
    **options
        How to read and split the text, as for `Inputs`.

    Returns
    -------
    ScoredSentence
        The text, with a confidence for each word.

    Examples
    --------
    >>> [(word.word, word.ok) for word in wce.score(["das Haus", "ein Haus", "dieses Haus"]).words]
    [('das', False), ('Haus', True)]
    """
    return open_model(None, options=options).score(
        hypotheses,
        scores,
        source=source,
        translation=translation,
        threshold=threshold,
        alternatives=alternatives,
        gaps=gaps,
        **options,
    )


def score_corpus(
    lists: AnyInputs,
    *,
    source: LineSource | None = None,
    translations: LineSource | None = None,
    threshold: float | None = None,
    alternatives: bool = False,
    gaps: bool = False,
    **options: Unpack[Options],
) -> Iterator[ScoredSentence]:
    """Judges each sentence with the built-in model, lazily and in order.

    Parameters
    ----------
    lists
        The n-best lists: a file, an iterable with a list for each sentence, or `Inputs`.
    source
        The source sentences: a file, or a string for each.
    translations
        The sentences to judge, where they are not the best of each list.
    threshold
        Words below this confidence are doubtful. Without it, the model's own.
    alternatives
        Whether to add what the list has in each doubtful word's place.
    gaps
        Whether to judge the gaps too, where words may be missing.
    **options
        How to read and split the text, as for `Inputs`.

    Returns
    -------
    Iterator[ScoredSentence]
        One for each sentence.

    Examples
    --------
    >>> sum(1 for _ in wce.score_corpus("examples/sample.nbest"))
    40
    """
    inputs = inputs_of(lists, options, source, translations)
    return open_model(None, options=inputs._options()).score_corpus(
        inputs, threshold=threshold, alternatives=alternatives, gaps=gaps
    )


def open_model(
    given: Model | FilePath | None,
    default: Builtin = "reference",
    options: Mapping[str, Any] | None = None,
) -> Model:
    """A built-in model's name stands for it, unless there is such a file."""
    if isinstance(given, Model):
        return given
    if given is None or (given in get_args(Builtin) and not os.path.isfile(given)):
        default = "meaning" if wants_meaning(options or {}) else default
        return builtin_model(cast(Builtin, given or default))
    return Model.load(given)


def reviewer_for(encoder: Encoder | None) -> Model:
    """The best built-in model that works beside this encoder."""
    if (
        encoder
        and (builtin_model("meaning")._encoder or {})["weights"] == encoder.record["weights"]
    ):
        return builtin_model("meaning")
    return builtin_model("errors")
