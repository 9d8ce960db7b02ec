"""The 36 posteriors: the weight of the hypotheses that confirm a word and its history."""

import math

from tests.reference.alignment import links

NAMES = [
    f"{history}-{weighting}{method}"
    for history in range(4)
    for weighting in ("Prob", "Rank", "Freq")
    for method in ("Lev", "Target", "Any")
]


def read_lists(lines):
    """From `|||` lines to {id: [(words, total), ...]}."""
    lists = {}
    for line in lines:
        id, text, _, total = line.split("|||")[:4]
        words = [word for word in text.split(" ") if word]
        lists.setdefault(int(id), []).append((words, float(total)))
    return lists


def ngram(words, end, history):
    return [words[at] if at >= 0 else None for at in range(end - history, end + 1)]


def features(scored, translation=None, scale=1.0):
    scored = sorted(scored, key=lambda pair: -pair[1])
    words = scored[0][0] if translation is None else translation
    weights = {
        "Prob": [math.exp(scale * (score - scored[0][1])) for _, score in scored],
        "Rank": [1 / rank for rank in range(1, len(scored) + 1)],
        "Freq": [1] * len(scored),
    }
    totals = {weighting: sum(values) for weighting, values in weights.items()}
    rows = [dict.fromkeys(NAMES, 0.0) for _ in words]
    for k, (other, _) in enumerate(scored):
        for i, link in enumerate(links(words, other)):
            same = [j for j, word in enumerate(other) if word == words[i]]
            for history in range(4):
                found = [j for j in same if ngram(other, j, history) == ngram(words, i, history)]
                confirmed = {"Lev": link in found, "Target": i in found, "Any": bool(found)}
                for method in (method for method, holds in confirmed.items() if holds):
                    for weighting, values in weights.items():
                        rows[i][f"{history}-{weighting}{method}"] += values[k] / totals[weighting]
    return [list(row.values()) for row in rows]
