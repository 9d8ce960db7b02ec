"""Cuts a file or an iterable into bounded chunks: of lines, or of whole lists."""

import os
import select
import stat
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import BinaryIO

from wce import _core
from wce.base import progress
from wce.errors import InputError, naming
from wce.io.files import FilePath, is_standard, name_of, names_a_file, reading
from wce.io.nbest import ListLike

BLOCK_BYTES = 1 << 20
# A decompressor allocates what is asked of it. Larger blocks may be mapped anew each time.
READ_BYTES = 1 << 16
BATCH_HYPOTHESES = 4096


def read_lines(path: FilePath) -> Iterator[str]:
    def blocks() -> Iterator[list[str]]:
        with naming({None: name_of(path)}):
            for stream, _ in filter(None, _filled(path, _core.Settings({}), READ_BYTES)):
                yield stream.lines()

    return chain.from_iterable(blocks())


def file_chunks(path: FilePath, settings: _core.Settings) -> Iterator[_core.Chunk | None]:
    """Gives a `None` before a read that would wait for the other end of a pipe."""
    size = os.path.getsize(path) if names_a_file(path) else None
    with progress.track(f"Reading {os.path.basename(name_of(path))}", size) as report:
        for step in _filled(path, settings, BLOCK_BYTES):
            yield from iter(step[0].chunk, None) if step else [None]
            if step:
                report(step[1])


def _filled(
    path: FilePath, settings: _core.Settings, block: int
) -> Iterator[tuple[_core.Stream, int] | None]:
    """The stream and the position in the file, after each block."""
    with reading(path) as (unpacked, file):
        regular, piece = _is_regular(file), min(block, READ_BYTES)
        plain = regular and id(unpacked) == id(file) and not is_standard(path)
        stream = _core.Stream(settings, path if plain else None)
        while not stream.ended:
            if plain:
                yield stream, stream.read(block)
            elif regular:
                for _ in range(block // piece):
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


def item_chunks(
    items: Iterable[tuple[int, ListLike]], settings: _core.Settings
) -> Iterator[_core.Chunk | None]:
    """Each item comes with its line. Chunks start small, so that first results come early."""
    collector = _core.Collector(settings)
    held, enough = 0, 1
    for number, item in items:
        try:
            held += 1 + collector.add(item, number)
        except InputError as error:
            hint = "; give one file by itself, and several to wce.shards" * names_a_file(item)
            raise InputError(error.cause + hint, None, number) from None
        if held >= enough:
            yield collector.cut()
            if enough == 1:
                yield None
            held, enough = 0, min(2 * held, BATCH_HYPOTHESES)
    if held:
        yield collector.cut()
