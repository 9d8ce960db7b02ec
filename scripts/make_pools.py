"""Makes the rated pools of docs/accuracy/corpora.md from the published ratings.

Usage: python -m scripts.make_pools CLONES OUTPUT

Each repository that is not yet in the folder CLONES is fetched there, at its pinned commit.
"""

import csv
import gzip
import json
import re
import subprocess
import sys
import tarfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

REPOSITORIES = {
    "amazon-science/bio-mqm-dataset": "b35bd75",
    "google/wmt-mqm-human-evaluation": "7fadea2",
    "WMT-QE-Task/wmt-qe-2023-data": "74efc08",
    "wmt-conference/wmt24-news-systems": "bfa937e",
}
LEAST_OUTPUTS = 3
SEVERITIES = {"minor": "minor", "major": "major", "critical": "major"}
# Only one of the three tables has CSV quoting. In the others, a quotation mark is text.
NEWS_QUOTING = {"en-de": csv.QUOTE_NONE, "en-ru": csv.QUOTE_MINIMAL, "zh-en": csv.QUOTE_NONE}


class Rated(NamedTuple):
    """What one rater said of one output, or a part of it. A `segment` becomes a pool."""

    segment: object
    document: str
    source: str
    system: str
    text: str
    rater: object
    # Each with its start, exclusive end and severity.
    spans: list
    omissions: int = 0
    score: int | None = None


def lines_of(text):
    # `splitlines` would also cut at characters that stand inside these texts.
    return text.removesuffix("\n").split("\n")


def read(path):
    return path.read_bytes().decode()


def biomedical(folder):
    for path in sorted(folder.glob("*.json")):
        for row in json.loads(read(path)):
            spans = [
                (it["startIndex"], it["endIndex"] + 1, it["severity"])
                for it in row["target_errors"]
            ]
            omissions = sum(it["error_subcategory"] == "Omission" for it in row["source_errors"])
            # Systems split documents differently, so `SEG_ID` does not name a sentence.
            segment = row["DOC_ID"], row["source"]
            output = path.stem, row["target"]
            yield Rated(segment, *segment, *output, row["Annotator_ID"], spans, omissions)


def news(path, quoting):
    with path.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.reader(file, delimiter="\t", quoting=quoting) if len(row) == 9]
    for system, document, number, rater, source, text, starts, ends, severities in rows:
        if system != "mt_system":
            places = (map(int, it.split()) for it in (starts, ends))
            spans = list(zip(*places, severities.split(), strict=True))
            system = system.removeprefix("hyp.")
            yield Rated((document, number), document, source, system, text, rater, spans)


def google(table):
    """Each row is one error, between `<v>` and `</v>`."""
    header, *lines = (line.split("\t") for line in lines_of(table))
    for row in (dict(zip(header, line, strict=False)) for line in lines):
        if row["severity"] == "HOTW-test":
            continue
        marked, is_omission, spans = row["target"], "Omission" in row["category"], []
        if not is_omission and row["category"] != "Source issue":
            found = re.finditer("<v>(.*?)</v>", marked)
            starts = ((len(re.sub("</?v>", "", marked[: it.start()])), it[1]) for it in found)
            spans = [(start, start + len(inside), row["severity"]) for start, inside in starts]
        source, text = (re.sub("</?v>", "", it) for it in (row["source"], marked))
        segment = row["doc"], row.get("seg_id") or row["docSegId"]
        output = row["system"], text
        yield Rated(segment, row["doc"], source, *output, row["rater"], spans, int(is_omission))


