"""The corpora whose words have labels, as records that `wce.train` and `wce.evaluate` take."""

import json

from wce.io.chunks import read_lines

PAIRS = ("en-de", "en-zh", "ro-en", "ru-en", "si-en")
STATISTICAL = {
    "en-sw": ("nbest.gz", "reference.txt"),
    "zh-en": ("nbest.gz", "reference.txt"),
    "bn-en": ("nbest.txt", "reference.0.txt"),
    "fr-en": ("nbest.gz", "reference.txt"),
}


def post_edits(corpora, pair, part):
    """One neural output for each source, with its log-probabilities and people's tags."""
    return list(map(json.loads, read_lines(corpora / f"postedits/{pair}.{part}.jsonl.gz")))


def lists_in(path):
    lists = {}
    for line in read_lines(path):
        id, text, *_, score = (it.strip() for it in line.split("|||")[:4])
        lists.setdefault(int(id), []).append({"text": text, "score": float(score)})
    return list(lists.values())


def beams(corpora, part):
    """As `post_edits`, with the beam of another model."""
    folder = corpora / "en-de-wmt21" / part
    files = (read_lines(folder / it) for it in ("source.txt", "translation.jsonl", "tags.txt"))
    return [
        {"source": source, "translation": json.loads(own), "hypotheses": beam, "tags": tags}
        | {"group": source}
        for source, own, tags, beam in zip(*files, lists_in(folder / "nbest.gz"), strict=True)
    ]


def statistical_lists(corpora, name):
    lists, references = (corpora / name / it for it in STATISTICAL[name])
    files = read_lines(corpora / name / "source.txt"), read_lines(references), lists_in(lists)
    return [
        {"source": source, "reference": reference, "hypotheses": hypotheses, "group": source}
        for source, reference, hypotheses in zip(*files, strict=True)
    ]
