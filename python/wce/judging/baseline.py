"""The issues that a team has accepted, as a file with a line of JSON for each."""

import json
import os
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from wce.errors import InputError, OptionError
from wce.io.chunks import read_lines
from wce.io.files import FilePath, name_of, write_blocks, write_faults


class Finding(NamedTuple):
    """It has no line or id, so that moving a segment or adding another changes nothing."""

    file: str
    source: str
    text: str
    kind: str
    # For the reader alone, since a later release may word it otherwise.
    message: str = ""


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Waits for any other run that holds this file, and leaves nothing beside it."""
    from filelock import FileLock

    lock = path.with_name(f".{path.name[:200]}.lock")
    with FileLock(lock):
        try:
            yield
        finally:
            # A run that waits on this file sees that it has gone, and makes another. Windows
            # refuses to remove it while it is held, and there the library does so afterwards.
            with suppress(OSError):
                lock.unlink()


class Baseline:
    def __init__(self, path: FilePath, may_be_new: bool) -> None:
        if not os.path.exists(path) and not may_be_new:
            raise OptionError(f"there is no {path}; make it with --update-baseline")
        self.path = path
        self._unused = Counter(it._replace(message="") for it in self._findings())

    def _findings(self) -> Iterator[Finding]:
        """As the file has them now."""
        for number, line in enumerate(
            read_lines(self.path) if os.path.exists(self.path) else (), 1
        ):
            try:
                if line.strip():
                    fields = json.loads(line)
                    yield Finding(*(fields[it] + "" for it in Finding._fields))
            except (ValueError, TypeError, KeyError, RecursionError):
                cause = f"expected a baseline's line, with {', '.join(Finding._fields)}"
                raise InputError(cause, name_of(self.path), number) from None

    def name_of(self, file: str) -> str:
        """A file's path from the baseline's folder, which is the same wherever the command runs."""
        if not os.path.isfile(file):
            return "-"
        return Path(
            os.path.relpath(Path(file).resolve(), Path(self.path).resolve().parent)
        ).as_posix()

    def accepts(self, finding: Finding) -> bool:
        """Each line accepts one issue, so one more of the same fails."""
        self._unused[key := finding._replace(message="")] -= 1
        return self._unused[key] >= 0

    def update(self, found: list[Finding], files: Collection[str], kinds: Collection[str]) -> None:
        """Replaces what it has of these `kinds` for these `files`, and keeps the rest.

        Another run may have updated it since this one began, as pre-commit's do side by side.
        """
        with write_faults(self.path), _locked(Path(self.path).resolve()):
            kept = [it for it in self._findings() if it.file not in files or it.kind not in kinds]
            lines = (json.dumps(it._asdict(), ensure_ascii=False) for it in sorted(kept + found))
            write_blocks(["".join(f"{line}\n" for line in lines).encode()], self.path)
