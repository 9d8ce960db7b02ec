"""Spreads work over threads and keeps its order. The work releases the GIL."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import Context, copy_context
from functools import cache
from queue import SimpleQueue
from typing import Any, Generic, NamedTuple, TypeVar, cast

from wce import _core

Item = TypeVar("Item")
Result = TypeVar("Result")

_LARGER_THAN_A_BATCH = 4 << 20


class _PoolThread(threading.local):
    # It is set on a pool's own threads.
    abandoned: threading.Event | None = None


_pool_thread = _PoolThread()
# The idle pool of the map that ended last, with its process and its size. New threads take half a
# millisecond to start and to set up their working memory, which shows in a loop of short calls.
_spare_pool = deque[tuple[tuple[int, int], ThreadPoolExecutor]](maxlen=1)


@contextmanager
def _lent_pool(size: int) -> Iterator[ThreadPoolExecutor]:
    """Nothing else uses it meanwhile. After an error it may still be busy, so it is not kept."""
    wanted = os.getpid(), size
    try:
        found, pool = _spare_pool.pop()
    except IndexError:
        found = None
    # The threads of a pool that is let go end by themselves.
    if found != wanted:
        pool = ThreadPoolExecutor(size, "wce")
    try:
        yield pool
    except BaseException:
        pool.shutdown(wait=False, cancel_futures=True)
        raise
    _spare_pool.append((wanted, pool))


def _end_spare_pool() -> None:
    """Python warns of a fork in a process that has other threads, even idle ones."""
    with suppress(IndexError):
        _spare_pool.pop()[1].shutdown()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_end_spare_pool)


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


class _Failure(NamedTuple):
    error: BaseException


def _fail(outcome: "SimpleQueue[Result | _Failure]", error: BaseException) -> None:
    """An error waits behind the earlier items, so the first fault is raised. Ctrl-C does not."""
    outcome.put(_Failure(error))
    if not isinstance(error, Exception):
        raise error


class _Tasks(Generic[Item, Result]):
    """Reads items, and works on them in the order that they came. Any thread may do either."""

    def __init__(self, work: Callable[[Item], Result], items: Iterator[Item | None]) -> None:
        self._work, self._items, self._reading = work, items, threading.Lock()
        # Each gets one result or error. A `Future` for each would slow two threads by 3%.
        self.pending = deque[SimpleQueue[Result | _Failure]]()
        self.unstarted = deque[tuple[Item, SimpleQueue[Result | _Failure]]]()
        self.have_ended = False

    def read(self, context: Context | None = None) -> bool:
        """Says whether it got an item that is not `None`."""
        outcome: SimpleQueue[Result | _Failure] = SimpleQueue()
        with self._reading:
            try:
                item = context.run(next, self._items) if context else next(self._items)
            except StopIteration:
                self.have_ended = True
                return False
            except BaseException as error:
                self.pending.append(outcome)
                _fail(outcome, error)
                return False
            if item is not None:
                self.pending.append(outcome)
                self.unstarted.append((item, outcome))
            return item is not None

    def run_oldest(self) -> bool:
        """Says whether there was an item to work on."""
        try:
            item, outcome = self.unstarted.popleft()
        except IndexError:
            return False
        try:
            outcome.put(self._work(item))
        except BaseException as error:
            _fail(outcome, error)
        return True

    def next_result(self) -> Result:
        """Works on what no other thread has started, for as long as it would have to wait."""
        while self.pending[0].empty() and self.run_oldest():
            pass
        outcome = self.pending.popleft().get()
        if isinstance(outcome, _Failure):
            raise outcome.error
        return outcome


def ordered_map(
    work: Callable[[Item], Result],
    items: Iterable[Item | None],
    threads: int,
    any_thread_reads: bool = False,
    reads_slowly: bool = False,
) -> Iterator[Result]:
    """Holds a bounded number of items. A `None` says that the next item may be long in coming.

    The calling thread is one of the `threads`. Work starts in the items' order, and its results
    come in that order.

    It is quicker if `any_thread_reads`, since an item then stays in the cache of the core that read
    it. That is not for a user's iterable, which may be bound to its thread, or for a pipe, whose
    reader Ctrl-C could not stop. A reader that `reads_slowly` may take as long as the work on an
    item does, as when it decodes Parquet or copies Python's objects.
    """
    _keep_freed_memory()
    items = _until_abandoned(items)
    if threads == 1:
        yield from (work(item) for item in items if item is not None)
        return
    tasks, context, abandoned = _Tasks(work, items), copy_context(), threading.Event()
    # `idle` has a mark for each helper with no work. Ctrl-C within `Future.done` would hang one.
    pending, idle = tasks.pending, [True] * (threads - 1)
    # A thread that cannot read needs its next item to be waiting for it, and one more if the
    # caller may be long in reading.
    read_ahead = 0 if any_thread_reads else threads - 1 + reads_slowly

    def help_out() -> None:
        _pool_thread.abandoned = abandoned
        while not abandoned.is_set():
            if tasks.run_oldest():
                continue
            if not (any_thread_reads and len(pending) < 2 * threads and tasks.read(context)):
                idle.append(True)
                # An item may have come while this helper still counted as busy.
                tasks.run_oldest()
                return

    with _lent_pool(threads - 1) as pool:
        try:
            # A helper takes longer to start than a small job does, so it waits for a second item.
            tasks.read()
            while not tasks.have_ended:
                is_flowing = tasks.read()
                if is_flowing and idle:
                    idle.pop()
                    pool.submit(help_out)
                    _core.want_gil()
                elif len(tasks.unstarted) > read_ahead:
                    tasks.run_oldest()
                while pending and (
                    not is_flowing or pending[0].qsize() or len(pending) > 4 * threads
                ):
                    yield tasks.next_result()
            while pending:
                yield tasks.next_result()
        finally:
            abandoned.set()


def stop_if_abandoned() -> None:
    """Long work on a pool's thread calls this, to end when its map has, as after Ctrl-C."""
    if _pool_thread.abandoned and _pool_thread.abandoned.is_set():
        raise CancelledError


def _until_abandoned(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        stop_if_abandoned()
        yield item
