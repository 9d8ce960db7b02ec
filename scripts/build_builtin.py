"""Rebuilds the model behind `wce score`, with `wce.train` and no other fitting.

Usage: python -m scripts.build_builtin CORPORA
"""

import random
import sys
from difflib import SequenceMatcher
from pathlib import Path

import wce
from scripts.labelled import PAIRS, STATISTICAL, beams, post_edits, statistical_lists
from wce.io.chunks import read_lines

BUILT_IN = Path(__file__).parent.parent / "python/wce/confidence/reference.wce"
# Up to this share of other words, two outputs have about as many wrong words as the whole set.
NEAR = 0.2
# How many are cut from each sentence.
PHRASES = 6


def with_some_sources(records):
    """Every other sentence loses its source, so that the model learns to do without."""
    return [it | {"source": None} if at % 2 else it for at, it in enumerate(records)]


def with_gaps(records):
    """These sets tag only words. The post-edits show where words were missing."""
    texts = [it["translation"]["text"] for it in records]
    found = wce.tag(texts, [it["reference"] for it in records], "wmt", gaps=True)
    for record, tags in zip(records, found, strict=True):
        tags[1::2] = record["tags"].split()
        yield record | {"tags": tags}


def single_outputs(corpora, pair):
    """One in ten loses its log-probabilities too, and then has no evidence at all."""
    for at, record in enumerate(with_some_sources(with_gaps(post_edits(corpora, pair, "train")))):
        is_bare = at % 20 < 2
        yield record | {"translation": record["translation"]["text"]} if is_bare else record


def each_mix(records):
    """Post-edited sentences with a beam, in the ways that a user may have them.

    The ways take turns, since trees would learn a sentence by heart if it came in all of them.
    """
    for at, record in enumerate(with_some_sources(records)):
        own, others = record["translation"], [it["text"] for it in record["hypotheses"]]
        first, second = (own, own["text"]) if at % 4 < 2 else (own["text"], own)
        yield record | {"translation": first, "hypotheses": others}
        if depth := (2, 5, None)[at % 3]:
            yield record | {"translation": second, "hypotheses": others[:depth]}
        else:
            # Samples differ about as much as two models do, so these stand in for them.
            yield record | {"translation": None, "hypotheses": [second, *others], "samples": True}


def phrases(records):
    """A few words of each sentence, with what some hypotheses have in their place.

    The corpora have only whole sentences, whose first and last words are seldom wrong. Without
    these, the model would trust every word of a short string, such as a button's.
    """
    rng = random.Random(0)
    for record in records * PHRASES:
        words, tags = record["translation"]["text"].split(), record["tags"].split()
        start = rng.randrange(len(words))
        end = min(start + rng.randint(1, 5), len(words))
        others = rng.sample([it["text"].split() for it in record["hypotheses"]], rng.randint(1, 4))
        hypotheses = [words[start:end], *(in_place(words, start, end, it) for it in others)]
        yield {
            "hypotheses": list(map(" ".join, hypotheses)),
            "tags": tags[2 * start : 2 * end + 1],
            "group": record["group"],
        }


def in_place(words, start, end, other):
    """What the `other` has between the nearest words around this stretch that the two share."""
    blocks = SequenceMatcher(None, words, other).get_matching_blocks()
    pairs = [(a + step, b + step) for a, b, size in blocks for step in range(size)]
    before = max((b + 1 for a, b in pairs if a < start), default=0)
    return other[before : min((b for a, b in pairs if a >= end), default=len(other))]


def own_beams(records, edits):
    """The beam's own best hypothesis, which nobody has post-edited.

    Where it is near the output that was edited, that post-edit stands in for its own. Further
    away, the post-edit would be a mere reference, and would count far too many words as wrong.
    """
    best = [it["hypotheses"][0]["text"] for it in records]
    changes = wce.tag(best, [it["translation"]["text"] for it in records], "wmt")
    labels = wce.tag(best, edits, "wmt", gaps=True)
    for record, changed, tags in zip(with_some_sources(records), changes, labels, strict=True):
        if changed.count("BAD") <= NEAR * len(changed):
            for depth in (5, 20):
                beam = {"hypotheses": record["hypotheses"][:depth], "ranked": True}
                yield record | beam | {"translation": None, "tags": tags}


def at_two_depths(records):
    for at, record in enumerate(with_some_sources(records)):
        yield record
        short = record["hypotheses"][: (2, 5, 20)[at % 3]]
        yield record | {"hypotheses": short, "samples": at % 8 < 2}


def trained(corpora, left_out=(), gaps=True):
    """Post-edits say how many words are wrong. References count far more as wrong than a person
    would change, so the statistical decoders' lists are only related corpora."""
    edited = [it for pair in PAIRS if pair not in left_out for it in single_outputs(corpora, pair)]
    if "en-de-wmt21" not in left_out:
        records = beams(corpora, "dev")
        edited += [*each_mix(records), *phrases(records)]
        edited += own_beams(records, list(read_lines(corpora / "en-de-wmt21/dev/postedit.txt")))
    related = [
        list(at_two_depths(statistical_lists(corpora, name)))
        for name in STATISTICAL
        if name not in left_out
    ]
    return wce.train(edited, related=related, features="mixed", classifier="logistic", gaps=gaps)


if __name__ == "__main__":
    model = trained(Path(sys.argv[1]))
    model.save(BUILT_IN)
    print(model.describe()["training"])
