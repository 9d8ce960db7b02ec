"""Cuts a file or an iterable into bounded chunks: of lines, or of whole lists."""

import os
import select
import stat
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import BinaryIO

from wce import _core
from wce.base import progress
from wce.errors import InputError, naming, warn_of_lines
from wce.io.files import FilePath, is_standard, name_of, names_a_file, reading
from wce.io.nbest import ListLike

# Each block has a fixed cost, in Python and in code that has left the cache. Larger ones save
# little more time, and several are in memory at once.
BLOCK_BYTES = 1280 << 10
# A decompressor allocates what is asked of it. Larger blocks may be mapped anew each time.
READ_BYTES = 1 << 16
FEW_SENTENCES = 128
# Where all results are held, a block's memory counts for little, and fewer blocks are quicker.
# Such blocks also grow to twice the usual size.
FEW_HELD = 512
# A review holds all that it has read in each output of a pool, so it takes fewer at a time.
FEW_POOLS = 48
BATCH_HYPOTHESES = 4096


class ReaderWarnings:
    """What a file's reader passed over. Each kind gives one warning, with its first line."""

    def __init__(self, file: str) -> None:
        self._file, self._first_lines, self._counts = file, dict[str, int](), Counter[str]()

    def add(self, warnings: Iterable[tuple[str, int, int]]) -> None:
        for message, line, count in warnings:
            self._first_lines.setdefault(message, line)
            self._counts[message] += count

    def warn(self) -> None:
        for message, line in self._first_lines.items():
            warn_of_lines(self._file, line, self._counts[message], message)


def line_blocks(path: FilePath, sentences: bool = False) -> Iterator[_core.Texts]:
    """Gives a text file's lines. If they are to be `sentences`, other formats are refused."""
    with naming({None: name_of(path)}):
        for stream, _ in filter(None, _filled(path, _core.Settings(), lambda: READ_BYTES)):
            yield stream.lines(sentences)


def read_lines(path: FilePath, sentences: bool = False) -> Iterator[str]:
    """As `line_blocks`, one line at a time."""
    return chain.from_iterable(line_blocks(path, sentences))


def read_raw_lines(path: FilePath, sentences: bool = False) -> Iterator[bytes]:
    """As `read_lines`, but as bytes with their line ends. A bad line is left to their reader."""

    def blocks() -> Iterator[list[bytes]]:
        settings = _core.Settings(rejects=True)
        with naming({None: name_of(path)}):
            for stream, _ in filter(None, _filled(path, settings, lambda: READ_BYTES)):
                yield stream.raw_lines(sentences, peeks=False)

    return chain.from_iterable(blocks())


def file_chunks(
    path: FilePath,
    settings: _core.Settings,
    few_sentences: int = FEW_SENTENCES,
    prepare: Callable[[_core.Stream], bool] | None = None,
    holds_all: bool = False,
    foresee: Callable[[int], None] = lambda sentences: None,
) -> Iterator[_core.Chunk | None]:
    """Gives a `None` before a read that would wait for the other end of a pipe.

    Memory goes by the words that are judged, so blocks grow only while they hold few sentences.
    `prepare` tells the stream how it is to be read. It is asked again until it has seen enough.
    `foresee` is told how many sentences the whole file is likely to have, as more of it is read.
    """
    size = os.path.getsize(path) if names_a_file(path) else None
    block, largest = min(READ_BYTES, BLOCK_BYTES), BLOCK_BYTES * (2 if holds_all else 1)
    total = 0

    def block_size() -> int:
        return block

    with progress.track(f"Reading {os.path.basename(name_of(path))}", size) as report:
        for step in _filled(path, settings, block_size):
            if step is None:
                yield None
                continue
            stream, position = step
            if prepare and not prepare(stream):
                continue
            before, prepare = total, None
            for chunk in iter(stream.chunk, None):
                total += chunk.size
                if size and position:
                    foresee(total * size // position)
                yield chunk
            if total - before < few_sentences:
                block = min(2 * block, largest)
            report(position)


def _filled(
    path: FilePath, settings: _core.Settings, block_size: Callable[[], int]
) -> Iterator[tuple[_core.Stream, int] | None]:
    """The stream and the position in the file, after each block."""
    with reading(path) as (unpacked, file):
        regular = _is_regular(file)
        plain = regular and id(unpacked) == id(file) and not is_standard(path)
        stream = _core.Stream(settings, path if plain else None)
        while not stream.ended:
            block = block_size()
            if plain:
                yield stream, stream.read(block)
            elif regular:
                for _ in range(block // (piece := min(block, READ_BYTES))):
                    stream.feed(unpacked.read(piece))
                yield stream, file.tell()
            else:
                yield from [None] * _would_wait(file)
                stream.feed(unpacked.read1(block))
                yield stream, 0


def _is_regular(file: BinaryIO) -> bool:
    try:
        return stat.S_ISREG(os.fstat(file.fileno()).st_mode)
    except OSError:
        return False


def _would_wait(file: BinaryIO) -> bool:
    try:
        return not select.select([file], [], [], 0)[0]
    except (OSError, ValueError):
        # Windows can ask this of sockets only.
        return True


def _placed(error: InputError, line: int, item: object) -> InputError:
    hint = "; give one file by itself, and several to wce.shards" * names_a_file(item)
    return InputError(error.cause + hint, None, line)


def item_chunks(
    items: Iterator[tuple[int, ListLike]], settings: _core.Settings, holds_all: bool = False
) -> Iterator[_core.Chunk | None]:
    """Each item comes with its line. Chunks start small, so that first results come early.

    A caller that `holds_all` its results needs only a small first one, to see what the lists have.
    """
    collector, enough = _core.Collector(settings), 1
    while (held := collector.fill(items, enough, _placed)) >= enough:
        yield collector.cut()
        if enough == 1:
            yield None
        enough = 2 * BATCH_HYPOTHESES if holds_all else min(2 * held, BATCH_HYPOTHESES)
    if held:
        yield collector.cut()
