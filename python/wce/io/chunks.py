"""Cuts a file or an iterable into bounded chunks of whole lists."""

import os
import select
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

from wce import _core, progress
from wce.errors import InputError
from wce.io.files import FilePath, name_of, names_a_file, reading
from wce.io.nbest import ListLike, as_record

BLOCK_BYTES = 1 << 20
# A decompressor allocates what is asked of it. Larger blocks may be mapped anew each time.
READ_BYTES = 1 << 16
BATCH_HYPOTHESES = 4096


def file_chunks(path: FilePath, settings: _core.Settings) -> Iterator[_core.Chunk | None]:
    """Gives a `None` before a read that would wait for the other end of a pipe."""
    splitter = _core.Splitter(settings, BLOCK_BYTES)
    with reading(path) as (stream, file):
        size = _size(file)
        with progress.track(f"Reading {os.path.basename(name_of(path))}", size) as report:
            while True:
                if size is None and _would_wait(file):
                    yield None
                with memoryview(splitter) as room:
                    if size is None:
                        # readinto1 would wait for more, though it has buffered bytes to give.
                        count = len(data := stream.read1(len(room)))
                        room[:count] = data
                    else:
                        count = 0
                        while more := stream.readinto(room[count : count + READ_BYTES]):
                            count += more
                yield from splitter.feed(count)
                if not count:
                    return
                if size is not None:
                    report(file.tell())


def _size(file: BinaryIO) -> int | None:
    """The size of a regular file."""
    try:
        status = os.fstat(file.fileno())
    except OSError:
        return None
    return status.st_size if stat.S_ISREG(status.st_mode) else None


def _would_wait(file: BinaryIO) -> bool:
    try:
        return not select.select([file], [], [], 0)[0]
    except (OSError, ValueError):
        # Windows can ask this of sockets only.
        return True


def item_chunks(
    items: Iterable[ListLike], settings: _core.Settings
) -> Iterator[_core.Chunk | None]:
    """Chunks start small and grow, so that a slow generator's first results come early."""
    collector = _core.Collector(settings)
    held, enough = 0, 1
    for number, item in enumerate(items, 1):
        try:
            held += 1 + collector.add(as_record(item))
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


@contextmanager
def single_batch(
    item: ListLike, settings: _core.Settings, **replacements: object
) -> Iterator[_core.Batch]:
    """One sentence as a batch of one. Errors inside lose their line, which would always be 1."""
    collector = _core.Collector(settings)
    try:
        collector.add(as_record(item, **replacements))
        yield collector.cut().scan()
    except InputError as error:
        raise InputError(error.cause) from None
