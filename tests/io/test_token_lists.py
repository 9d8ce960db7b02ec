import pickle
import random

import numpy as np
import pytest

import wce
from tests.reference import posteriors

PIECES = [
    "<pad>",
    "</s>",
    "▁das",
    "▁ein",
    "▁Ha",
    "us",
    "▁ist",
    "▁alt",
    ".",
    "<0xC3>",
    "<0x96>",
    "l",
]


def random_lists(seed, sizes, longest=40):
    rng = random.Random(seed)
    return [
        [
            ([rng.choice([3, 5, 8, 70_000]) for _ in range(rng.randint(1, longest))], -rank / 3)
            for rank in range(size)
        ]
        for size in sizes
    ]


def padded(lists, dtype=np.int64):
    shape = len(lists), max(map(len, lists))
    ids = np.full((*shape, max(len(ids) for own in lists for ids, _ in own)), -1).astype(dtype)
    scores, lengths = np.full(shape, -np.inf), np.zeros(shape, int)
    for sentence, own in enumerate(lists):
        for rank, (row, score) in enumerate(own):
            ids[sentence, rank, : len(row)] = row
            scores[sentence, rank], lengths[sentence, rank] = score, len(row)
    return wce.TokenLists(ids, scores, lengths)


def as_text(lists):
    return [
        wce.NBestList([" ".join(map(str, ids)) for ids, _ in own], [s for _, s in own])
        for own in lists
    ]


@pytest.mark.parametrize("simd", wce._core.instruction_sets())
@pytest.mark.parametrize("dtype", [np.int64, np.int32, np.uint32, np.uint64])
def test_features_equal_the_equations_and_those_of_text(simd, dtype, monkeypatch):
    monkeypatch.setenv("WCE_SIMD", simd)
    lists = (
        random_lists(0, [3, 1, 2, 5, 6, 7, 20, 300])
        + random_lists(1, [4, 9], 120)
        + random_lists(4, [3], 300)
    )
    values = wce.featurize(padded(lists, dtype)).values
    expected = np.vstack([posteriors.features(own) for own in lists])
    np.testing.assert_allclose(values, expected, atol=1e-5)
    np.testing.assert_array_equal(values, wce.featurize(as_text(lists)).values)


def test_every_call_takes_them():
    lists = random_lists(2, [8] * 30, longest=8)
    ids, texts = padded(lists), as_text(lists)
    references = [own.hypotheses[1] for own in texts]
    for call in [
        lambda it: wce.featurize(it, features="extended").values.tolist(),
        lambda it: wce.featurize(it, translations=references).values.tolist(),
        lambda it: list(wce.score_corpus(it)),
        lambda it: list(wce.score_corpus(it, alternatives=True)),
        lambda it: list(wce.review_corpus(it)),
        lambda it: wce.train(it, references=references).threshold,
        lambda it: [own.indices for own in wce.rerank.mbr_corpus(it)],
    ]:
        assert call(ids) == call(texts)
    assert wce.score(padded(lists[:1])) == wce.score(texts[0])
    assert wce.rerank.mbr(padded(lists[:1])).index == wce.rerank.mbr(texts[0]).index


@pytest.mark.parametrize("vocabulary", [PIECES, {piece: id for id, piece in enumerate(PIECES)}])
def test_pieces_join_into_the_decoded_text(vocabulary):
    ids = [[0, 2, 4, 5, 6, 7, 8, 1], [0, 3, 4, 5, 1, 0, 0, 0], [0, 2, 6, 9, 10, 11, 1, 7]]
    texts, scores = ["das Haus ist alt.", "ein Haus", "das istÖl"], [-1.0, -0.5, -2.0]
    lists = wce.TokenLists(ids, scores, vocabulary=vocabulary)
    assert wce.score(lists, alternatives=True) == wce.score(texts, scores, alternatives=True)
    assert wce.rerank.mbr(lists).hypotheses == wce.rerank.mbr(texts, scores).hypotheses


def test_a_view_of_an_array_is_not_copied():
    ids = np.arange(24).reshape(2, 3, 4)
    lists = wce.TokenLists(ids[:, :, 1:])
    assert np.shares_memory(lists.ids, ids)
    assert wce.featurize(lists).words == ["1", "2", "3", "13", "14", "15"]


