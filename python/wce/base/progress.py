"""Long work tells a listener how far it is. The library itself shows nothing."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from typing import TypeAlias

Report: TypeAlias = Callable[[int], object]
Listener: TypeAlias = Callable[[str, int | None], AbstractContextManager[Report]]

listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def track(description: str, total: int | None = None) -> AbstractContextManager[Report]:
    """Gives a function that takes the number of steps done so far."""
    listen = listener.get()
    return listen(description, total) if listen else nullcontext(lambda done: None)
