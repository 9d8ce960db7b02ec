"""Whole commands: how long they take to start, and how their time and memory grow."""

import json
import subprocess
import sys
from itertools import cycle, islice

import pytest

from benches.running import peak_megabytes
from tests.reference.posteriors import read_lists
from tests.support import RATED, WCE, lines_of

STREAMING = [
    "score LISTS -o out.jsonl",
    "review LISTS --all -o out.jsonl",
    "review TEXTS --with OTHERS --all -o out.jsonl",
    "featurize LISTS -o out.npz",
    "filter LISTS --min-confidence 0.3 -o out.txt",
    "tag TEXTS REFERENCES -o out.txt",
    "rerank mbr LISTS -o out.txt",
    "rerank apply LISTS --model RERANKER -o out.txt",
]
HOLDING = [
    "train LISTS --references REFERENCES -o out.wce",
    "train POOLS --ratings -o out.wce",
    "evaluate SCORES --references REFERENCES",
    "lexicon TEXTS REFERENCES -o out.wce",
    "rerank train LISTS --references REFERENCES -o out.wce",
    "rerank evaluate LISTS --references REFERENCES",
    "review UNITS -o out.xlf",
    "review UNITS -o out.xlsx",
]


@pytest.mark.parametrize("arguments", [["--version"], ["score", "-"]], ids=lambda it: it[0])
def test_start(race, arguments):
    def running(*command):
        return lambda: subprocess.run(
            command, input=b'{"hypotheses": ["a b", "a"]}', capture_output=True, check=True
        )

    race(running(*WCE, *arguments), running(sys.executable, "-c", "import numpy"), 21)


@pytest.fixture(scope="module")
def sized(en_sw_cut, en_sw_references):
    """The inputs by their names in the commands: 2,000 lists of five, and ten times that."""
    example = RATED.with_name("help.xlf").read_text()
    start, end = example.index("<trans-unit"), example.index("</body>")

    def files(count):
        lists = en_sw_cut(5, count)
        names = ("TEXTS", "OTHERS", "SCORES", "POOLS", "RERANKER")
        found = {it: lists.with_name(it) for it in names}
        found |= {"LISTS": lists, "UNITS": lists.with_name("units.xlf")}
        found["REFERENCES"] = en_sw_references(count)
        subprocess.run([*WCE, "score", lists, "-o", found["SCORES"]], check=True)
        # Each list's last hypothesis stands for another engine. The references cannot, because
        # a stretch of them is one line out of step, and `--with` refuses such a file.
        last = (scored[-1] for scored in read_lists(lines_of(lists)).values())
        for name, lines in {
            "TEXTS": [json.loads(it)["text"] for it in lines_of(found["SCORES"])],
            "OTHERS": [" ".join(words) for words, _ in last],
            "POOLS": islice(cycle(lines_of(RATED)), count // 10),
        }.items():
            found[name].write_text("".join(f"{it}\n" for it in lines))
        found["UNITS"].write_text(
            example[:start] + example[start:end] * (count // 16) + example[end:]
        )
        return found

    small, large = files(2_000), files(20_000)
    training = [small["LISTS"], "--references", small["REFERENCES"], "--always-rerank"]
    subprocess.run([*WCE, "rerank", "train", *training, "-o", small["RERANKER"]], check=True)
    return small, large | {"RERANKER": small["RERANKER"]}


@pytest.mark.parametrize("command", STREAMING + HOLDING)
def test_ten_times_the_sentences(race, benchmark, sized, command, tmp_path):
    small, large = ([own.get(it, it) for it in command.split()] for own in sized)
    peak = race(
        lambda: peak_megabytes(*large, cwd=tmp_path),
        lambda: peak_megabytes(*small, cwd=tmp_path),
        1,
    )
    benchmark.extra_info["peak MB"] = peak


def test_experiment_on_ten_times_the_sentences(race, en_sw_cut, en_sw_references, tmp_path):
    """From 100 lists to 1,000, since it fits every method many times over."""

    def running(count):
        lists, references = en_sw_cut(5, count), en_sw_references(count)
        options = ["--references", references, "--tagging", "wer", "-o", tmp_path / str(count)]
        return lambda: peak_megabytes("experiment", lists, *options)

    race(running(1_000), running(100), 1)