@pytest.mark.parametrize("dtype", [np.int32, np.int64, np.uint16])
@pytest.mark.parametrize(
    "view",
    [
        lambda ids: ids[::-1, ::-1],
        lambda ids: ids[::2, 1::3, 2:-1],
        lambda ids: ids.transpose(1, 0, 2),
        lambda ids: np.broadcast_to(ids[:1], ids.shape),
        lambda ids: ids[:, :, :0],
        lambda ids: ids[:, :0],
    ],
)
def test_an_array_of_any_strides_equals_its_copy(view, dtype):
    ids = view(np.random.default_rng(0).integers(0, 5, (6, 9, 40)).astype(dtype))
    lists = wce.TokenLists(ids)
    assert ids.size == 0 or np.shares_memory(lists.ids, ids)
    texts = [[" ".join(map(str, row)) for row in own] for own in ids.tolist()]
    ours, theirs = wce.featurize(lists), wce.featurize(texts)
    np.testing.assert_array_equal(ours.values, theirs.values)
    assert (ours.words, ours.ids) == (theirs.words, theirs.ids)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    "view",
    [
        lambda array: array[::-1, ::-1],
        lambda array: array[::2, 1::3, 2:-1],
        lambda array: array[:, :, ::-2],
        lambda array: array.transpose(2, 1, 0),
        lambda array: np.broadcast_to(array[:1, :, :1], array.shape),
    ],
)
def test_spelt_arrays_of_any_strides_equal_their_texts_with_tokens(view, dtype):
    rng = np.random.default_rng(0)
    ids, logprobs = view(rng.integers(2, 9, (6, 9, 12))), view(-rng.random((6, 9, 12), dtype))

    def hypothesis(row, own_logprobs):
        tokens = [PIECES[id] for id in row]
        text = "".join(tokens).replace("▁", " ").strip()
        return {"text": text, "tokens": tokens, "token_logprobs": own_logprobs.tolist()}

    records = [{"hypotheses": list(map(hypothesis, *it))} for it in zip(ids, logprobs, strict=True)]
    lists = wce.TokenLists(ids, vocabulary=PIECES, token_logprobs=logprobs)
    ours, theirs = (wce.featurize(it, features="extended") for it in (lists, records))
    assert any("logprob" in name.lower() for name in ours.names)
    assert (ours.words, ours.names) == (theirs.words, theirs.names)
    np.testing.assert_array_equal(ours.values, theirs.values)


def test_the_words_outlive_the_decoders_array():
    ids = np.array([[[5, 9], [4, 9]]], np.int32)
    features = wce.featurize(wce.TokenLists(ids))
    ids.fill(0)
    assert features.words == ["5", "9"]


def test_the_bits_do_not_depend_on_batches_or_threads(monkeypatch):
    lists = padded(random_lists(5, [5, 2, 40, 300, 7] * 8, 70), np.int32)
    whole = wce.featurize(lists, threads=1).values
    for size, threads in [(1, 1), (3000, 2)]:
        monkeypatch.setattr("wce.io.tokens._BATCH_IDS", size)
        np.testing.assert_array_equal(wce.featurize(lists, threads=threads).values, whole)


def test_a_bad_id_is_refused_with_its_sentence():
    ids = np.ones((5, 3, 4), np.int32)
    ids[3, 2, 1] = -100
    with pytest.raises(wce.InputError, match="id is -100") as caught:
        wce.featurize(wce.TokenLists(ids))
    assert caught.value.line == 4


