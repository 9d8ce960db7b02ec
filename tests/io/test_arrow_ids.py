"""Columns that are read where they lie: ids, scores and text, whole or damaged."""

import struct
from itertools import pairwise
from random import Random

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import wce
from wce.io.parquet import parquet_batches

IDS = [[[5, 9, 7], [4, 9], [5, 9, 7]], [], [[1], [], [2, 1]], [[3, 3], [3]]]
SCORES = [[-2.0, -0.5, -1.0], [], [-0.25, -3.0, -1.0], [-1.0, -2.0]]
TEXTS = [[" ".join(map(str, row)) for row in own] for own in IDS]


@pytest.mark.parametrize("score", [pa.float32(), pa.float64()])
@pytest.mark.parametrize("nest", [pa.list_, pa.large_list])
@pytest.mark.parametrize("kind", ["int8", "uint16", "int32", "uint32", "int64", "uint64"])
def test_ids_of_any_type_equal_their_text(kind, nest, score):
    ids = pa.array(IDS, nest(nest(pa.type_for_alias(kind))))
    table = pa.table({"token_ids": ids, "scores": pa.array(SCORES, nest(score))})
    for start in (0, 2):
        ours = wce.featurize(table[start:])
        theirs = wce.featurize(list(map(wce.NBestList, TEXTS, SCORES))[start:])
        np.testing.assert_array_equal(ours.values, theirs.values)
        assert ours.words == theirs.words


@pytest.mark.parametrize(
    "beside",
    [
        {"source": ["9 a", "b", "1", "3"]},
        {"translation": ["5 x 7", "1", "2 1", "3"]},
        {"translation": [None, None, "2 1", None], "id": list("abcd"), "ranked": [True] * 4},
    ],
)
def test_ids_beside_columns_of_text_equal_their_text(beside):
    ours, theirs = (
        pa.table({**own, "scores": SCORES, **beside})
        for own in ({"token_ids": IDS}, {"hypotheses": TEXTS})
    )
    values = [wce.featurize(it, features="extended").values for it in (ours, theirs)]
    np.testing.assert_array_equal(*values)
    assert list(wce.review_corpus(ours)) == list(wce.review_corpus(theirs))


@pytest.mark.parametrize(
    ("bad", "message"), [(-1, "id is -1"), (2**22, "must be below"), (2**40, "must be below")]
)
def test_a_bad_id_is_refused_with_its_row(bad, message):
    with pytest.raises(wce.InputError, match=message) as caught:
        wce.featurize(pa.table({"token_ids": [*IDS, [[1], [2, bad]], [[1]]]}))
    assert caught.value.line == 5


def with_offsets(sound, damaged, make):
    """pyarrow checks offsets as it makes an array, so they are damaged afterwards."""
    offsets = np.array(sound, np.int32)
    column = make(offsets)
    table = pa.table(column)
    offsets[:] = damaged
    return table


def nested(offsets, values):
    return pa.ListArray.from_arrays(offsets, values)


def strings(offsets, content):
    return pa.StringArray.from_buffers(len(offsets) - 1, *map(pa.py_buffer, (offsets, content)))


@pytest.mark.parametrize("damaged", [[0, 3, 2, 4], [0, 10**9, 2, 4], [0, -5, 2, 4], [-1, 1, 2, 4]])
@pytest.mark.parametrize(
    "make",
    [
        lambda offsets: {"token_ids": nested([0, 3], nested(offsets, [1, 2, 3, 4]))},
        lambda offsets: {"token_ids": nested(offsets, pa.array([[1], [2], [3], [4]]))},
        lambda offsets: {"hypotheses": nested([0, 3], strings(offsets, b"abcd"))},
        lambda offsets: {"hypotheses": [["a"]] * 3, "scores": nested(offsets, [0.0] * 4)},
        lambda offsets: {"hypotheses": [["a"]] * 3, "source": strings(offsets, b"abcd")},
    ],
)
def test_damaged_offsets_are_refused(make, damaged):
    with pytest.raises(wce.InputError, match=r"column .* is damaged: its offsets"):
        wce.featurize(with_offsets([0, 1, 2, 4], damaged, make))


