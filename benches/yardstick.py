"""The fastest library that aligns. It does nothing else, on strings with one character a word."""

import numpy as np
import pyarrow as pa
from rapidfuzz.distance import Levenshtein


def numbered(scored):
    numbers = {}
    return [[numbers.setdefault(word, len(numbers)) for word in words] for words, _ in scored]


def aligner(lists):
    prepared = [["".join(map(chr, words)) for words in numbered(it)] for it in lists]

    def align(editops=Levenshtein.editops):
        for texts in prepared:
            first = texts[0]
            for text in texts:
                editops(first, text)

    return align


def align_file(path, editops=Levenshtein.editops):
    """What a user's script would do: read each line, split it, and align it to its list's best."""
    with open(path, encoding="utf-8") as lines:
        current = None
        for line in lines:
            id, text, _ = line.split(" ||| ", 2)
            words = text.split()
            if id != current:
                current, first = id, words
            editops(first, words)


def token_ids(lists):
    """Each hypothesis as ids, with one vocabulary for all."""
    numbers = {}
    return [
        [[numbers.setdefault(it, len(numbers)) for it in words] for words, _ in scored]
        for scored in lists
    ]


def token_arrays(lists):
    """The padded ids, the scores and the lengths that a decoder would hold."""
    shape = (len(lists), max(map(len, lists)))
    ids = np.zeros((*shape, max(len(words) for own in lists for words, _ in own)), np.int32)
    scores, lengths = np.full(shape, -np.inf), np.zeros(shape, np.int64)
    for sentence, rows in enumerate(token_ids(lists)):
        for rank, row in enumerate(rows):
            ids[sentence, rank, : len(row)] = row
            scores[sentence, rank], lengths[sentence, rank] = lists[sentence][rank][1], len(row)
    return ids, scores, lengths


def pieces(lists):
    """A vocabulary for `token_ids`, in which each word is one of SentencePiece's pieces."""
    in_order = dict.fromkeys(it for scored in lists for words, _ in scored for it in words)
    return [f"▁{word}" for word in in_order]


def token_table(lists):
    """The same as an Arrow table, which needs no padding."""
    ids = pa.array(token_ids(lists), pa.list_(pa.list_(pa.int32())))
    return pa.table({"token_ids": ids, "scores": [[it[1] for it in scored] for scored in lists]})
