import shutil
import signal
import sys
import warnings

import pytest

import wce
from tests.support import LISTS, REFERENCE, SOURCE, output_of
from wce.cli import main

OUTPUTS = ["out.tsv", "out.txt"]


@pytest.fixture(scope="session")
def good_files(tmp_path_factory, model, lexicon):
    folder = tmp_path_factory.mktemp("good")
    for name, path in {"lists": LISTS, "source": SOURCE, "references": REFERENCE}.items():
        shutil.copy(path, folder / name)
    model.save(folder / "model")
    lexicon.save(folder / "lexicon")
    wce.rerank.train(LISTS, references=REFERENCE, setting=1, always_rerank=True).save(
        folder / "reranker"
    )
    (folder / "scores").write_text(output_of("score", LISTS))
    (folder / "translations").write_text(output_of("rerank", "mbr", LISTS))
    (folder / "plain").write_text("Eins\nZwei\nDrei\n")
    (folder / "decisions").write_text('{"id": 0, "hypotheses": [{"text": "Eins"}]}\n' * 3)
    (folder / "table").write_text("Haus house 0.75\ndas house 0.25\ndas the 1\n")
    return folder


@pytest.fixture
def folder(good_files, tmp_path, monkeypatch):
    """The working folder, with a good file of each kind and an earlier output."""
    shutil.copytree(good_files, tmp_path, dirs_exist_ok=True)
    for name in OUTPUTS:
        (tmp_path / name).write_text("earlier")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def refusal(folder, monkeypatch, capfd):
    """Runs a command in this process, for speed, and gives the one line with which it refuses."""
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr(warnings, "showwarning", warnings.showwarning)

    def of(command):
        before = set(folder.iterdir())
        monkeypatch.setattr(sys, "argv", ["wce", *command.split()])
        with pytest.raises(SystemExit) as ending:
            main()
        message = capfd.readouterr().err
        assert (ending.value.code, message.count("\n")) == (1, 1), message
        assert [(folder / name).read_text() for name in OUTPUTS] == ["earlier"] * len(OUTPUTS)
        assert set(folder.iterdir()) == before
        return message.removeprefix("wce: error: ")

    return of