def test_offsets_past_the_values_are_refused():
    def make(offsets):
        return {"token_ids": nested([0, 2], nested(offsets, [1, 2, 3]))}

    with pytest.raises(wce.InputError, match="its offsets"):
        wce.featurize(with_offsets([0, 1, 3], [0, 1, 3000], make))


@pytest.mark.parametrize("content", [b"a\xff b", "aü!".encode()])
def test_text_that_is_not_whole_characters_is_refused(content):
    texts = strings(np.array([0, 2, 4], np.int32), content)
    with pytest.raises(wce.InputError, match='"hypotheses" is damaged: its text is not UTF-8'):
        wce.featurize(pa.table({"hypotheses": nested([0, 2], texts)}))


def views(content, *spans):
    """Texts as polars lays them out. Each span is a start and a length in the content."""
    long, short = struct.Struct("<i4sii"), struct.Struct("<i12s")
    packed = [
        long.pack(size, content[start:], 0, start)
        if size > 12
        else short.pack(size, content[start : start + size])
        for start, size in spans
    ]
    buffers = [None, pa.py_buffer(b"".join(packed)), pa.py_buffer(content)]
    return pa.Array.from_buffers(pa.string_view(), len(spans), buffers)


def test_views_are_refused_just_if_one_is_not_whole_characters():
    random, outcomes = Random(1), []
    for _ in range(400):
        content = "".join(random.choices("aü中 ", [20, 1, 1, 6], k=150)).encode()
        content = content.replace(b"a a a a", b"a \xff a a")
        ends = np.cumsum(random.choices([0, 3, 12, 13, 20], k=6)).tolist()
        spans = [(start, end - start) for start, end in pairwise(ends)]
        spans = random.choice([spans, spans[::-1], spans[::2]])
        table = pa.table({"hypotheses": nested([0, len(spans)], views(content, *spans))})
        try:
            texts = [content[start : start + size].decode() for start, size in spans]
        except UnicodeDecodeError:
            with pytest.raises(wce.InputError, match="its text is not UTF-8"):
                wce.featurize(table)
            outcomes.append("refused")
        else:
            assert np.array_equal(wce.featurize(table).values, wce.featurize([texts]).values)
            outcomes.append("read")
    assert min(map(outcomes.count, ("read", "refused"))) > 50


def test_a_view_past_its_buffer_is_refused():
    texts = views(b"das Haus ist klein und alt", (0, 13), (13, 14))
    with pytest.raises(wce.InputError, match='"hypotheses" is damaged'):
        wce.featurize(pa.table({"hypotheses": nested([0, 2], texts)}))


@pytest.mark.parametrize("offset", [-7, 0, 10**9])
@pytest.mark.parametrize("row", [2, 1365, 1366, 2500, 4999, 5000])
def test_a_damaged_offset_is_refused_in_any_batch(row, offset):
    """A table is cut into batches by offsets that have not been checked yet."""
    sound = np.arange(5001) * 4
    damaged = np.where(sound == sound[row], offset, sound)
    hypotheses = pa.array([[1, 2]] * sound[-1])
    table = with_offsets(sound, damaged, lambda it: {"token_ids": nested(it, hypotheses)})
    with pytest.raises(wce.InputError, match="its offsets"):
        wce.featurize(table)


def test_a_stream_of_short_lists_comes_in_small_batches():
    """Their features take far more memory than their ids, so those alone must not set the size."""
    table = pa.table({"token_ids": [[list(range(25))] * 5] * 3000})
    sizes = [it.values.nbytes for it in wce.iter_features(table)]
    assert sum(sizes) == wce.featurize(table).values.nbytes
    assert max(sizes) < 2.5e6


def test_parquet_is_decoded_a_bounded_number_of_ids_at_a_time(tmp_path):
    """Its size in bytes says little, since ids that repeat take almost none."""
    pq.write_table(
        pa.table({"token_ids": [[[7] * 100] * 20] * 500}), path := tmp_path / "a.parquet"
    )
    rows = [len(it) for it in parquet_batches(path, False, None)]
    assert sum(rows) == 500
    assert 50_000 < max(rows) * 2000 < 200_000
