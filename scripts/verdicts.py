"""Pairs that are known to be good or bad, for the scripts that build and measure models."""

import codecs
import random
import re

import wce
from scripts.pools import read_records
from wce.io.chunks import read_lines
from wce.io.formats import open_document

# Of ParaCrawl's verdicts, the wrong language and misalignment are bad, and valid and free
# translations are good. Its other kinds say too little of whether a pair should be kept.
_IS_BAD = {"L": True, "A": True, "V": False, "F": False}
_HALLUCINATIONS = {"repetitions", "strong-unsupport", "full-unsupport"}
HALLUCINATION_FOLDS = 4


def pair(source, text, is_bad):
    return {"source": source, "translation": text, "wce:metadata": {"is_bad": is_bad}}


def is_bad(record):
    return record["wce:metadata"]["is_bad"]


def read_crawls(corpora):
    """Each language's pairs, with their other fields. Those with no clear verdict have `None`."""
    return {
        name: [
            it | pair(it["source"], it["translation"], _IS_BAD.get(it["verdict"])) for it in rows
        ]
        for name, rows in read_records(corpora / "crawls").items()
    }


def read_hallucinations(corpora):
    [rows] = read_records(corpora / "hallucinations").values()
    return [
        pair(it["source"], it["translation"], bool(_HALLUCINATIONS & {*it["verdicts"]}))
        for it in rows
    ]


def with_slips(pairs, seed, share=0.1):
    """Gives a share of the pairs the translation of another that is as long, as a slip would."""
    rng, pairs = random.Random(seed), sorted(set(pairs), key=lambda it: (len(it[1]), it))
    records = []
    for (source, text), (_, other) in zip(pairs, [*pairs[1:], pairs[-2]], strict=True):
        is_swapped = rng.random() < share and other != text
        records.append(pair(source, other if is_swapped else text, is_swapped))
    return rng.sample(records, len(records))


def with_nothing_shared(pairs):
    """Takes out capitals, numbers and punctuation, and enciphers the translations' letters.

    Then only the memory can show that a pair is good, as in transcripts in unrelated languages.
    """
    bare = ([" ".join(re.findall(r"[^\W\d_]+", side.lower())) for side in it] for it in pairs)
    return [(source, codecs.encode(text, "rot13")) for source, text in bare if source and text]


def clean_corpora(corpora):
    """Corpora that are larger or cleaner than a sample of a crawl, or in other scripts, with slips.

    Each is a list of files, which are each their own memory.
    """

    def bitext(folder, *names):
        return list(zip(*(read_lines(corpora / folder / it) for it in names), strict=True))

    def catalog(path):
        segments = open_document(path, wce.Inputs()).translated()
        return [(it.source, it.target) for it in segments if it.source and it.target]

    def sampled(pairs, count, share=0.1):
        return with_slips(random.Random(count).sample(pairs, count), count, share)

    chinese = bitext("zh-en", "parallel.source.gz", "parallel.target.gz")
    german = bitext("en-de-wmt21/train", "source.txt.gz", "postedit.txt.gz")
    to_chinese = [(target, source) for source, target in chinese]
    unrelated = with_nothing_shared(german)
    catalogs = sorted((corpora / "catalogs").glob("*.xl*f"))
    return {
        "zh-en": [with_slips(chinese, 0)],
        "en-de-wmt21": [with_slips(german, 1)],
        # A corpus may well have no bad pair, and then its worst must not look like one.
        "no-slips": [with_slips(german, 3, 0)],
        # A small memory knows few words, so its evidence has to be read otherwise.
        "small-zh-en": [sampled(chinese, count) for count in (500, 1000, 2000)],
        "small-en-zh": [sampled(to_chinese, count) for count in (400, 1200)],
        "small-en-de": [sampled(german, count) for count in (300, 500)],
        "catalogs": [with_slips(catalog(path), 2) for path in catalogs],
        "unrelated": [sampled(unrelated, 6000, 0), sampled(unrelated, 800, 0.05)],
    }
