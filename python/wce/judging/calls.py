"""Reviewing from Python."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, Unpack

from wce import _core
from wce.base.options import takes_options
from wce.confidence.results import RESULT_CLASSES, ScoredSentence
from wce.confidence.streams import SentenceStream
from wce.errors import InputError, OptionError
from wce.io.encoder import attach_vectors
from wce.io.inputs import AnyInputs, inputs_of
from wce.io.memory import open_memory
from wce.io.nbest import ListLike
from wce.io.settings import core_settings, text_settings
from wce.judging.judge import Judging, with_plain_texts
from wce.judging.options import ReviewCorpusOptions, ReviewOptions


@takes_options
def review(
    translation: str | ListLike,
    others: Iterable[str] | Mapping[str, str] = (),
    **options: Unpack[ReviewOptions],
) -> ScoredSentence:
    """Checks one translation against its source and other translations of it.

    The checks need the `source` or `others`. Doubtful words and suggestions need `others`, a
    `memory` or log-probabilities.

    Parameters
    ----------
    translation
        The text to judge, or an `NBestList` whose best hypothesis is judged.
    others
        Other engines' translations of the same source, as a list, or as a dict by each engine's
        name.
    **options

    Returns
    -------
    ScoredSentence
        The translation with its `risk` of a major error, the `issues` that the checks found, its
        doubtful `spans` and any `suggestions`.

    Examples
    --------
    >>> found = wce.review("Take 40.", ["Take 4.", "Have 4."], source="Nimm 4.")
    >>> found.issues[0].message
    'The source has 4; the translation has 40'
    """
    judging = Judging.of(options, reviews=True)
    if isinstance(others, Mapping):
        entries: list[Any] = [{"text": text, "system": name} for name, text in others.items()]
    else:
        entries = [others] if isinstance(others, str) else list(others)
    if isinstance(translation, str):
        translation = {"translation": translation, "hypotheses": entries, "wce:verbatim": True}
    elif translation is None or isinstance(translation, float):
        raise InputError(f"the translation is {translation}; give a string, which may be empty")
    elif entries:
        raise OptionError("a list holds its own others; give `others` with one translation")
    settings = core_settings(options, judging.model)
    batch = _core.single(settings, translation, None, options.get("source"))
    attach_vectors(batch, options, judging.model)
    if "memory" in options and (
        memory := open_memory(inputs_of(None, options), text_settings(options, judging.model))
    ):
        memory.inform(batch)
    return judging.arranged(judging.judge()(batch)).sentences(RESULT_CLASSES)[0]


@takes_options
def review_corpus(
    lists: AnyInputs = None, **options: Unpack[ReviewCorpusOptions]
) -> SentenceStream:
    """Checks each segment of a file or a corpus, as `review` does.

    The results are computed as you take them, unless a `budget` or `sort` needs them all first.

    Parameters
    ----------
    lists
        A file of translations or of lists, an iterable of either, or `Inputs`.
    **options

    Returns
    -------
    Iterator[ScoredSentence]
        One for each segment, or with `all`, for each output.

    Examples
    --------
    >>> found = wce.review_corpus("examples/t5-small.de", others=["examples/llm.de"])
    >>> next(found).system
    't5-small'
    """
    inputs = with_plain_texts(inputs_of(lists, options))
    judging = Judging.of(inputs._options() | options, reviews=True)
    return SentenceStream(partial(judging.map, judging.open(inputs)))
