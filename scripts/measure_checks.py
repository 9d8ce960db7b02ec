"""Prints the tables about the checks in docs/accuracy/review.md.

Usage: python -m scripts.measure_checks CORPORA [--show] [TABLE...]
"""

import random
import re
import sys
import warnings
from collections import Counter
from pathlib import Path

import wce
from scripts.planting import BREAKAGES, PLANTS, REFUSALS, clean_pools
from scripts.pools import read_sets, show
from wce.io.formats import open_document

VARIABLE = re.compile(r"%(?:\d\$)?l*[@sdu]|\{\{ \w+ \}\}|\{\w+(?::\w)?\}")


def kinds(result):
    return {issue.kind for issue in result.issues}


def report(results, sources, wanted=lambda result: result.issues):
    for result, source in zip(results, sources, strict=True):
        if "--show" in sys.argv and wanted(result):
            print(f"{source!r:.150} => {result.text!r:.150}", *(it.message for it in result.issues))


def catalogs(corpora):
    """Alarms on shipped translations, and how many are named once a variable is taken out."""
    rows = {}
    for label, pattern in {"XLIFF": "*.xl*f", "PO": "*.po"}.items():
        counts, rng = Counter(), random.Random(0)
        for path in sorted((corpora / "catalogs").glob(pattern)):
            records = [record for _, record in open_document(path, wce.Inputs()).records("own")]
            results = list(wce.review_corpus(path))
            report(
                results, [it["source"] for it in records], lambda it: kinds(it) - {"untranslated"}
            )
            counts["segments"] += len(results)
            counts["alarms"] += sum(bool(kinds(it) - {"untranslated"}) for it in results)
            counts.update(kind for it in results for kind in kinds(it))
            broken = []
            for record in records:
                text = record["hypotheses"][0]["text"]
                if variables := list(VARIABLE.finditer(text)):
                    start, end = rng.choice(variables).span()
                    broken.append(record | {"hypotheses": [text[:start] + text[end:]]})
            results = list(wce.review_corpus(broken))
            report(
                results, [it["source"] for it in broken], lambda it: "placeholder" not in kinds(it)
            )
            counts["removed"] += len(results)
            counts["named"] += sum("placeholder" in kinds(it) for it in results)
        shares = [counts[it] / counts["segments"] for it in ("alarms", "negation", "untranslated")]
        rows[f"{counts['segments']} in {label}"] = [*shares, counts["named"] / counts["removed"]]
    show(
        "Segments;Any issue but untranslated;negation;untranslated;Lost variables named",
        rows,
        False,
        4,
    )


def single(corpora):
    """Files of one unmarked output for each source, with one in ten broken in each way."""
    named, tried = Counter(), Counter()
    for name, records in read_sets(corpora).items():
        rng, clean = random.Random(0), list(clean_pools(records, 1, random.Random(0)))
        results = list(wce.review_corpus(clean, target_language=name[-2:]))
        report(results, [it["source"] for it in clean])
        tried["untouched"] += len(clean)
        named["untouched"] += sum(bool(it.issues) for it in results)
        for kind, breakage in BREAKAGES.items():
            file, places = list(clean), []
            for at in range(rng.randrange(10), len(file), 10):
                text = file[at]["hypotheses"][0]["text"]
                if (broken := breakage(text, name[-2:], rng)) != text:
                    file[at] = file[at] | {"hypotheses": [broken]}
                    places.append(at)
            found = wce.review_corpus(file, target_language=name[-2:])
            results = [it for at, it in enumerate(found) if at in places]
            report(results, [file[at]["source"] for at in places], lambda it: not it.issues)
            tried[kind] += len(places)
            named[kind] += sum(bool(it.issues) for it in results)
    show(
        "Single outputs;With an issue",
        {f"{kind}, {n}": [named[kind] / n] for kind, n in tried.items()},
        False,
    )


def planted(corpora):
    """Errors in one output of a pool of five: as it is, with a copy of that, and with a refusal."""
    named, tried = Counter(), Counter()
    extras = [lambda own: [], lambda own: [own], lambda own: [{"text": REFUSALS[0]}]]
    for name, records in read_sets(corpora).items():
        clean = list(clean_pools(records, 5, random.Random(0)))
        for result in wce.review_corpus(clean):
            tried["clean"] += 1
            named.update(
                (kind, "clean") for kind in kinds(result) | ({"any"} if result.issues else set())
            )
        for kind, plant in PLANTS.items():
            made = [plant(it, it["hypotheses"][0]["text"], name[-2:]) for it in clean[::2]]
            languages = {"source_language": name[-5:-3], "target_language": name[-2:]}
            for at, extra in enumerate(extras):
                pools = [
                    it | {"hypotheses": it["hypotheses"] + extra(it["hypotheses"][0])}
                    for it in made
                    if it
                ]
                named[kind, at] += sum(
                    kind in kinds(it) for it in wce.review_corpus(pools, **languages)
                )
            tried[kind] += len(pools)
    rows = {
        f"{kind}, {tried[kind]}": [
            *(named[kind, at] / tried[kind] for at in range(3)),
            named[kind, "clean"] / tried["clean"],
        ]
        for kind in PLANTS
    }
    rows[f"any, of {tried['clean']}"] = [None, None, None, named["any", "clean"] / tried["clean"]]
    show("Planted;Named;With a copy;With a refusal;In untouched outputs", rows, False)


if __name__ == "__main__":
    warnings.simplefilter("ignore", wce.WceWarning)
    tables = {table.__name__: table for table in (catalogs, single, planted)}
    for table in [it for it in sys.argv[2:] if it in tables] or tables:
        tables[table](Path(sys.argv[1]))
