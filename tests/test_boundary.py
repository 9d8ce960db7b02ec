"""What crosses between Python and the core: its stub, and the parts of a model."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

import wce
from tests.support import LISTS, ROOT
from wce import _core
from wce.io.corpus import Corpus
from wce.storage import archive

FILES = [*ROOT.glob("python/wce/confidence/*.wce"), *ROOT.glob("tests/promises/format-*/*.wce")]
MODELS = sorted(path for path in FILES if archive.read(path)[0] == wce.Model.KIND)
# PyO3 adds these by itself, and no code uses them.
NOT_IN_STUB = ["wce._core.__all__", "wce._core.Moments.__radd__"]


def test_the_stub_matches_the_built_module(tmp_path):
    """The stub stands alone in an empty package, so it cannot import Python's layers either."""
    pytest.importorskip("mypy")
    package = tmp_path / "stubs/wce"
    package.mkdir(parents=True)
    (package / "__init__.pyi").touch()
    (package / "_core.pyi").write_bytes((ROOT / "python/wce/_core.pyi").read_bytes())
    (tmp_path / "allowed").write_text("\n".join(NOT_IN_STUB))
    done = subprocess.run(
        [sys.executable, "-m", "mypy.stubtest", "--concise", "--allowlist=allowed", "wce._core"],
        cwd=tmp_path,
        env=os.environ | {"MYPYPATH": str(package.parent)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def plain(content):
    if isinstance(content, np.ndarray):
        return content.dtype, content.shape, content.tolist()
    if isinstance(content, dict):
        return {key: plain(value) for key, value in content.items()}
    if isinstance(content, list):
        return [plain(value) for value in content]
    return type(content), content


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.name)
def test_a_model_that_is_loaded_pickled_and_saved_keeps_its_content(path, tmp_path):
    pickle.loads(pickle.dumps(wce.load(path))).save(tmp_path / "again")
    assert plain(archive.read(tmp_path / "again")[1]) == plain(archive.read(path)[1])


@pytest.mark.parametrize("name", ["pls", "naive-bayes", "boosted"])
def test_recipes_and_scorers_can_be_pickled(name):
    model = wce.load(ROOT / f"tests/promises/format-1/{name}.wce")
    assert pickle.loads(pickle.dumps(model._recipe.evidence)) == model._recipe.evidence
    assert pickle.loads(pickle.dumps(model._recipe)).needs() == model._recipe.needs()
    scorer = model._words.scorer
    values = np.random.default_rng(0).random((3, len(model.feature_names)))
    words = np.array(["die", ",", "unknown"], object)
    outputs = pickle.loads(pickle.dumps(scorer))(values, words)
    assert outputs.tolist() == scorer(values, words).tolist()


def test_the_facts_of_sentences_can_be_cut_joined_and_pickled():
    facts = next(Corpus(wce.Inputs(LISTS)).batches()).survey()
    parts = pickle.loads(pickle.dumps([facts[:3], facts[3:], facts[len(facts) + 1 :]]))
    assert list(map(len, parts)) == [3, len(facts) - 3, 0]
    joined = _core.SentenceFacts.joined(parts)
    for name in ("source", "group", "length", "tagged", "varied"):
        assert getattr(joined, name).tolist() == getattr(facts, name).tolist()
