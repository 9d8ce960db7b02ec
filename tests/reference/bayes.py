"""Smoothed naive Bayes, one probability at a time."""

import math
from collections import Counter


def smoothed(observed, outcome, outcomes, discount, fallback):
    counts = Counter(observed)
    unseen = [it for it in outcomes if it not in counts]
    if not counts:
        return fallback(outcome)
    if outcome in counts:
        return (counts[outcome] - (discount if unseen else 0)) / len(observed)
    freed = discount * len(counts) / len(observed)
    return freed * fallback(outcome) / sum(map(fallback, unseen))


def log_odds(rows, words, labels, row, word, bins, discount, min_count):
    def bin_of(value, feature):
        low, high = min(it[feature] for it in rows), max(it[feature] for it in rows)
        return min(max(math.floor((value - low) / (high - low) * bins), 0), bins - 1)

    everything = list(zip(rows, labels, strict=True))
    own = [pair for pair, theirs in zip(everything, words, strict=True) if theirs == word]
    own = own if len(own) >= min_count else everything

    def log_joint(label):
        def prior(it):
            return sum(theirs == it for theirs in labels) / len(labels)

        total = math.log(smoothed([it for _, it in own], label, [0, 1], discount, prior))
        for feature, value in enumerate(row):
            general, specific = (
                [bin_of(values[feature], feature) for values, it in pairs if it == label]
                for pairs in (everything, own)
            )

            def backoff(it, general=general):
                return smoothed(general, it, range(bins), discount, lambda _: 1 / bins)

            chance = smoothed(specific, bin_of(value, feature), range(bins), discount, backoff)
            total += math.log(chance)
        return total

    return log_joint(1) - log_joint(0)
