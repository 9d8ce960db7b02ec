"""What servers of language models answer, from Python and from a saved file."""

import json
import warnings
from types import SimpleNamespace

import pytest

import wce
from tests.support import json_lines_of, run


def tokens(*pairs):
    return [{"token": token, "logprob": logprob} for token, logprob in pairs]


def choice(content, *pairs, reason="stop"):
    logprobs = {"content": tokens(*pairs)}
    return {"message": {"content": content}, "logprobs": logprobs, "finish_reason": reason}


def response(text, *pairs, status="completed"):
    part = {"type": "output_text", "text": text, "logprobs": tokens(*pairs)}
    thought = {"type": "reasoning", "content": [{"type": "reasoning_text", "text": "hm"}]}
    return {
        "status": status,
        "error": None,
        "output": [thought, {"type": "message", "content": [part]}],
    }


def beam(text, score, *pairs):
    steps = [{id: {"logprob": it[1], "decoded_token": it[0]}} for id, it in enumerate(pairs, 50)]
    ids = [7, 8, *range(50, 50 + len(pairs))]
    return {"text": text, "tokens": ids, "logprobs": steps, "cum_logprob": score}


ANSWER = (("Gute", -1), (" Nacht", -2))
GOOD = choice("Gute Nacht", *ANSWER)
THOUGHT = (("<th", -9), ("ink>", -9), ("Gute", -9), (" Nacht", -9), ("</", -9), ("think>\n", -9))
SHAPES = {
    "reasoning in the tokens": {"choices": [choice("Gute Nacht", *THOUGHT, *ANSWER)]},
    "reasoning with no marks": {
        "choices": [choice("Gute Nacht", ("Hm.", -9), ("\n", -9), *ANSWER)]
    },
    "reasoning in the text": {
        "choices": [choice("Gute Nacht</think>\nGute Nacht", *THOUGHT, *ANSWER)]
    },
    "an end mark": {"choices": [choice("Gute Nacht<|eot_id|>", *ANSWER, ("<|eot_id|>", -9))]},
    "parts": {
        "choices": [choice([{"type": "thinking"}, {"type": "text", "text": "Gute Nacht"}], *ANSWER)]
    },
    "responses": response("Gute Nacht", *ANSWER),
    "batch": {"custom_id": "a", "response": {"body": {"choices": [GOOD]}}, "error": None},
    "beams": {"sequences": [beam("Say Gute Nacht: Gute Nacht</s>", -4, *ANSWER, ("</s>", -1))]},
}


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize("indent", [None, 2])
def test_only_the_answer_counts(write, name, indent):
    adapter = wce.io.from_vllm if name == "beams" else wce.io.from_openai
    objects = json.loads(
        json.dumps(SHAPES[name]),
        object_hook=lambda it: (
            it if "50" in it or "51" in it or "52" in it else SimpleNamespace(**it)
        ),
    )
    found = adapter(objects)
    assert (found.hypotheses, found.scores) == (["Gute Nacht"], [-3])
    saved = write("saved.json", 2 * (json.dumps(SHAPES[name], indent=indent) + "\n"))
    results = [wce.score(found), *wce.score_corpus(saved)]
    assert [[(it.word, it.logprob) for it in result.words] for result in results] == 3 * [
        [("Gute", -1), ("Nacht", -2)]
    ]


def test_several_responses_make_one_list():
    cut = response("Gute", ("Gute", -1), status="incomplete")
    with pytest.warns(wce.WceWarning, match="left out"):
        found = wce.io.from_openai([SHAPES["responses"], cut, response("Nacht", ("Nacht", -5))])
    assert (found.hypotheses, found.scores) == (["Gute Nacht", "Nacht"], [-3, -5])


@pytest.mark.parametrize(
    "short",
    [
        choice("Gute", ("Gute", -1), reason="length"),
        choice("Gute", ("Gute", -1), reason="content_filter"),
        choice(" ", (" ", -0.1)),
        choice(None),
        choice("<think>Gute", ("<think>", -0.1)),
    ],
)
def test_an_unfinished_choice_never_wins_and_the_run_warns_once(write, short):
    saved = write("saved", 30 * (json.dumps({"choices": [short, GOOD]}) + "\n"))
    with pytest.warns(wce.WceWarning, match="line 1 and 29 more: .* left out") as caught:
        assert {it.text for it in wce.score_corpus(saved)} == {"Gute Nacht"}
    assert len(caught) == 1


def test_choices_that_are_all_cut_off_are_used_with_a_warning():
    with pytest.warns(wce.WceWarning, match="no hypothesis came to its end"):
        assert wce.io.from_openai({"choices": [choice("Gute", reason="length")]}).hypotheses == [
            "Gute"
        ]


def test_a_failed_request_keeps_its_line(write):
    failed = {"custom_id": "b", "response": {"status_code": 429, "body": {"error": {}}}}
    saved = write("batch", "\n".join(map(json.dumps, [failed, SHAPES["batch"]])))
    assert [(it["id"], it["text"]) for it in json_lines_of("score", saved)] == [
        ("b", ""),
        ("a", "Gute Nacht"),
    ]
    assert b"line 1: the request failed" in run("score", saved).stderr


def test_a_beam_without_spelt_tokens_needs_its_prompt():
    output = {
        "sequences": [{"text": "Say: Ja", "tokens": [1, 2], "logprobs": [], "cum_logprob": -1}]
    }
    with pytest.raises(wce.InputError, match="give the prompt"):
        wce.io.from_vllm(output)
    assert wce.io.from_vllm(output, prompt="Say:").hypotheses == ["Ja"]


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        (["�", "�", " �", "�"], [-3, -7]),
        (["bytes:\\xc3", "bytes:\\xa0", "bytes: \\xc3", "bytes:\\xa8"], [-3, -7]),
        (["�", "�", "�", "�"], [None, None]),
        ([f"token_id:{id}" for id in range(4)], [None, None]),
    ],
)
def test_a_word_has_a_logprob_only_where_the_tokens_show_it(pieces, expected):
    with warnings.catch_warnings(action="ignore"):
        found = wce.io.from_openai(
            {"choices": [choice("à è", *zip(pieces, (-1, -2, -3, -4), strict=True))]}
        )
    assert (found.scores, [it.logprob for it in wce.score(found).words]) == ([-10], expected)


def test_logits_are_refused_and_rounding_is_not():
    assert wce.io.from_openai({"choices": [choice("a", ("a", 1e-6))]}).hypotheses == ["a"]
    with pytest.raises(wce.InputError, match="logits"):
        wce.io.from_openai({"choices": [choice("a", ("a", 7.5))]})
