"""The plain Levenshtein table, and the tags that follow from it."""

from collections import Counter


def table(words, other):
    rows = [list(range(len(other) + 1))]
    for i, word in enumerate(words, 1):
        above, row = rows[-1], [i]
        for j, theirs in enumerate(other, 1):
            row.append(min(above[j - 1] + (word != theirs), above[j] + 1, row[j - 1] + 1))
        rows.append(row)
    return rows


def links(words, other):
    """For each word, the position that it is aligned to, or None."""
    cost, found = table(words, other), [None] * len(words)
    i, j = len(words), len(other)
    while i and j:
        if cost[i][j] == cost[i - 1][j - 1] + (words[i - 1] != other[j - 1]):
            i, j = i - 1, j - 1
            found[i] = j
        elif cost[i][j] == cost[i - 1][j] + 1:
            i -= 1
        else:
            j -= 1
    return found


def tags(words, references, tagging):
    def fold(sentence):
        return [word.lower() for word in sentence] if tagging == "wmt" else sentence

    reference = min(references, key=lambda it: table(fold(words), fold(it))[-1][-1])
    if tagging in ("wer", "wmt"):
        aligned = zip(words, links(fold(words), fold(reference)), strict=True)
        return [j is not None and reference[j] == word for word, j in aligned]
    have = Counter(reference)
    if tagging == "perr":
        return [have[word] > 0 for word in words]
    return [words[: i + 1].count(word) <= have[word] for i, word in enumerate(words)]
