"""Reviewing from Python."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Unpack

from wce import _core
from wce.base.options import Options, core_settings
from wce.confidence.model import Model
from wce.confidence.results import ScoredSentence
from wce.errors import InputError, OptionError
from wce.io.encoder import encoded
from wce.io.files import FilePath, is_path, refuse_frame
from wce.io.glossary import Terms
from wce.io.inputs import AnyInputs, Others, inputs_of
from wce.io.lines import LineSource
from wce.io.nbest import ListLike
from wce.triage.reviewer import Order, Reviewer


def review(
    translation: str | ListLike,
    others: Iterable[str] | Mapping[str, str] = (),
    *,
    source: str | None = None,
    model: Model | FilePath | None = None,
    threshold: float | None = None,
    budget: float | None = None,
    glossary: Terms | None = None,
    skip: str | Iterable[str] = (),
    **options: Unpack[Options],
) -> ScoredSentence:
    """Says what a reviewer would correct in one translation.

    Parameters
    ----------
    translation
        The text to judge, or one list.
    others
        Other engines' translations, perhaps by each engine's name.
    source
        The source sentence.
    model
        A model from `train(ratings=True)`, or its file. Without it, the built-in one.
    threshold
        Words below this confidence are marked. Without it, the model's own.
    budget
        Marks this share of the words, the most doubtful, in place of a threshold.
    glossary
        A table of terms, or each term of the source with its translations.
    skip
        Kinds of check to turn off.
    **options
        How to read and split the text, as for `Inputs`.

    Returns
    -------
    ScoredSentence
        With its `risk`, `issues`, and a severity for each span.

    Examples
    --------
    >>> found = wce.review("Take 40.", ["Take 4.", "Have 4."], source="Nimm 4.")
    >>> found.issues[0].message
    'The source has 4; the translation has 40'
    """
    reviewer = Reviewer.of(model, threshold, budget, glossary, skip, options=options)
    named = (
        others.items()
        if isinstance(others, Mapping)
        else [(None, it) for it in ([others] if isinstance(others, str) else others)]
    )
    entries = [{"text": text, "system": name} for name, text in named]
    if isinstance(translation, str):
        translation = {"translation": translation, "hypotheses": entries, "wce:verbatim": True}
    elif translation is None or isinstance(translation, float):
        raise InputError(f"the translation is {translation}; give a string, which may be empty")
    elif entries:
        raise OptionError("a list holds its own others; give `others` with one translation")
    batch = _core.single(core_settings(options, reviewer.model), translation, None, source)
    return reviewer.arranged(reviewer.judge()(encoded(batch, options, reviewer.model))).sentences()[
        0
    ]


def review_corpus(
    lists: AnyInputs | Iterable[str] = None,
    *,
    others: Others = (),
    source: LineSource | None = None,
    translations: LineSource | None = None,
    all: bool = False,
    model: Model | FilePath | None = None,
    threshold: float | None = None,
    budget: float | None = None,
    glossary: Terms | None = None,
    skip: str | Iterable[str] = (),
    sort: Order = "input",
    **options: Unpack[Options],
) -> Iterator[ScoredSentence]:
    """Reviews each segment, lazily unless there is a `budget` or an order to `sort` by.

    Parameters
    ----------
    lists
        A file of translations or of lists, an iterable of either, or `Inputs`.
    others
        Other engines' translations: files, or lines by each engine's name.
    source
        The source sentences: a file, or a string for each.
    translations
        The sentences to judge, where they are not the best of each list.
    all
        Whether to judge each output against the rest, with a result for each.
    model
        A model from `train(ratings=True)`, or its file. Without it, the built-in one.
    threshold
        Words below this confidence are marked. Without it, the model's own.
    budget
        Marks this share of the words, the most doubtful, in place of a threshold.
    glossary
        A table of terms, or each term of the source with its translations.
    skip
        Kinds of check to turn off.
    sort
        With `risk`, what finds the most for each word read comes first.
    **options
        How to read and split the text, as for `Inputs`.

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
    if isinstance(lists, Iterable) and not is_path(lists):
        refuse_frame(lists, None)
        plain = {"wce:verbatim": True}
        lists = (plain | {"hypotheses": [it]} if isinstance(it, str) else it for it in lists)
    inputs = inputs_of(lists, options, source, translations, others=others)
    reviewer = Reviewer.of(model, threshold, budget, glossary, skip, all, sort, inputs._options())
    return chain.from_iterable(reviewer.map(reviewer.open(inputs), _core.Reports.sentences))
