"""Threads write their batches' rows into one matrix, which grows under them."""

import gzip
import random
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import wce
from wce import _core
from wce.confidence.matrix import GrowingMatrix


@pytest.mark.parametrize("seed", range(40))
def test_rows_keep_their_order_whenever_batches_ask_write_and_are_added(seed):
    chance = random.Random(seed)
    counts = [chance.choice([0, 1, 5, 40]) for _ in range(30)]
    expected = np.arange(2 * sum(counts), dtype=np.float32).reshape(-1, 2)
    parts = np.split(expected, np.cumsum(counts)[:-1])
    sentences = chance.choice([0, 30])
    matrix = GrowingMatrix(2, lambda: sentences, None)
    places, written, added = {}, set(), 0
    while added < len(parts):
        number = min(added + chance.randrange(4), len(parts) - 1)
        if number not in places:
            place = matrix.lend(number, counts[number], 1, lambda place: place)
            places[number] = np.empty_like(parts[number]) if place is None else place
        elif number not in written:
            places[number][:] = parts[number]
            written.add(number)
        elif number == added:
            matrix.add(places.pop(number))
            added += 1
    np.testing.assert_array_equal(matrix.finish(), expected)


def test_batches_that_ask_in_turn_need_no_copy():
    matrix = GrowingMatrix(2, lambda: 3, out := np.zeros((6, 2), np.float32))
    for number in range(3):
        matrix.lend(number, 2, 1, lambda place: place).fill(number)
    assert out[:, 0].tolist() == [0, 0, 1, 1, 2, 2]


def test_a_batch_that_asks_early_waits_for_its_turn(monkeypatch):
    monkeypatch.setattr("wce.confidence.matrix._NAPS_FOR_TURN", 100_000)
    matrix = GrowingMatrix(2, lambda: 3, out := np.zeros((6, 2), np.float32))

    def write(number):
        time.sleep((2 - number) / 50)
        matrix.lend(number, 2, 1, lambda place: place.fill(number))

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(write, range(3), timeout=60))
    assert out[:, 0].tolist() == [0, 0, 1, 1, 2, 2]


def test_too_small_an_out_is_refused_only_in_the_batches_order():
    """Otherwise chance would choose between this error and one in the batch's tags."""
    matrix = GrowingMatrix(2, lambda: 1, np.zeros((1, 2), np.float32))
    assert matrix.lend(0, 2, 1, lambda place: place) is None
    with pytest.raises(wce.OptionError, match="`out` has 1 rows"):
        matrix.add(np.zeros((2, 2), np.float32))


@pytest.mark.parametrize("size", [2**50, sys.maxsize])
def test_a_guess_that_is_far_too_high_does_no_harm(size):
    matrix = GrowingMatrix(36, lambda: size, None)
    (place := matrix.lend(0, 3, 1, lambda place: place)).fill(7)
    matrix.add(place)
    assert matrix.finish().tolist() == [[7] * 36] * 3


def test_a_closed_matrix_lends_nothing():
    (matrix := GrowingMatrix(2, lambda: 1, np.zeros((2, 2), np.float32))).close()
    assert matrix.lend(0, 2, 1, lambda place: place) is None


def uneven_lists(path):
    """Its first lists are short and some have no words, so the guess of its size is too low."""
    texts = [""] * 300 + [f"{'a b ' * (id // 100)}c{id}" for id in range(2000)]
    lines = (
        f"{id} ||| {text} ||| f= {'0 ' * (200 if id < 600 else 1)}||| -1\n"
        for id, text in enumerate(texts)
    )
    path.write_text("".join(f"{line}{line.replace('b', 'x')}" for line in lines))
    return path


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_the_matrix_is_the_batches_end_to_end(threads, tmp_path, monkeypatch):
    monkeypatch.setattr("wce.io.chunks.BLOCK_BYTES", 4000)
    path = uneven_lists(tmp_path / "nbest")
    expected = np.concatenate([it.values for it in wce.iter_features(path, threads=1)])
    np.testing.assert_array_equal(wce.featurize(path, threads=threads).values, expected)


def copied_share(given, monkeypatch):
    """The part of the result that is copied as the matrix grows."""
    grow, copied = GrowingMatrix._grow_to, []

    def counting(matrix, least):
        copied.append(matrix._rows * (least > len(matrix._values)))
        grow(matrix, least)

    monkeypatch.setattr(GrowingMatrix, "_grow_to", counting)
    rows = len(wce.featurize(given, threads=1).values)
    return sum(copied) / rows


@pytest.mark.parametrize("name", ["nbest", "nbest.gz", "lists.parquet", "folder", "pairs.tsv"])
def test_the_matrix_of_a_file_gets_its_size_early(name, tmp_path, monkeypatch):
    """A packed file has far fewer bytes than its text does."""
    chance, path = random.Random(0), tmp_path / name
    texts = [" ".join(chance.choices(["the", "big", "house"], k=20)) for _ in range(40_000)]
    lines = "".join(f"{id} ||| {text} ||| f= 0 ||| -1\n" for id, text in enumerate(texts)).encode()
    table = pa.table({"hypotheses": [[text] for text in texts]})
    if name == "folder":
        pq.write_to_dataset(table, path, max_rows_per_file=9000, row_group_size=9000)
    elif name == "lists.parquet":
        pq.write_table(table, path)
    elif name == "pairs.tsv":
        path.write_text("source\ttarget\n" + "".join(f"{it}\t{it}\n" for it in texts[:9000]))
    else:
        path.write_bytes(gzip.compress(lines, 1) if name == "nbest.gz" else lines)
    assert copied_share(path, monkeypatch) < 0.4


def test_lists_of_unknown_number_are_copied_about_once_at_most(monkeypatch):
    for count in (3000, 5000, 9000, 17_000):
        with monkeypatch.context() as patch:
            assert copied_share((["a b c"] for _ in range(count)), patch) < 1.2


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_no_thread_writes_into_out_after_an_error(error, tmp_path, monkeypatch):
    """By then, the caller may have other uses for that memory."""
    compute, caller = _core.Columns.compute, threading.current_thread()
    is_late, late_threads = threading.Event(), set()

    def late(columns, batch, place):
        if threading.current_thread() is caller:
            assert is_late.wait(20)
        elif batch.ids()[0] > 0:
            assert place is not None
            late_threads.add(threading.current_thread())
            is_late.set()
            time.sleep(0.2)
        return compute(columns, batch, place)

    def refuse(*_):
        assert is_late.wait(20)
        raise error("refused")

    monkeypatch.setattr(_core.Columns, "compute", late)
    monkeypatch.setattr("wce.io.faults.Faults.add", refuse)
    monkeypatch.setattr("wce.confidence.matrix._NAPS_FOR_TURN", 100_000)
    lines = (f"{id} ||| a b ||| f= 0 ||| -1\n" for id in range(20_000))
    (path := tmp_path / "nbest").write_text("".join(lines))
    out = np.empty((40_000, 36), np.float32)
    with pytest.raises(error, match="refused"):
        wce.featurize(path, out=out, threads=2)
    out[:] = -1
    late_threads.pop().join(20)
    assert (out == -1).all()
