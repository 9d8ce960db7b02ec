"""Work that is spread over threads keeps its order, its errors and its bounds."""

import itertools
import os
import random
import subprocess
import sys
import threading
import time
from contextvars import ContextVar

import pytest

import wce
from wce.base.parallel import ordered_map

WAYS = pytest.mark.parametrize(
    ("threads", "any_thread_reads"), [(1, False), (2, False), (2, True), (5, False), (5, True)]
)


class Panic(BaseException):
    """A panic in Rust is not an `Exception` either."""


def slowly(number):
    time.sleep(random.Random(number).random() / 1000)
    return number


def is_calling_thread():
    return not threading.current_thread().name.startswith("wce")


@WAYS
def test_results_come_in_order(threads, any_thread_reads):
    assert list(ordered_map(slowly, range(300), threads, any_thread_reads)) == list(range(300))


@WAYS
@pytest.mark.parametrize(("bad_work", "bad_read"), [(40, 41), (41, 40), (0, 1), (9, 0)])
def test_the_first_fault_follows_the_results_before_it(
    threads, any_thread_reads, bad_work, bad_read
):
    def items():
        yield from range(bad_read)
        raise ValueError("read")

    def work(number):
        if slowly(number) == bad_work:
            raise ValueError("work")
        return number

    found = []
    with pytest.raises(ValueError, match="work" if bad_work < bad_read else "read"):
        found.extend(ordered_map(work, items(), threads, any_thread_reads))
    assert found == list(range(min(bad_work, bad_read)))


@pytest.mark.parametrize("threads", [2, 5])
def test_no_thread_is_idle_while_an_item_waits(threads):
    """As with a fold of training for each thread, there are no more items than threads."""
    meeting = threading.Barrier(threads, timeout=20)
    arrivals = ordered_map(lambda _: meeting.wait(), range(threads), threads)
    assert len(set(arrivals)) == threads


def test_one_item_needs_no_helper():
    def items():
        yield 0
        # A helper would have taken the item by now.
        time.sleep(0.05)

    assert list(ordered_map(lambda _: is_calling_thread(), items(), 4)) == [True]


def threads_of_a_map(count):
    meeting = threading.Barrier(count, timeout=20)
    return set(
        ordered_map(lambda _: (meeting.wait(), threading.current_thread())[1], range(count), count)
    )


def test_the_next_map_takes_over_the_helpers_or_ends_them():
    helpers = threads_of_a_map(3) - {threading.current_thread()}
    assert helpers < threads_of_a_map(3)
    assert helpers.isdisjoint(threads_of_a_map(2))
    for helper in helpers:
        helper.join(timeout=10)
        assert not helper.is_alive()


def test_a_helper_that_an_error_left_busy_does_not_hold_up_the_next_map():
    is_busy, is_over = threading.Event(), threading.Event()

    def work(_):
        if is_calling_thread():
            assert is_busy.wait(20)
            raise Panic
        is_busy.set()
        is_over.wait(60)

    with pytest.raises(Panic):
        list(ordered_map(work, range(2), 2))
    try:
        assert len(threads_of_a_map(2)) == 2
    finally:
        is_over.set()


def test_maps_within_a_map_have_helpers_of_their_own():
    for _ in range(3):
        inner = list(ordered_map(threads_of_a_map, [2, 2, 2, 2], 2))
        assert [len(it) for it in inner] == [2, 2, 2, 2]


FORK = """
import os, threading
from tests.test_threads import threads_of_a_map
threads_of_a_map(2)
if not os.fork():
    os._exit(len(threads_of_a_map(2)))
print(os.waitstatus_to_exitcode(os.wait()[1]), threading.active_count(), len(threads_of_a_map(2)))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
def test_no_helper_is_left_at_a_fork_and_both_sides_get_new_ones(pytestconfig):
    command = [sys.executable, "-c", FORK]
    printed = subprocess.check_output(command, cwd=pytestconfig.rootpath, timeout=60, text=True)
    assert printed.split() == ["2", "1", "2"]


def test_the_calling_thread_takes_the_oldest_item():
    """A batch can write its features in place only if the ones before it have started."""
    all_but_one, taken = threading.Event(), []

    def work(number):
        if not is_calling_thread():
            assert all_but_one.wait(20)
            return
        taken.append(number)
        if len(taken) == 5:
            all_but_one.set()

    list(ordered_map(work, range(6), 2))
    assert len(taken) >= 5
    assert taken == sorted(taken)


def test_a_panic_while_another_thread_reads_is_not_taken_for_the_end():
    def items():
        yield from itertools.takewhile(lambda _: is_calling_thread(), range(100_000))
        if not is_calling_thread():
            raise Panic

    with pytest.raises(Panic):
        list(ordered_map(slowly, items(), 2, True))


def test_other_threads_read_in_the_callers_context():
    (setting := ContextVar("setting", default="unset")).set("set")
    items = ((is_calling_thread(), setting.get()) for _ in range(200))
    found = ordered_map(lambda it: (slowly(1), it)[1], items, 2, True)
    assert set(found) == {(True, "set"), (False, "set")}


@WAYS
def test_a_slow_consumer_stops_the_reading(threads, any_thread_reads):
    counter = itertools.count()
    results = ordered_map(lambda it: it, counter, threads, any_thread_reads)
    assert list(itertools.islice(results, 20)) == list(range(20))
    time.sleep(0.1)
    assert next(counter) <= 20 + 5 * threads


@pytest.mark.parametrize("given", ["lists", "references"])
def test_a_users_iterable_is_read_on_the_calling_thread(given, tmp_path, monkeypatch):
    """A cursor of SQLite, for one, refuses any other."""
    monkeypatch.setattr("wce.io.chunks.BLOCK_BYTES", 700)
    count, readers = 5000, set()

    def repeated(item):
        for _ in range(count):
            readers.add(is_calling_thread())
            yield item

    lines = (f"{id} ||| a b ||| f= 0 ||| -1\n" for id in range(count))
    (path := tmp_path / "nbest").write_text("".join(lines))
    if given == "lists":
        features = wce.featurize(repeated(["a b"] * 50), threads=3)
    else:
        features = wce.featurize(path, references=repeated("a b"), threads=3)
    assert (len(features.ids), readers) == (count, {True})


def test_an_error_that_is_kept_keeps_no_thread(tmp_path, monkeypatch):
    def refuse(*_):
        raise ValueError("refused")

    monkeypatch.setattr("wce.io.chunks.BLOCK_BYTES", 700)
    monkeypatch.setattr("wce.io.faults.Faults.add", refuse)
    lines = (f"{id} ||| a b ||| f= 0 ||| -1\n" for id in range(5000))
    (path := tmp_path / "nbest").write_text("".join(lines))
    before = set(threading.enumerate())
    with pytest.raises(ValueError, match="refused") as kept:
        wce.featurize(path, threads=2)
    for thread in set(threading.enumerate()) - before:
        thread.join(timeout=10)
        assert not thread.is_alive(), kept
