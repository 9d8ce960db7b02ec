"""The learners on dense vectors. A list is its rows of features and their qualities."""

import numpy as np


def best_first(quality):
    return sorted(range(len(quality)), key=lambda row: -quality[row])


def good_and_bad(quality):
    """For qualities without ties."""
    order, count = best_first(quality), round(0.3 * len(quality))
    return order[:count], order[-count:]


def online(rule, lists, orders):
    width = lists[0][0].shape[1]
    weights, up, down = np.zeros(width), np.ones(width), np.ones(width)
    biases, after_each_visit = np.zeros(len(lists)), []
    for order in orders:
        mistakes = 0
        for at in order:
            rows, quality = lists[at]
            good, bad = good_and_bad(quality)
            if rule in ("perceptron", "multi-bias"):
                bias = at if rule == "multi-bias" else 0
                for pair in zip(good, bad, strict=True):
                    for row, y in zip(pair, (1, -1), strict=True):
                        if y * (rows[row] @ weights + biases[bias]) < 1:
                            weights, mistakes = weights + y * rows[row], mistakes + 1
                            biases[bias] += y
            elif rule == "winnow":
                for lead in rows[good] - rows[bad]:
                    if lead @ weights < 1:
                        up, down = up * np.exp(0.02 * lead), down * np.exp(-0.02 * lead)
                        weights, mistakes = up - down, mistakes + 1
            else:
                ranked = list(enumerate(best_first(quality), 1))
                pairs = [(rows[g] - rows[b], 1) for g in good for b in bad]
                if rule == "ordinal":
                    pairs = [
                        (rows[a] - rows[b], 1 / j - 1 / k)
                        for j, a in ranked
                        for k, b in ranked
                        if 2 * j < k and j + len(ranked) // 50 < k
                    ]
                updates = [margin * lead for lead, margin in pairs if lead @ weights < margin]
                weights, mistakes = weights + sum(updates), mistakes + len(updates)
            after_each_visit.append(weights)
        if not mistakes:
            break
    return np.mean(after_each_visit, axis=0)


def boosting(lists, weights, binary, rounds):
    """Goes on from `weights`, which hold the decoder score's."""
    leads = np.vstack([rows[np.argmax(quality)] - rows for rows, quality in lists])
    gaps = np.concatenate([quality.max() - quality for _, quality in lists])
    weights = weights.copy()
    for _ in range(rounds):
        losses = gaps * np.exp(-leads @ weights)
        plus, minus = losses @ (leads == 1), losses @ (leads == -1)
        k = np.argmax(abs(np.sqrt(plus) - np.sqrt(minus)) * binary)
        smoothing = 0.0025 * losses.sum()
        weights[k] += np.log((plus[k] + smoothing) / (minus[k] + smoothing)) / 2
    return weights


def hinge_loss(lists, weights):
    losses = []
    for rows, quality in lists:
        good, bad = good_and_bad(quality)
        pairs = [max(0, 1 - (rows[g] - rows[b]) @ weights) ** 2 for g in good for b in bad]
        losses.append(np.mean(pairs))
    return np.mean(losses)


def expected_bleu_loss(lists, statistics, weights):
    expected = np.full(10, 0.01)
    for (rows, _), own in zip(lists, statistics, strict=True):
        chances = np.exp(rows @ weights)
        expected += chances @ own / chances.sum()
    brevity = np.logaddexp(0, 1000 * (expected[1] / expected[0] - 1)) / 1000
    return brevity - np.log(expected[2:6] / expected[6:]).mean()
