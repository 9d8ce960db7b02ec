"""IBM Model 1 by EM, with dictionaries. The empty word is the empty string."""

from collections import defaultdict


def train(sources, targets, iterations):
    """{(target word, source word): p(target word | source word)}."""
    table = defaultdict(lambda: 1.0)
    for _ in range(iterations):
        counts, totals = defaultdict(float), defaultdict(float)
        for source, target in zip(sources, targets, strict=True):
            for word in target:
                whole = sum(table[word, given] for given in ["", *source])
                for given in ["", *source]:
                    counts[word, given] += table[word, given] / whole
                    totals[given] += table[word, given] / whole
        table = {pair: count / totals[pair[1]] for pair, count in counts.items()}
    return table


def features(table, source, words):
    rows = [[table.get((word, given), 0.0) for given in ["", *source]] for word in words]
    return [[sum(row) / len(row), max(row)] for row in rows]
