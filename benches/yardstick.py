"""The fastest library that aligns. It does nothing else, on strings with one character a word."""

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
