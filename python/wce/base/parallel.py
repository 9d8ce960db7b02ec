"""Spreads work over threads and keeps its order. The work releases the GIL."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar, cast

from wce import _core

Item = TypeVar("Item")
Result = TypeVar("Result")

_LARGER_THAN_A_BATCH = 4 << 20


class _PoolThread(threading.local):
    # It is set on a pool's own threads.
    abandoned: threading.Event | None = None


_pool_thread = _PoolThread()


def thread_count(threads: int | None) -> int:
    return threads or _core.available_threads()


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[object]:
    """On small problems BLAS's threads only spin, and their number changes a sum's last bits."""
    return cast(AbstractContextManager[object], _thread_pools().limit(limits=1, user_api="blas"))


@cache
def _keep_freed_memory() -> None:
    """Stops glibc from giving each batch's memory back to the system, to be faulted in again.

    glibc keeps up to twice the size of the largest block that it has seen freed, as mallopt(3)
    says. This block is never touched, so it costs no memory, and other allocators ignore it.
    """
    bytes(_LARGER_THAN_A_BATCH)


def ordered_map(
    work: Callable[[Item], Result], items: Iterable[Item | None], threads: int
) -> Iterator[Result]:
    """Holds a bounded number of items. A `None` says that the next item may be long in coming.

    The calling thread is one of the `threads`. The pool belongs to the call, so a fork is safe.
    """
    _keep_freed_memory()
    items = _until_abandoned(items)
    if threads == 1:
        yield from (work(item) for item in items if item is not None)
        return
    pending: deque[Future[Result]] = deque()
    abandoned = threading.Event()
    pool = ThreadPoolExecutor(threads - 1, "wce", setattr, (_pool_thread, "abandoned", abandoned))
    try:
        for item in _ending_in_failure(items, pending):
            if item is not None:
                queued = sum(not future.done() for future in pending)
                here = queued >= 2 * (threads - 1)
                pending.append(_attempt(work, item) if here else pool.submit(work, item))
            while pending and (item is None or pending[0].done() or len(pending) > 4 * threads):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        abandoned.set()
        pool.shutdown(wait=False, cancel_futures=True)


def stop_if_abandoned() -> None:
    """Long work on a pool's thread calls this, to end when its map has, as after Ctrl-C."""
    if _pool_thread.abandoned and _pool_thread.abandoned.is_set():
        raise CancelledError


def _until_abandoned(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        stop_if_abandoned()
        yield item


def _attempt(work: Callable[[Item], Result], item: Item) -> Future[Result]:
    future: Future[Result] = Future()
    try:
        future.set_result(work(item))
    except Exception as error:
        future.set_exception(error)
    return future


def _ending_in_failure(items: Iterable[Item], pending: deque[Future[Result]]) -> Iterator[Item]:
    """Queues a failure to read behind the earlier items, so the first fault is the one raised."""
    try:
        yield from items
    except Exception as error:
        pending.append(Future())
        pending[-1].set_exception(error)
