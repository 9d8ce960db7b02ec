import json
import pickle

import pytest

import wce
from tests.support import (
    ENGINES,
    HELP,
    POOL,
    RATED,
    json_lines_of,
    lines_of,
    on_a_terminal,
    output_of,
    refusal_of,
    run,
)

SOURCE = "The museum stays closed on public holidays."
GOOD = "Das Museum bleibt an Feiertagen geschlossen."
ALSO_GOOD = ["An Feiertagen bleibt das Museum geschlossen.", "Das Museum ist an Feiertagen zu."]


def marked(result):
    return [result.text[it.start : it.end] for it in result.spans]


def test_it_marks_the_word_that_no_other_has():
    result = wce.review(GOOD.replace("Museum", "Krankenhaus"), [GOOD, *ALSO_GOOD], source=SOURCE)
    assert min(result.words, key=lambda it: it.confidence).word == "Krankenhaus"
    assert "Krankenhaus" in marked(result)[0]
    assert {it.severity for it in result.spans} <= {"minor", "major"}
    assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize("text", [GOOD, "博物馆在公共假日闭馆。", "พิพิธภัณฑ์ปิดในวันหยุด", "المتحف مغلق"])
@pytest.mark.parametrize("size", [2, 5, 15, 40])
def test_outputs_that_agree_get_no_mark(text, size):
    result = wce.review(text, [text] * (size - 1))
    assert len(result.words) > 1
    assert (result.spans, result.issues, result.low_evidence) == ([], [], True)


def test_copies_of_one_engine_do_not_outvote_the_rest():
    wrong = GOOD.replace("Museum", "Krankenhaus")
    twice, often = (wce.review(GOOD, [*ALSO_GOOD, *[wrong] * count]) for count in (2, 9))
    assert often.words[1].confidence == pytest.approx(twice.words[1].confidence, abs=0.03)
    backed = wce.review(wrong, [*ALSO_GOOD, *[wrong] * 9])
    assert min(backed.words, key=lambda it: it.confidence).word == "Krankenhaus"


def test_the_order_of_the_others_changes_nothing():
    first, second = (wce.review(GOOD, it, source=SOURCE) for it in (ALSO_GOOD, ALSO_GOOD[::-1]))
    assert first.risk == pytest.approx(second.risk, abs=1e-5)


def test_log_probabilities_are_used_where_there_is_no_other():
    tokens = ["Das", " Museum", " bleibt", " geschlossen"]
    entry = {"text": "".join(tokens), "tokens": tokens, "token_logprobs": [-0.01, -5, -0.01, -0.01]}
    result = wce.review({"hypotheses": [entry]})
    assert result.low_evidence
    assert min(result.words, key=lambda it: it.confidence).word == "Museum"


def test_files_and_lists_and_python_give_the_same():
    found = json_lines_of("review", *POOL)
    assert found == json_lines_of("review", RATED, "--threads", 1)
    assert {it["system"] for it in found} == {"t5-small"}
    results = wce.review_corpus(ENGINES[0], others=ENGINES[1:], source=HELP)
    assert [it.to_dict() for it in results] == found


def test_all_judges_each_output_as_if_it_were_first():
    every = json_lines_of("review", *POOL, "--all")
    assert [it["system"] for it in every[:4]] == ["t5-small", "t5-base", "llm", "t5-small"]
    alone = wce.review_corpus(ENGINES[2], others=ENGINES[:2], source=HELP)
    assert [it.risk for it in alone] == pytest.approx([it["risk"] for it in every[2::3]], abs=1e-5)


def test_a_budget_marks_that_share_of_the_words():
    words = [w for it in json_lines_of("review", *POOL, "--budget", 0.05) for w in it["words"]]
    doubted = [it["confidence"] for it in words if not it["ok"]]
    assert len(doubted) == round(0.05 * len(words))
    assert max(doubted) < min(it["confidence"] for it in words if it["ok"])