@pytest.mark.parametrize("threads", [1, 2])
def test_the_output_is_written_into_given_memory(threads):
    lists, out = padded(random_lists(3, [5] * 9)), np.full((400, 36), np.nan, np.float32)
    features = wce.featurize(lists, out=out, threads=threads)
    assert np.shares_memory(features.values, out)
    np.testing.assert_array_equal(features.values, wce.featurize(lists).values)
    for wrong in (out[:5], out[:, :3], out.astype(float)):
        with pytest.raises(wce.OptionError, match="`out`"):
            wce.featurize(lists, out=wrong)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"ids": [[[1, -1]]]}, "id is -1; if that is padding"),
        ({"ids": [[[1, 2**40]]]}, "must be below"),
        ({"ids": [[[1, 99]]], "vocabulary": PIECES}, "has 12 pieces"),
        ({"ids": [[[1, 2]]], "lengths": [[3]]}, "a length is 3"),
        ({"ids": [[[1, 2]]], "lengths": [[-1]]}, "a length is -1"),
        ({"ids": [[[1, 2]]], "scores": [[0, 0]]}, r"shape \(1, 2\)"),
        ({"ids": [[[1, 2]]], "scores": [[np.nan]]}, "a score is NaN"),
        ({"ids": [[[1.5]]]}, "whole numbers"),
        ({"ids": [[[1], [1, 2]]]}, "padded array"),
        ({"ids": [1, 2]}, "by positions"),
        ({"ids": [[[0]]], "vocabulary": [["das", 0]]}, "the piece of each id"),
        ({"ids": [[[0]]], "vocabulary": "das"}, "the piece of each id"),
    ],
)
def test_bad_arrays_are_refused(arguments, message):
    with pytest.raises(wce.InputError, match=message):
        wce.featurize(wce.TokenLists(**arguments))


@pytest.mark.parametrize(
    ("ids", "vocabulary", "text"),
    [
        ([2, 4, 5, 1, -100, 99], PIECES, "das Haus"),
        ([0, 1, 2, 3], ["▁Zeile", "▁eins", "\n", "zwei"], "Zeile eins\nzwei"),
        ([0, 1, 2], [b"Die", b" T\xc3", b"\xbcr"], "Die Tür"),
        ([0, 1, 2], ["Die", " T", "ür"], "Die Tür"),
        ([0, 1, 2], ["In", "ĠOld", " New York"], "In Old New York"),
        ([0, 1, 2, 3], ["<think>", "▁hm", "</think>", "▁Ja"], "Ja"),
    ],
)
def test_listed_pieces_of_each_kind_also_after_pickling(ids, vocabulary, text):
    lists = wce.TokenLists([ids], vocabulary=vocabulary)
    assert wce.score(lists).text == wce.score(pickle.loads(pickle.dumps(lists))).text == text


@pytest.mark.parametrize(("vocabulary", "wanted"), [(PIECES, [-1, -6]), (None, [-1, -2, -4, -8])])
def test_words_get_their_tokens_log_probabilities(vocabulary, wanted):
    lists = wce.TokenLists([[2, 4, 5, 1]], vocabulary=vocabulary, token_logprobs=[[-1, -2, -4, -8]])
    assert [word.logprob for word in wce.score(lists).words] == wanted
    with pytest.raises(wce.InputError, match=r"token_logprobs has the shape \(1, 1\)"):
        wce.TokenLists([[2, 4]], token_logprobs=[[-1]])


@pytest.mark.parametrize("kind", [list, np.array, lambda pieces: dict(enumerate(pieces))])
def test_a_vocabulary_is_made_once_and_again_when_it_changes(kind):
    vocabulary = kind(PIECES)
    first, second = (wce.TokenLists([[2, 4, 5]], vocabulary=vocabulary) for _ in range(2))
    assert first._pieces is second._pieces
    vocabulary[5] = "ar"
    changed = wce.TokenLists([[2, 4, 5]], vocabulary=vocabulary)
    assert [wce.score(it).text for it in (first, changed)] == ["das Haus", "das Haar"]


def test_a_piece_with_no_letters_stays_in_the_score():
    """A server may give tokens that its text lacks, but here the text is made of them all."""
    ids, scores, vocabulary = [[0, 1], [2, 3]], [-3.0, -2.0], ["@@", "ja", "ne@@", "in"]
    lists = wce.TokenLists(ids, scores, None, vocabulary, token_logprobs=[[-2, -1], [-1, -1]])
    assert wce.score(lists).text == "nein"


def test_each_list_keeps_its_source_and_padding_is_no_hypothesis(recwarn):
    ids, vocabulary = [[[0, 1], [0, 1]]] * 2, ["▁Nimm", "▁4"]
    lists = wce.TokenLists(
        ids, [[-1, -np.inf]] * 2, [[2, 0]] * 2, vocabulary, source=["Take 4", "Take 40"]
    )
    assert [len(it.issues) for it in wce.review_corpus(lists)] == [0, 1]
    assert not recwarn
    with pytest.raises(wce.InputError, match="each of the 2 sentences"):
        wce.TokenLists(ids, source="Take 4")
