"""What a program needs when it calls wce behind a decoder."""

import json
import multiprocessing
import pickle
import select
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import wce
from tests.support import LISTS, SOURCE, WCE


def score_all(model, _):
    return list(model.score_corpus(LISTS, source=SOURCE, threads=2))


def test_threads_share_a_model(model):
    score = partial(model.score, source="The museum")
    lists = [[f"Das Museum {k}", f"Ein Museum {k % 3}"] * 20 for k in range(300)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(score, lists)) == list(map(score, lists))


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods()[:2])
def test_other_processes_take_a_model_after_the_parent_has_used_threads(model, method):
    expected = model.score(["Das Museum", "Ein Museum"], source="The museum")
    score_all(model, None)
    with multiprocessing.get_context(method).Pool(1) as pool:
        call = pool.apply_async(
            model.score, [["Das Museum", "Ein Museum"]], {"source": "The museum"}
        )
        assert call.get(60) == expected
        assert pool.apply_async(wce.featurize, [LISTS], {"threads": 2}).get(60).words
        assert pool.apply_async(wce.Lexicon.train, [SOURCE, SOURCE], {"threads": 2}).get(60)


def test_errors_survive_pickling():
    copy = pickle.loads(pickle.dumps(wce.InputError("cause", "file", 3)))
    assert str(copy) == "file, line 3: cause"


@pytest.mark.parametrize("threads", ["1", "2"])
@pytest.mark.parametrize(
    ("first", "each"),
    [
        ("", '{{"hypotheses": ["w{0}"]}}\n'),
        ("0 ||| w0 ||| 0\n", "{0} ||| x ||| -1\n{1} ||| w{1} ||| 0\n"),
        ("S-0\ta\n", "H-{0}\t-1\tw{0}\nS-{1}\ta\n"),
    ],
    ids=["jsonl", "moses", "fairseq"],
)
def test_a_pipe_gets_each_sentence_before_the_next_is_sent(first, each, threads):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*WCE, "score", "-", "--threads", threads], **pipes) as process:
        process.stdin.write(first.encode())
        for id in range(4):
            process.stdin.write(each.format(id, id + 1).encode())
            assert select.select([process.stdout], [], [], 20)[0]
            assert json.loads(process.stdout.readline())["text"] == f"w{id}"
        process.communicate()


def test_scoring_loads_nothing_heavier_than_numpy(model, tmp_path):
    model.save(tmp_path / "model")
    code = """
import sys
before = set(sys.modules)
import wce
wce.score(["a", "b"])
wce.load(sys.argv[1]).score(["a", "b"], source="c")
print(*sorted({name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names))
"""
    loaded = subprocess.check_output([sys.executable, "-c", code, tmp_path / "model"], text=True)
    # NumPy 1 brings Cython's runtime.
    packages = [name for name in loaded.split() if not name.startswith(("_", "cython_"))]
    assert packages == ["lazy_loader", "numpy", "wce"]


def test_a_sentence_has_what_a_pipeline_acts_on():
    result = wce.score(["a b c d e", "a x y d z", "a u v d w", "a s t d r"])
    confidences = [word.confidence for word in result.words]
    assert result.expected_error == pytest.approx(1 - sum(confidences) / 5, abs=1e-6)
    assert [result.text[span.start : span.end] for span in result.spans] == ["b c", "e"]
    assert result.spans[0].confidence == min(confidences[1:3])
    assert not result.low_evidence


@pytest.mark.parametrize("hypotheses", [[], [""], ["a"], ["a b", "a  b"]])
def test_too_little_evidence_is_flagged(hypotheses):
    assert wce.score(hypotheses).low_evidence


def test_an_empty_translation_counts_as_wrong():
    assert wce.score(["", "a"]).expected_error == 1


def test_reading_parquet_does_not_load_pandas(tmp_path):
    """pyarrow loads it for some calls, which would add a quarter to a stream's memory."""
    pq.write_table(pa.table({"hypotheses": [["a b", "a c"]]}), tmp_path / "lists.parquet")
    code = "import sys, wce; print(len(wce.featurize(sys.argv[1]).values), 'pandas' in sys.modules)"
    command = [sys.executable, "-c", code, tmp_path / "lists.parquet"]
    assert subprocess.check_output(command, text=True).split() == ["2", "False"]