def test_the_queue_has_issues_first_and_then_penalty_for_each_character():
    queue = json_lines_of("review", *POOL, "--sort", "risk")
    rates = [it["expected_penalty"] / len("".join(it["text"].split())) for it in queue]
    assert sorted(it["id"] for it in queue) == list(range(16))
    order = [(not it["issues"], -rate) for it, rate in zip(queue, rates, strict=True)]
    assert order == sorted(order)
    assert queue[0]["issues"]


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        (["--fail-on", "placeholder,number"], 3),
        (["--fail-on", "number"], 0),
        (["--fail-on", "all", "--skip", "placeholder"], 0),
        (["--fail-above", 0.1], 3),
        (["--fail-above", 0.99], 0),
        (["--fail-on", "spelling"], 1),
    ],
)
def test_the_exit_status_tells_a_pipeline(flags, status):
    done = run("review", *POOL, *flags)
    assert done.returncode == status
    assert done.stdout.count(b"\n") == (0 if status == 1 else 16)


def test_filter_drops_by_check_and_by_risk():
    texts = lines_of(ENGINES[0])
    assert output_of("filter", *POOL, "--fail-on", "all", "--invert").splitlines() == texts[2:5:2]
    risks = [it["risk"] for it in json_lines_of("review", *POOL)]
    kept = [text for text, risk in zip(texts, risks, strict=True) if risk <= 0.25]
    assert 0 < len(kept) < 16
    assert output_of("filter", *POOL, "--max-risk", 0.25).splitlines() == kept


def test_a_terminal_gets_a_summary_with_the_engines():
    shown = on_a_terminal("review", *POOL, "--all")
    assert "Segments: 48" in shown
    assert shown.index("  llm ") < shown.index("  t5-small ") < shown.index("outlier")


def test_it_says_when_there_is_no_other_output():
    assert b"to compare with: 16." in run("review", ENGINES[0], "--source", HELP).stderr


def test_score_takes_the_model_of_review_by_name(write):
    path = write("one.jsonl", json.dumps({"hypotheses": [GOOD, *ALSO_GOOD]}))
    [scored], [reviewed] = (
        json_lines_of(*it, path) for it in (["score", "--model=errors"], ["review"])
    )
    assert scored["words"] == reviewed["words"]


def test_a_short_file_of_another_engine_is_refused(write):
    message = refusal_of("review", ENGINES[0], "--with", write("short.de", "Hallo\n"))
    assert "short.de" in message
    assert "16" in message


def test_shards_give_what_their_files_do(tmp_path):
    shard = wce.shards.Shard(ENGINES[0], others=ENGINES[1:], source=HELP, output=tmp_path / "out")
    wce.shards.review([shard], all=True)
    assert shard.output.read_text() == output_of("review", *POOL, "--all")


def test_a_model_of_references_cannot_review(model):
    with pytest.raises(wce.OptionError, match="--ratings"):
        wce.review(GOOD, model=model)


@pytest.mark.parametrize("command", ["review", "filter"])
@pytest.mark.parametrize("flags", ["--fail-on glossary", "--fail-on number --skip number"])
def test_a_gate_that_could_never_fail_is_refused(write, command, flags):
    assert "--fail-on" in refusal_of(command, write("a.de", GOOD), *flags.split())


def test_a_missing_translation_is_named():
    with pytest.raises(wce.InputError, match="the translation is nan"):
        wce.review(float("nan"), ALSO_GOOD)


def test_a_summary_has_the_suggestions_that_a_whole_review_has():
    reviews = json_lines_of("review", *POOL, "--all")
    reviews.sort(key=lambda it: (not it["issues"], -it["risk"]))
    messages = [it["message"] for review in reviews[:5] for it in review["suggestions"]]
    shown = on_a_terminal("review", *POOL, "--all")
    assert messages
    assert all(message in shown for message in messages)


def test_a_summary_counts_the_issues_that_it_has_no_room_for(write):
    path = write("a.tsv", "source\ttarget\n" + "Take 4.\tNimm 40.\n" * 8 + "Take 4.\tNimm 4.\n")
    assert "not shown: 3." in output_of("review", path, "--format", "summary")
