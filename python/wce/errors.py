"""The exceptions and the warning that wce raises."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar


class WceError(Exception):
    """The base of every error that input, options or the machine can cause.

    Examples
    --------
    >>> issubclass(wce.InputError, wce.WceError)
    True
    """


class InputError(WceError, ValueError):
    """Input that cannot be used. `file` and `line` say where, as far as that is known.

    Examples
    --------
    >>> wce.featurize("missing.nbest")
    Traceback (most recent call last):
    wce.errors.InputError: missing.nbest: No such file or directory
    """

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, file, line)
        self.cause, self.file, self.line = cause, file, line

    def __str__(self) -> str:
        place = [self.file, f"line {self.line}" if self.line else None]
        return ": ".join(filter(None, [", ".join(filter(None, place)), self.cause]))


class ModelError(InputError):
    """A model or lexicon file that cannot be opened.

    Examples
    --------
    >>> wce.load("examples/sample.de")
    Traceback (most recent call last):
    wce.errors.ModelError: examples/sample.de: it is not a wce model or lexicon
    """


class OptionError(WceError, ValueError):
    """An option that is unknown, out of range, or at odds with another.

    Examples
    --------
    >>> wce.score(["a"], threshold=2)
    Traceback (most recent call last):
    wce.errors.OptionError: --threshold is 2; give a number from 0 to 1
    """


class OutputError(WceError, OSError):
    """Output that could not be written. An earlier file of that name is untouched.

    Examples
    --------
    >>> wce.builtin_model().save("missing/a.wce")
    Traceback (most recent call last):
    wce.errors.OutputError: missing/a.wce: cannot write: No such file or directory
    """


class ClusterError(WceError):
    """A Dask cluster that cannot be reached, or that gave up on a shard.

    Examples
    --------
    >>> issubclass(wce.ClusterError, wce.WceError)
    True
    """


class MissingExtraError(WceError, ImportError):
    """A feature needs a library that is not installed.

    Examples
    --------
    >>> issubclass(wce.MissingExtraError, ImportError)
    True
    """


class WceWarning(UserWarning):
    """The call went through, but its result may not be what was meant.

    Examples
    --------
    >>> import warnings
    >>> with warnings.catch_warnings(action="error", category=wce.WceWarning): _ = wce.score(["a"])
    """


# Where it is set, as on a Dask worker, warnings are kept there to be passed on to the caller.
held_warnings: ContextVar[list[str] | None] = ContextVar("held_warnings", default=None)


def warn(message: str) -> None:
    """Gives a `WceWarning`."""
    held = held_warnings.get()
    if held is None:
        warnings.warn(message, WceWarning, stacklevel=2)
    else:
        held.append(message)


@contextmanager
def silently() -> Iterator[None]:
    """For a first pass over files that are read again, and give their warnings then."""
    token = held_warnings.set([])
    try:
        yield
    finally:
        held_warnings.reset(token)


def warn_of_lines(file: str, first_line: int, count: int, message: str) -> None:
    """Gives one warning for all the lines that it holds for."""
    more = f" and {count - 1} more" if count > 1 else ""
    warn(f"{file}, line {first_line}{more}: {message}")


@contextmanager
def naming(files: Mapping[str | None, str]) -> Iterator[None]:
    """Puts the names of files into the core's errors, which know only each input's role."""
    try:
        yield
    except InputError as error:
        if error.file not in files:
            raise
        raise type(error)(error.cause, files[error.file], error.line) from None
