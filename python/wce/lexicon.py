"""Word translation probabilities."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from typing import Annotated, Any, Self, TypeAlias, TypedDict, Unpack

from wce import _core
from wce.base import progress
from wce.base.options import File, Option, Threads, takes_options
from wce.base.parallel import thread_count
from wce.base.workers import Workers
from wce.errors import InputError, naming
from wce.io.files import FilePath
from wce.io.lines import Lines, LineSource, parallel_blocks
from wce.io.options import TextOptions, WordTableOptions
from wce.io.settings import PLAIN_TEXT, Text, text_settings, tokenizer_of
from wce.io.word_tables import read_tables
from wce.storage.archive import is_archive, pack_text, unpack_text
from wce.storage.stored import Stored

# Gives a shard's parallel text, from a number of threads and the vocabularies to start from.
Part: TypeAlias = Callable[..., _core.Bitext]


class LexiconOptions(TextOptions, Threads, total=False):
    iterations: Annotated[
        int, Option("The number of rounds of expectation maximization.", 5, (1, 1000))
    ]


class Lexicon(Stored):
    """Word translation probabilities in both directions. Make one with `train` or `load`.

    Examples
    --------
    >>> lexicon = wce.Lexicon.train(["the house", "the dog"], ["das Haus", "der Hund"])
    >>> lexicon.describe()["target_words"]
    4
    """

    KIND = "lexicon"

    def __init__(self, tables: _core.Tables, text: Text | None, origin: dict[str, Any]) -> None:
        self._tables, self._text, self._origin = tables, text, origin

    @classmethod
    @takes_options
    def train(
        cls, source: LineSource, target: LineSource, **options: Unpack[LexiconOptions]
    ) -> Self:
        """Trains IBM Model 1 in both directions.

        Parameters
        ----------
        source, target
            The two sides of a parallel corpus. Each is the name of a file, or a string for each
            sentence.
        **options

        Returns
        -------
        Lexicon
            The trained lexicon, which remembers how its text was split into words.

        Examples
        --------
        >>> lexicon = wce.Lexicon.train(["the house", "the dog"], ["das Haus", "der Hund"])
        >>> lexicon.describe()["sentence_pairs"]
        2
        """
        text, threads = text_settings(options), options.get("threads")
        # The text may be a pipe, so it is read once and kept.
        read = cache(partial(read_bitext, text, source, target, thread_count(threads)))
        return cls._trained(
            [lambda *_: read()], options["iterations"], text, Workers(None, threads)
        )

    @classmethod
    def _trained(cls, parts: Sequence[Part], iterations: int, text: Text, workers: Workers) -> Self:
        *sides, pairs = zip(*workers.map("Reading", _vocabularies, parts), strict=True)
        words = [_united(side) if len(parts) > 1 else side[0] for side in sides]
        counts = None
        with progress.track("Training Model 1", iterations) as report:
            for done in range(1, iterations + 1):
                work = partial(_counts, words, counts, len(parts) == 1 and not workers.client)
                counts = workers.sum(f"Iteration {done}", work, parts)
                report(done)
        assert counts
        return cls(
            counts.tables(*words), text, {"sentence_pairs": sum(pairs), "iterations": iterations}
        )

    @classmethod
    @takes_options
    def from_table(cls, table: FilePath, **options: Unpack[WordTableOptions]) -> Self:
        r"""Reads a table as Moses, GIZA++ or fast_align wrote it.

        Parameters
        ----------
        table
            The table of p(target | source).
        **options

        Returns
        -------
        Lexicon
            The table as a lexicon, which can be used with any way of splitting text.

        Examples
        --------
        >>> from pathlib import Path
        >>> _ = Path("lex.f2e").write_text("Haus house 0.9\nHeim house 0.1\n")
        >>> round(wce.Lexicon.from_table("lex.f2e", writer="moses").probability("Haus", "house"), 2)
        0.9
        """
        tables, writer = read_tables(table, options)
        return cls(tables, None, {"imported_from": writer})

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Opens a file that `save` wrote, or another tool's table.

        Parameters
        ----------
        path
            The name of the file.

        Returns
        -------
        Lexicon
            The lexicon that the file holds.

        Examples
        --------
        >>> lexicon = wce.Lexicon.train(["the house", "the dog"], ["das Haus", "der Hund"])
        >>> lexicon.save("en-de.lex")
        >>> wce.Lexicon.load("en-de.lex").KIND
        'lexicon'
        """
        return super().load(path) if is_archive(path) else cls.from_table(path)

    def probability(self, target: str, source: str) -> float:
        """Gives the probability of a target word, given a source word.

        Parameters
        ----------
        target, source
            A word of each language.

        Returns
        -------
        float
            It is 0 for a pair that was never seen. As a source, `""` is the empty word of Model 1.

        Examples
        --------
        >>> lexicon = wce.Lexicon.train(["the house", "the dog"], ["das Haus", "der Hund"])
        >>> round(lexicon.probability("Haus", "house"), 2)
        0.5
        """
        return self._tables.probability(target, source)

    def reverse_probability(self, source: str, target: str) -> float:
        """Gives the probability of a source word, given a target word.

        Parameters
        ----------
        source, target
            A word of each language.

        Returns
        -------
        float
            It is 0 for a pair that was never seen. As a target, `""` is the empty word of Model 1.

        Examples
        --------
        >>> lexicon = wce.Lexicon.train(["the house", "the dog"], ["das Haus", "der Hund"])
        >>> lexicon.reverse_probability("house", "Hund")
        0.0
        """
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
        tables = _core.Tables(
            unpack_text(content["source_words"]),
            unpack_text(content["target_words"]),
            tuple(content["forward"]),
            tuple(content["reverse"]),
        )
        return cls(tables, content["text"], content["origin"])


def read_bitext(
    text: Text, source: LineSource, target: LineSource, threads: int, *words: str
) -> _core.Bitext:
    bitext = _core.Bitext(_core.Settings(tokenizer_of(text)), threads, *words)
    files = [Lines(source, "source"), Lines(target, "target")]
    with (
        naming({"source": files[0].name, None: files[1].name}),
        progress.track("Reading parallel text"),
    ):
        for sources, targets in parallel_blocks(files):
            bitext.add(sources, targets)
    if not len(bitext):
        raise InputError("it is empty", files[0].name)
    return bitext


def _vocabularies(part: Part, threads: int) -> tuple[str, str, int]:
    bitext = part(threads)
    return *bitext.vocabularies(), len(bitext)


def _united(vocabularies: Iterable[str]) -> str:
    return "\n".join(dict.fromkeys(filter(None, "\n".join(vocabularies).split("\n"))))


def _counts(
    words: list[str], earlier: _core.Counts | None, reuse: bool, part: Part, threads: int
) -> _core.Counts:
    return part(threads, *words).expected_counts(earlier, reuse)


def open_lexicon(given: Lexicon | FilePath | None, options: Mapping[str, object]) -> Lexicon | None:
    """Another tool's lexicon has its words spelt as the text options spell the text's."""
    lexicon = given if given is None or isinstance(given, Lexicon) else Lexicon.load(given)
    if lexicon and lexicon._text is None and (text := text_settings(options)) != PLAIN_TEXT:
        return Lexicon(lexicon._tables.respelt(tokenizer_of(text)), text, lexicon._origin)
    return lexicon


class WithLexicon(TypedDict, total=False):
    lexicon: Annotated[
        Lexicon | FilePath | None,
        File(
            "Word translation probabilities, as wce lexicon makes them. They need the source too."
        ),
    ]
