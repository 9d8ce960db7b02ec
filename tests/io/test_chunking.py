"""No result depends on where the input is cut."""

import json
import warnings

import pytest

import wce
from tests.support import LISTS, REFERENCE, SOURCE

BLOCKS = [50, 3000, 1 << 20]


@pytest.fixture(params=BLOCKS)
def block(request, monkeypatch):
    monkeypatch.setattr("wce.io.chunks.BLOCK_BYTES", request.param)


def as_lines(records):
    return "".join(json.dumps(it) + "\n" for it in records)


def test_one_record_without_logprobs_gives_one_feature_set(block, write):
    records = [{"hypotheses": [{"text": "a b", "token_logprobs": [-1, -2]}, "a c"]}] * 200
    assert "LogProb" in wce.featurize(write("all", as_lines(records)), features="extended").names
    records[150] = {"hypotheses": ["a b", "a c"]}
    for lists in (write("one", as_lines(records)), records):
        assert "LogProb" not in wce.featurize(lists, features="extended").names


@pytest.mark.parametrize(("rising", "is_refused"), [(range(2), False), (range(30), True)])
def test_rising_scores_are_judged_by_the_same_lists(block, write, rising, is_refused):
    lines = [
        f"{id} ||| a {rank} ||| f= 1 ||| {rank if id in rising else -rank}\n"
        for id in range(30)
        for rank in range(1, 4)
    ]
    path = write("lists", "".join(lines))
    if is_refused:
        with pytest.raises(wce.InputError, match="--costs"):
            wce.featurize(path)
    else:
        assert len(wce.featurize(path).ids) == 30


def test_training_gives_the_same_bits(block, model, lexicon):
    again = wce.train(LISTS, source=SOURCE, references=REFERENCE, lexicon=lexicon)
    assert again._digest() == model._digest()


@pytest.mark.parametrize("role", ["lists", "source"])
def test_lists_and_lines_agree_on_nul_and_the_byte_order_mark(block, write, role):
    def featurize(odd):
        lines = {"lists": ["0 ||| a", "1 ||| b"], "source": ["a", "b"]}
        lines[role][1] = odd(lines[role][1])
        paths = {name: write(name, "\n".join(it)) for name, it in lines.items()}
        return wce.featurize(**paths, features="extended").values.tolist()

    assert featurize(lambda line: "\ufeff" + line) == featurize(str)
    with pytest.raises(wce.InputError, match=f"{role}, line 2: .*NUL"):
        featurize(lambda line: line + "\0")


def test_a_rerankers_column_may_first_appear_late(block, write):
    reranker = wce.rerank.Reranker({"columns:lm": 1.0}, None, None, {})
    records = [{"hypotheses": ["a", "b"]}] * 200
    with pytest.raises(wce.InputError, match="needs columns:lm"):
        next(reranker.rerank_corpus(write("none", as_lines(records))))
    records[150] = {"hypotheses": ["a", {"text": "b", "features": {"lm": 2}}]}
    with warnings.catch_warnings(action="error"):
        found = [it.text for it in reranker.rerank_corpus(write("late", as_lines(records)))]
    assert found == ["a"] * 150 + ["b"] + ["a"] * 49


@pytest.mark.parametrize("job", [wce.rerank.mbr_corpus, wce.review_corpus])
def test_asking_too_late_for_a_table_loses_no_result(block, write, job):
    lines = (f"{id} ||| a b{rank} ||| f= 0 ||| -{rank}\n" for id in range(1500) for rank in (1, 2))
    results = job(write("nbest", "".join(lines)))
    first = next(results)
    with pytest.raises(wce.OptionError, match="have been taken"):
        results.__arrow_c_stream__()
    assert [it.id for it in (first, *results)] == list(range(1500))


@pytest.mark.parametrize("threads", [1, 3])
def test_a_tag_file_keeps_the_layout_of_its_first_lines(block, write, threads):
    lists = write("nbest", "".join(f"{id} ||| a b ||| f= 0 ||| -1\n" for id in range(400)))
    tags = write("tags", "OK BAD\n" * 300 + "OK BAD OK\n" * 100)
    with pytest.raises(wce.InputError, match=r"tags, line 301: 3 tags for 2 words; expected 2$"):
        wce.featurize(lists, tags=tags, threads=threads)


@pytest.mark.parametrize("threads", [1, 3])
def test_given_tags_and_references_may_take_turns(block, write, threads):
    tagged = {"hypotheses": ["a b"], "tags": "BAD OK"}
    compared = {"hypotheses": ["a b c"], "reference": "a x c"}
    records = [tagged, compared] * 20 + [compared] * 200 + [tagged] * 5
    expected = [
        ok for it in records for ok in ([False, True] if it is tagged else [True, False, True])
    ]
    labels = wce.featurize(write("all.jsonl", as_lines(records)), threads=threads).labels
    assert labels.tolist() == expected
