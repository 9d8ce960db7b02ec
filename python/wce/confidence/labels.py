"""Which words are correct."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Unpack

from wce import _core
from wce.base.options import Tagging, TextOptions, checked, choice
from wce.io.corpus import Corpus
from wce.io.inputs import Inputs
from wce.io.lines import LineSource, References


def tagger_for(tagging: Tagging) -> _core.Tagger:
    choice("tagging", tagging, Tagging)
    return _core.Tagger(tagging)


def tag_lines(inputs: Inputs, tagging: Tagging, gaps: bool) -> Iterator[str]:
    tagger, corpus = tagger_for(tagging), Corpus(replace(inputs, threads=1), labelled=True)
    return chain.from_iterable(corpus.map(lambda batch: tagger.lines(batch, gaps)))


def tag(
    translations: LineSource,
    references: References,
    tagging: Tagging = "wer",
    *,
    gaps: bool = False,
    **options: Unpack[TextOptions],
) -> list[list[str]]:
    """Tags each translation against its nearest reference.

    Parameters
    ----------
    translations
        A file, or a string for each sentence.
    references
        A file, a string for each sentence, or several of either.
    tagging
        How references tag the words.
    gaps
        Whether N words get 2N + 1 tags: a gap, a word, a gap, and so on.
    **options
        The text options, as for `Inputs`.

    Returns
    -------
    list[list[str]]
        `"OK"` or `"BAD"` for each word of each translation.

    Examples
    --------
    >>> wce.tag(["das alte Haus"], ["ein altes Haus"])
    [['BAD', 'BAD', 'OK']]
    """
    given = checked(options, TextOptions.__annotations__)
    inputs = Inputs(translations=translations, references=references, **given)
    return [line.split() for line in tag_lines(inputs, tagging, gaps)]
