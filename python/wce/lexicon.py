"""Word translation probabilities."""

from collections.abc import Mapping
from typing import Any, Self, Unpack

from wce import _core
from wce.base import progress
from wce.base.options import Text, TextOptions, checked, choice, text_settings, thread_count, whole
from wce.errors import InputError, naming
from wce.io.files import FilePath
from wce.io.lines import Lines, LineSource, parallel_blocks
from wce.io.word_tables import Writer, read_tables
from wce.storage.archive import is_archive, pack_text, unpack_text
from wce.storage.stored import Stored


class Lexicon(Stored):
    """p(target word | source word), and the reverse. Make one with `train` or `load`."""

    KIND = "lexicon"

    def __init__(self, tables: _core.Lexicon, text: Text | None, origin: dict[str, Any]) -> None:
        self._tables, self._text, self._origin = tables, text, origin

    @classmethod
    def train(
        cls,
        source: LineSource,
        target: LineSource,
        *,
        iterations: int = 5,
        threads: int | None = None,
        **options: Unpack[TextOptions],
    ) -> Self:
        """Trains IBM Model 1 in both directions, on two files or iterables of parallel lines."""
        iterations, text = training_settings(iterations, options)
        bitext = _core.Bitext(_core.Settings(text), thread_count(threads))
        pairs, names = read_bitext(bitext, source, target)
        with naming(names), progress.track("Training Model 1", 2 * iterations) as report:
            tables = bitext.train(iterations, report)
        return cls(tables, text, {"sentence_pairs": pairs, "iterations": iterations})

    @classmethod
    def from_table(
        cls,
        table: FilePath,
        *,
        reverse: FilePath | None = None,
        writer: Writer | None = None,
        source_vocabulary: FilePath | None = None,
        target_vocabulary: FilePath | None = None,
    ) -> Self:
        """Reads p(target | source) as Moses, GIZA++ or fast_align wrote it.

        `reverse` is the same tool's table for the other direction. The vocabularies are the
        `.vcb` files of a GIZA++ table of ids, where they do not lie beside it.
        """
        if writer is not None:
            choice("writer", writer, Writer)
        tables, found = read_tables(table, reverse, writer, source_vocabulary, target_vocabulary)
        return cls(tables, None, {"imported_from": found})

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Opens a file that `save` wrote, or another tool's table."""
        return super().load(path) if is_archive(path) else cls.from_table(path)

    def probability(self, target: str, source: str) -> float:
        """p(target | source), or 0 for a pair that was never seen. `""` is the empty word."""
        return self._tables.probability(target, source)

    def reverse_probability(self, source: str, target: str) -> float:
        """p(source | target), or 0 for a pair that was never seen. `""` is the empty word."""
        return self._tables.reverse_probability(source, target)

    def describe(self) -> dict[str, Any]:
        names = ("source_words", "target_words", "pairs", "reverse_pairs")
        sizes = dict(zip(names, self._tables.sizes(), strict=True))
        return {"kind": self.KIND, **sizes, **self._origin, "text": self._text}

    def _content(self) -> dict[str, Any]:
        source, target, forward, reverse = self._tables.parts()
        return {
            "text": self._text,
            "origin": self._origin,
            "source_words": pack_text(source),
            "target_words": pack_text(target),
            "forward": forward,
            "reverse": reverse,
        }

    @classmethod
    def _from_content(cls, content: dict[str, Any]) -> Self:
        tables = _core.Lexicon(
            unpack_text(content["source_words"]),
            unpack_text(content["target_words"]),
            tuple(content["forward"]),
            tuple(content["reverse"]),
        )
        return cls(tables, content["text"], content["origin"])


def training_settings(iterations: int, options: Mapping[str, object]) -> tuple[int, Text]:
    text = text_settings(checked(options, TextOptions.__annotations__), None, "")
    return whole("iterations", iterations, 1, 1000), text


def read_bitext(
    bitext: _core.Bitext, source: LineSource, target: LineSource
) -> tuple[int, dict[str | None, str]]:
    """Gives the number of pairs, and the files' names as `naming` takes them."""
    files = [Lines(source, "source"), Lines(target, "target")]
    pairs, names = 0, {"source": files[0].name, None: files[1].name}
    with naming(names), progress.track("Reading parallel text") as report:
        for sources, targets in parallel_blocks(files):
            bitext.add(sources, targets)
            pairs += len(sources)
            report(pairs)
    if not pairs:
        raise InputError("it is empty", files[0].name)
    return pairs, names


def open_lexicon(given: Lexicon | FilePath | None) -> Lexicon | None:
    return given if given is None or isinstance(given, Lexicon) else Lexicon.load(given)


def text_of(lexicon: Lexicon | None) -> tuple[Text | None, str]:
    """What `Corpus` takes as `stored`."""
    return lexicon._text if lexicon else None, "lexicon"
