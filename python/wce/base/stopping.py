"""Makes sure that a run stops when it is told to, and leaves no half-written file.

A signal stops Python by an exception, which unwinds the run and so cleans up after it. But that
exception is lost if it is raised inside a finalizer, or where a library tries something and
passes over any failure. So a signal is remembered, and raised again until it has got through.
"""

import signal
import sys
from contextlib import suppress
from pathlib import Path

_AGAIN_SECONDS = 0.05
_received = list[int]()
# The files that are being written, under names that they are not to keep.
drafts = set[Path]()


def check() -> None:
    """Stops the run if a signal has come. Call it before a step that cannot be undone."""
    if _received:
        raise SystemExit(128 + _received[0])


def is_stopping() -> bool:
    return bool(_received)


def _is_unwinding() -> bool:
    error = sys.exception()
    while error and not isinstance(error, SystemExit):
        error = error.__context__
    return error is not None


def _on_signal(number: int, _frame: object) -> None:
    is_first = not _received
    _received.append(number)
    if is_first and sys.platform != "win32":
        signal.signal(signal.SIGALRM, _on_alarm)
        signal.setitimer(signal.ITIMER_REAL, _AGAIN_SECONDS, _AGAIN_SECONDS)
    # Python would report an exception that it cannot raise, with a traceback.
    sys.unraisablehook = lambda _: None
    check()


def _on_alarm(_number: int, _frame: object) -> None:
    if not _is_unwinding():
        check()


def stop_on_signals() -> None:
    """For a command. A program that imports the package keeps its own handlers."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _on_signal)


def clean_up() -> int:
    """Removes the drafts that unwinding has missed, and gives the status to exit with."""
    for draft in list(drafts):
        with suppress(OSError):
            draft.unlink()
    return 128 + _received[0]
