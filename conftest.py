"""Fixtures for the tests and the benchmarks."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

import wce
from tests.reference.posteriors import read_lists
from tests.support import LISTS, REFERENCE, SOURCE, lines_of

TRAINING_SENTENCES = {"en-sw": 799, "zh-en": 652}


@pytest.fixture(scope="session")
def corpora():
    folder = Path(os.environ.get("WCE_CORPORA", ""))
    if not (folder / "zh-en").is_dir():
        pytest.skip("WCE_CORPORA does not name the folder of corpora")
    return folder


@dataclass
class Split:
    train: list
    test: list
    lexicon: wce.Lexicon

    @property
    def test_references(self):
        return [sentence.reference for sentence in self.test]


@pytest.fixture(scope="session")
def split(corpora):
    """Gives a corpus's lists, with the last fifth as the test part, and its lexicon."""

    @cache
    def of(name):
        folder = corpora / name
        lists = [
            wce.NBestList(
                [" ".join(words) for words, _ in scored],
                [score for _, score in scored],
                source,
                reference=reference,
            )
            for scored, source, reference in zip(
                read_lists(lines_of(folder / "nbest.gz")).values(),
                lines_of(folder / "source.txt"),
                lines_of(folder / "reference.txt"),
                strict=True,
            )
        ]
        lexicon = wce.Lexicon.train(folder / "parallel.source.gz", folder / "parallel.target.gz")
        return Split(lists[: TRAINING_SENTENCES[name]], lists[TRAINING_SENTENCES[name] :], lexicon)

    return of


@pytest.fixture(scope="session")
def lexicon():
    return wce.Lexicon.train(SOURCE, REFERENCE)


@pytest.fixture(scope="session")
def model(lexicon):
    return wce.train(LISTS, source=SOURCE, references=REFERENCE, lexicon=lexicon)


@pytest.fixture
def write(tmp_path):
    """Gives a function that writes text or bytes to a new file."""

    def to(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return to
