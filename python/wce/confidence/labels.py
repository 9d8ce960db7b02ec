"""Which words are correct."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import TypeVar, Unpack

from wce import _core
from wce.base.options import choice, takes_options
from wce.confidence.options import Tagging, TagOptions
from wce.io.corpus import Corpus
from wce.io.inputs import Inputs, inputs_of
from wce.io.lines import LineSource, References

Part = TypeVar("Part")
Result = TypeVar("Result")


def map_with_tagger(
    corpus: Corpus,
    compute: Callable[[int, _core.Batch], Part],
    finish: Callable[[Part, _core.Tagger], Result],
) -> Iterator[Result]:
    """As the corpus's `numbered_map`, in two steps. The second may tag the batch.

    Either step may run on any thread.
    """
    in_order = _core.Tagger()

    def work(number: int, batch: _core.Batch) -> Callable[[], Result]:
        part = compute(number, batch)
        # The first lines of a file of tags settle its layout, so its batches wait for their turn.
        if batch.has_given_tags():
            return lambda: finish(part, in_order)
        result = finish(part, _core.Tagger())
        return lambda: result

    for finished in corpus.numbered_map(work):
        with corpus.naming():
            result = finished()
        yield result


def tag_lines(inputs: Inputs, tagging: Tagging, gaps: bool | None) -> Iterator[str]:
    tagger, corpus = _core.Tagger(), Corpus(inputs._with(threads=1), labelled=True)
    return chain.from_iterable(corpus.map(lambda batch: tagger.lines(batch, tagging, bool(gaps))))


@takes_options
def tag(
    translations: LineSource,
    references: References,
    tagging: Tagging = "wer",
    **options: Unpack[TagOptions],
) -> list[list[str]]:
    """Tags each word of some translations as right or wrong, by the nearest reference.

    Parameters
    ----------
    translations
        A file, or a string for each sentence.
    references
        A file, a string for each sentence, or several of either.
    tagging
        The rule by which a reference decides whether a word is right.
    **options

    Returns
    -------
    list[list[str]]
        `"OK"` or `"BAD"` for each word of each translation.

    Examples
    --------
    >>> wce.tag(["das alte Haus"], ["ein altes Haus"])
    [['BAD', 'BAD', 'OK']]
    """
    choice("tagging", tagging, Tagging)
    inputs = inputs_of(Inputs(translations=translations, references=references), options)
    return [line.split() for line in tag_lines(inputs, tagging, options.get("gaps"))]
