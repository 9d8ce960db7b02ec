"""Opens files: compressed or not, and whole or not at all."""

import errno
import io
import lzma
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias, TypeGuard, cast

from wce import _core
from wce.base import stopping
from wce.base.extras import missing
from wce.errors import InputError, OutputError, WceError, warn

FilePath: TypeAlias = str | os.PathLike[str]

COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
XLIFF_ENDINGS = (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff", ".txlf")
TABLE_ENDINGS = (".csv", ".tsv", ".xlsx")
JSON_ENDINGS = (".jsonl", ".json", ".ndjson")
# Formats that are not read, and whose syntax must not be judged as text.
FOREIGN_ENDINGS = {
    f".{ending}"
    for ending in """pot strings stringsdict xcstrings properties resx ftl yaml yml toml ini php
    xml html htm tbx sgm srt vtt ass ssa sbv ttml lrc js rc xls ods doc docx odt pptx rtf pdf zip
    npz npy parquet""".split()  # noqa: SIM905
}
# Endings that promise a format, whether or not it is one that we write.
FORMAT_ENDINGS = {*XLIFF_ENDINGS, ".tmx", ".po", *TABLE_ENDINGS, *JSON_ENDINGS, *FOREIGN_ENDINGS}


def is_path(value: object) -> TypeGuard[FilePath]:
    return isinstance(value, str | os.PathLike)


def is_standard(path: FilePath) -> bool:
    return os.fspath(path) == "-"


def names_a_file(item: object) -> bool:
    return is_path(item) and not is_standard(item) and os.path.isfile(item)


def refuse_frame(given: object, name: str | None) -> None:
    """Going through a data frame, or a dict of columns, would give only the columns' names."""
    if isinstance(given, Mapping) or hasattr(given, "columns"):
        cause = (
            f"a {type(given).__name__} has columns; give one of them, or a data frame as the lists"
        )
        raise InputError(cause, name)


def name_of(path: FilePath) -> str:
    return "standard input" if is_standard(path) else os.fspath(path)


def content_name(path: FilePath) -> Path:
    """Without the ending that says how it is compressed."""
    name = Path(path)
    return name.with_suffix("") if name.suffix.lower() in COMPRESSED_SUFFIXES else name


def content_suffix(path: FilePath) -> str:
    """`.tsv` for both `a.tsv` and `a.TSV.gz`."""
    return content_name(path).suffix.lower()


@contextmanager
def reading(path: FilePath) -> Iterator[tuple[io.BufferedIOBase, BinaryIO]]:
    """Gives the unpacked bytes, and the file under them."""
    from xopen import xopen

    with ExitStack() as stack, read_faults(path):
        if is_standard(path) and sys.stdin is None:
            raise InputError("it is closed", name_of(path))
        file = sys.stdin.buffer if is_standard(path) else stack.enter_context(open(path, "rb"))
        stream = xopen(file, "rb", threads=0)
        if stream is not file:
            stack.enter_context(stream)
        yield cast(io.BufferedIOBase, stream), file


@contextmanager
def read_faults(path: FilePath) -> Iterator[None]:
    """Turns the system's and the decompressors' errors into ours."""
    try:
        yield
    except WceError:
        raise
    except ImportError as error:
        raise missing("zstd", f"{name_of(path)}: {error}") from None
    except EOFError:
        raise InputError("the compressed data is cut off", name_of(path)) from None
    except Exception as error:
        # Each of xopen's optional back ends has an exception of its own.
        back_end = type(error).__module__.split(".")[0]
        packed = back_end in {"isal", "igzip_lib", "zlib_ng", "zstandard", "backports", "_zstd"}
        if not (packed or isinstance(error, OSError | zlib.error | lzma.LZMAError)):
            raise
        cause = getattr(error, "strerror", None) or f"the compressed data is damaged ({error})"
        raise InputError(cause, name_of(path)) from None


@contextmanager
def writing(
    path: FilePath | None, *, compress: bool = True, styled: bool = False
) -> Iterator[BinaryIO]:
    """The file takes its name only once it is complete. `None` or `-` is standard output.

    A terminal is shown what it would obey as text, unless the output is `styled` for it.
    """
    with write_faults(path):
        if path is None or path == "-":
            yield cast(BinaryIO, output := _StandardOutput(styled))
            output.flush()
            return
        with _replacing(Path(path)) as file:
            suffix = Path(path).suffix.lower()
            if compress and suffix in COMPRESSED_SUFFIXES:
                from xopen import xopen

                try:
                    packed = xopen(file, "wb", threads=0, format=suffix[1:])
                except ImportError as error:
                    raise missing("zstd", f"{path}: {error}") from None
                with packed:
                    yield packed
            else:
                yield file


class _StandardOutput(io.BufferedIOBase):
    def __init__(self, styled: bool) -> None:
        if sys.stdout is None:
            raise OSError("it is closed")
        self._file, self._guarded = sys.stdout.buffer, not styled and sys.stdout.isatty()

    def write(self, data: Any) -> int:
        rest = memoryview(printable_lines(data) if self._guarded else data)
        # Without a buffer, as under PYTHONUNBUFFERED, a write may take only some of the bytes.
        while rest:
            rest = rest[self._file.write(rest) or 0 :]
        return len(data)

    def flush(self) -> None:
        self._file.flush()

    def __del__(self) -> None:
        """A failure to flush has been reported by now."""


def write_blocks(blocks: Iterable[bytes], output: FilePath | None, styled: bool = False) -> None:
    """Writes and flushes each block, so that the next program in a pipe need not wait."""
    with writing(output, styled=styled) as file:
        for block in blocks:
            file.write(block)
            file.flush()


def printable_lines(text: bytes) -> bytes:
    return "\n".join(map(_core.printable, text.split(b"\n"))).encode()


def with_header(header: str, blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The header waits for the first rows, so that bad input leaves standard output empty."""
    for count, block in enumerate(blocks):
        yield block if count else f"{header}\n".encode() + block


def contents(parts: Iterable[_core.PlainLines]) -> Iterator[bytes]:
    """Gives texts as lines, and warns of those that had line breaks of their own."""
    flattened = 0
    for part in parts:
        flattened += part.flattened
        yield part.content
    warn_of_line_breaks(flattened)


def warn_of_line_breaks(count: int) -> None:
    if count:
        warn(f"each text is written as one line, so line breaks became spaces in {count:,}")


def check_writable(path: FilePath) -> None:
    """Fails now if `writing` would fail after the long work."""
    if not is_standard(path) and (Path(path).is_dir() or not Path(path).exists()):
        with write_faults(path), tempfile.TemporaryFile(dir=Path(path).resolve().parent):
            if Path(path).is_dir():
                raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))


@contextmanager
def write_faults(path: FilePath | None) -> Iterator[None]:
    try:
        yield
    except (WceError, BrokenPipeError):
        raise
    except OSError as error:
        name = "standard output" if path in (None, "-") else path
        raise OutputError(f"{name}: cannot write: {error.strerror or error}") from None


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    if path.exists() and not path.is_file():
        # A device or a named pipe has no content to keep, and must not be replaced.
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    draft = path.with_name(f"{_draft_stem(path)}-{os.urandom(4).hex()}.part")
    try:
        stopping.drafts.add(draft)
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        stopping.check()
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
        stopping.drafts.discard(draft)


def _draft_stem(path: Path) -> str:
    """Short, since a name may be as long as the file system allows."""
    return f".{path.name[:40]}.{zlib.crc32(os.fsencode(path.name)):08x}"


def remove_drafts(paths: Iterable[Path]) -> None:
    """Removes what killed writers of these files left behind."""
    stems = {path.with_name(_draft_stem(path)) for path in map(Path.resolve, paths)}
    for folder in {stem.parent for stem in stems}:
        for draft in folder.glob(".*.part"):
            if draft.with_name(draft.name.rpartition("-")[0] or draft.name) in stems:
                with suppress(OSError):
                    draft.unlink()
