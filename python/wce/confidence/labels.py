"""Which words are correct."""

from collections.abc import Iterator, Mapping
from typing import Unpack

from wce import _core
from wce.base.options import Tagging, TextOptions, checked, choice
from wce.io.corpus import Corpus
from wce.io.lines import LineSource, References, label_lines


def tagger_for(tagging: Tagging) -> _core.Tagger:
    choice("tagging", tagging, Tagging)
    return _core.Tagger(tagging)


def tag_lines(
    translations: LineSource,
    references: References,
    tagging: Tagging,
    gaps: bool,
    options: Mapping[str, object],
) -> Iterator[str]:
    tagger = tagger_for(tagging)
    given = checked(options, TextOptions.__annotations__) | {"threads": 1}
    corpus = Corpus(None, given, translations=translations, labels=label_lines(references))
    for lines in corpus.map(lambda batch: tagger.lines(batch, gaps)):
        yield from lines


def tag(
    translations: LineSource,
    references: References,
    tagging: Tagging = "wer",
    *,
    gaps: bool = False,
    **options: Unpack[TextOptions],
) -> list[list[str]]:
    """`"OK"` or `"BAD"` for each word of each translation, against its nearest reference.

    With `gaps`, N words get 2N + 1 tags: a gap, a word, a gap, and so on.
    """
    return [line.split() for line in tag_lines(translations, references, tagging, gaps, options)]