def esa(folder, pair, language):
    def column(name):
        return lines_of(read(folder / "txt" / name))

    sources, references = column(f"sources/{pair}.txt"), column(f"references/{pair}.refA.txt")
    documents = [line.split("\t")[1] for line in column(f"documents/{pair}.docs")]
    outputs, found = {"refA": references}, []
    for path in sorted((folder / "humeval").glob("esa_*.csv")):
        for row in csv.reader(lines_of(read(path))):
            rater, system, number, kind, _, target, score, document, _, errors = row[:10]
            if kind != "TGT" or target != language or re.search("#|tutorial", document):
                continue
            if system not in outputs:
                outputs[system] = column(f"system-outputs/{pair}/{system}.txt")
            at, errors = int(number), json.loads(errors)
            placed = [it for it in errors if isinstance(it["start_i"], int)]
            spans = [(it["start_i"], it["end_i"] + 1, it["severity"]) for it in placed]
            said = rater, spans, len(errors) - len(placed), int(score)
            found.append(Rated(at, documents[at], sources[at], system, outputs[system][at], *said))
    return sorted(found, key=lambda it: it.segment)


def sets(clones):
    """Gives each set's name and its ratings."""
    rounds = clones / "bio-mqm-dataset/data/v2/target/main_phase/round_two"
    for folder in sorted(rounds.iterdir()):
        yield f"bio21-{folder.name.replace('2', '-')}", biomedical(folder)
    for pair, quoting in NEWS_QUOTING.items():
        path = clones / f"wmt-qe-2023-data/task_2/train/2021_{pair}_processed.tsv"
        yield f"news21-{pair}", news(path, quoting)
    mqm = clones / "wmt-mqm-human-evaluation"
    for pair, short in {"en-de": "ende", "zh-en": "zhen"}.items():
        yield f"ted21-{pair}", google(read(mqm / f"ted/{short}/mqm_ted_{short}.tsv"))
    name = "sxs_mqm_generalMT2023_ende.3ratingsPerSegment.tsv"
    with tarfile.open(mqm / f"generalMT2023/ende/{name}.tar.gz") as archive:
        yield "wmt23-en-de", google(archive.extractfile(name).read().decode())
    for pair, language in {"en-cs": "ces", "en-zh": "zho"}.items():
        yield f"wmt24-{pair}", esa(clones / "wmt24-news-systems", pair, language)


def grouped(items, key):
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups.values()


def rating(parts, length):
    """Joins what one rater said. A neutral span is no error, and a repeated one counts once."""
    spans = dict.fromkeys(
        (start, min(end, length), SEVERITIES[severity.lower()])
        for part in parts
        for start, end, severity in part.spans
        if severity.lower() in SEVERITIES and start < min(end, length)
    )
    errors = [dict(zip(("start", "end", "severity"), span, strict=True)) for span in spans]
    found = {"errors": errors, "omissions": sum(part.omissions for part in parts)}
    return found if parts[-1].score is None else found | {"score": parts[-1].score}


def pools(ratings):
    for segment in grouped(ratings, lambda it: it.segment):
        references, outputs = [], []
        for rows in grouped(sorted(segment, key=lambda it: it.system), lambda it: it.system):
            system, text = rows[0].system, rows[0].text
            raters = grouped(
                (it for it in rows if it.text.rstrip() == text.rstrip()), lambda it: it.rater
            )
            if system.startswith("ref"):
                references.append(text)
            else:
                outputs.append(
                    {
                        "system": system,
                        "text": text,
                        "ratings": [rating(parts, len(text)) for parts in raters],
                    }
                )
        if len(outputs) >= LEAST_OUTPUTS:
            record = {"group": segment[0].document, "source": segment[0].source}
            record |= {"reference": references} if references else {}
            yield record | {"hypotheses": outputs}


def fetch(clones):
    for repository, commit in REPOSITORIES.items():
        folder = clones / repository.split("/")[1]
        if not folder.exists():
            address = f"https://github.com/{repository}"
            subprocess.run(["git", "clone", "--no-checkout", address, folder], check=True)
            subprocess.run(["git", "-C", folder, "checkout", "--detach", commit], check=True)


def main(clones, output):
    fetch(clones)
    output.mkdir(parents=True, exist_ok=True)
    for name, ratings in sets(clones):
        records = ({"id": id} | pool for id, pool in enumerate(pools(ratings)))
        text = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
        (output / f"{name}.jsonl.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
