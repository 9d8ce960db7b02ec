"""The one map and reduce: a function of each shard, on threads here or on a Dask cluster."""

import operator
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from contextvars import Context
from dataclasses import dataclass
from functools import partial, reduce
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar
from uuid import uuid4

from wce.base import progress
from wce.base.extras import require
from wce.base.parallel import ordered_map, thread_count
from wce.errors import ClusterError, held_warnings, warn

if TYPE_CHECKING:
    from distributed import Client

Cluster: TypeAlias = "Client | str | None"
Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Workers:
    client: Any = None
    threads: int | None = None

    def map(
        self, description: str, work: Callable[[Item, int], Result], items: Sequence[Item]
    ) -> Iterator[Result]:
        """`work` takes an item and its number of threads. It may be run twice for an item.

        Results come in order, so that a sum of them is the same wherever they were made.
        """
        threads = thread_count(self.threads)
        if self.client is None and len(items) == 1:
            yield work(items[0], threads)
            return
        if self.client is None:
            side_by_side = min(threads, len(items))
            each = threads // side_by_side
            results = ordered_map(lambda it: _silently(work, it, each), items, side_by_side)
        else:
            # A worker's own threads already run shards side by side.
            results = self._on_cluster(work, items, self.threads or 1)
        with progress.track(description, len(items)) as report:
            for done, result in enumerate(results, 1):
                report(done)
                yield result

    def sum(
        self, description: str, work: Callable[[Item, int], Result], items: Sequence[Item]
    ) -> Result:
        return reduce(operator.iadd, self.map(description, work, items))

    def _on_cluster(
        self, work: Callable[[Item, int], Result], items: Sequence[Item], threads: int
    ) -> Iterator[Result]:
        dask, distributed = require("dask", "dask"), require("distributed", "dask")
        # As a task's result, a model is sent once. Unlike scattered data, it survives its worker.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 PB"}):
            shared = self.client.submit(partial(_same, work), key=_key("settings"))
        pending = deque(
            self.client.submit(partial(_apply, item, threads), shared, key=_key("shard"))
            for item in items
        )
        try:
            while pending:
                result, warnings = pending[0].result()
                for message in warnings:
                    warn(message)
                yield result
                pending.popleft().release()
        except distributed.KilledWorker:
            raise ClusterError(
                f"shard {len(items) - len(pending) + 1} ended each worker that took it; "
                "give the workers more memory, or make the shards smaller"
            ) from None
        except CancelledError as error:
            raise ClusterError(f"the scheduler dropped the work: {error}") from None
        finally:
            for future in (shared, *pending):
                future.release()


def _key(name: str) -> str:
    return f"wce-{name}-{uuid4().hex}"


def _same(work: Item) -> Item:
    return work


def _apply(
    item: Item, threads: int, work: Callable[[Item, int], Result]
) -> tuple[Result, list[str]]:
    """Does the work on a worker, and keeps its warnings for the caller."""
    warnings, context = list[str](), Context()
    context.run(held_warnings.set, warnings)
    return context.run(work, item, threads), warnings


def _silently(work: Callable[[Item, int], Result], item: Item, threads: int) -> Result:
    """The shards have one progress bar between them."""
    return Context().run(work, item, threads)


@contextmanager
def workers_of(client: Cluster, threads: int | None) -> Iterator[Workers]:
    with ExitStack() as stack:
        if isinstance(client, str):
            connect = require("distributed", "dask").Client
            try:
                client = stack.enter_context(connect(client, set_as_default=False))
            except (OSError, ValueError) as error:
                raise ClusterError(f"no Dask scheduler answers at {client} ({error})") from None
        yield Workers(client, threads)
