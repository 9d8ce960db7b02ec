"""Opens files: compressed or not, and whole or not at all."""

import io
import lzma
import os
import secrets
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeAlias, TypeGuard, cast

from wce.errors import InputError, OutputError, WceError

FilePath: TypeAlias = str | os.PathLike[str]

COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")


def is_path(value: object) -> TypeGuard[FilePath]:
    return isinstance(value, str | os.PathLike)


def is_standard(path: FilePath) -> bool:
    return os.fspath(path) == "-"


def names_a_file(item: object) -> bool:
    return is_path(item) and os.path.isfile(item)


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
def writing(path: FilePath | None, *, compress: bool = True) -> Iterator[BinaryIO]:
    """The file takes its name only once it is complete. `None` or `-` is standard output."""
    with write_faults(path):
        if path is None or path == "-":
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
            return
        with _replacing(Path(path)) as file:
            suffix = Path(path).suffix
            if compress and suffix in COMPRESSED_SUFFIXES:
                from xopen import xopen

                with xopen(file, "wb", threads=0, format=suffix[1:]) as packed:
                    yield packed
            else:
                yield file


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
    draft = path.with_name(f"{_draft_stem(path)}-{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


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
