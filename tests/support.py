"""Paths and small helpers that many tests share."""

import gzip
import json
import os
import pty
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
LISTS = EXAMPLES / "sample.nbest"
SOURCE = EXAMPLES / "sample.en"
REFERENCE = EXAMPLES / "sample.de"
# Three engines' translations of one source, and the same with ratings.
ENGINES = [EXAMPLES / f"{name}.de" for name in ("t5-small", "t5-base", "llm")]
HELP = EXAMPLES / "help.en"
POOL = [ENGINES[0], "--with", ENGINES[1], "--with", ENGINES[2], "--source", HELP]
RATED = EXAMPLES / "rated.jsonl"
WCE = [sys.executable, "-m", "wce"]


def lines_of(path):
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return data.decode().removesuffix("\n").split("\n")


def run(*arguments, stdin=b"", env=None, **settings):
    command = [*WCE, *map(str, arguments)]
    environment = os.environ | (env or {})
    return subprocess.run(command, input=stdin, capture_output=True, env=environment, **settings)


def output_of(*arguments, **settings):
    done = run(*arguments, **settings)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def json_lines_of(*arguments, **settings):
    return [json.loads(line) for line in output_of(*arguments, **settings).split("\n")[:-1]]


def refusal_of(*arguments, **settings):
    """The one line that a failing command writes."""
    done = run(*arguments, **settings)
    message = done.stderr.decode()
    assert done.returncode == 1, message
    assert message.startswith("wce: error: "), message
    assert message.count("\n") == 1, message
    return message


def on_a_terminal(*arguments):
    """All that the command shows. It must fit in the terminal's buffer."""
    ours, theirs = pty.openpty()
    command = [*WCE, *map(str, arguments)]
    subprocess.run(command, stdout=theirs, stderr=theirs, check=True, timeout=60)
    os.close(theirs)
    with open(ours, "rb", buffering=0) as shown:
        return shown.read(1 << 16).decode()


def column(features, name):
    return features.values[:, features.names.index(name)]


def random_list(rng, length, size=8):
    """(words, score) pairs with few distinct words and scores, so that ties are everywhere."""
    vocabulary = ["a", "b", "c", "é", "long-word-of-more-than-sixteen-bytes"][: rng.randint(2, 5)]
    first = rng.choices(vocabulary, k=length)
    scored = [(first, 0.0)]
    for _ in range(size - 1):
        words = list(rng.choice(scored)[0])
        for _ in range(rng.randint(0, 6)):
            at = rng.randint(0, len(words))
            words[at : at + rng.randint(0, 3)] = rng.choices(vocabulary, k=rng.randint(0, 3))
        scored.append((words, -rng.randint(0, 4) / 2))
    return scored
