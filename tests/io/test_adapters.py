"""The adapters on stand-ins. tests/decoders has the real objects."""

import json
from types import SimpleNamespace

import numpy as np
import pytest

import wce


def test_ctranslate2_undoes_the_length_division_and_keeps_the_order():
    result = SimpleNamespace(hypotheses=[["▁das", "▁Ha", "us"], ["▁Heim"]], scores=[-1.0, -1.5])
    found = wce.io.from_ctranslate2(result)
    assert (found.hypotheses, found.scores) == (["das Haus", "Heim"], [-4, -3])
    assert wce.score(found).text == "das Haus"
    assert wce.io.from_ctranslate2(result, max_decoding_length=3).scores == [-3, -3]


def test_transformers_counts_the_end_but_not_the_start_or_the_padding():
    tokenizer = SimpleNamespace(eos_token_id=1, batch_decode=lambda rows, **_: list(map(str, rows)))
    output = SimpleNamespace(sequences=[[1, 5, 6, 1], [1, 7, 1, 0]], sequences_scores=[-1, -2])
    assert wce.io.from_transformers(output, tokenizer, 2.0).scores == [-9, -8]


def test_vllm_without_logprobs_is_unscored():
    choice = SimpleNamespace(text="Ja", token_ids=[1], cumulative_logprob=None, logprobs=None)
    found = wce.io.from_vllm(SimpleNamespace(outputs=[choice]))
    assert (found.scores, found.samples, wce.score(found).text) == (None, True, "Ja")


def chat(*tokens):
    content = [{"token": "?", "bytes": list(raw), "logprob": value} for raw, value in tokens]
    text = b"".join(raw for raw, _ in tokens).decode()
    return {"choices": [{"message": {"content": text}, "logprobs": {"content": content}}]}


def test_an_emoji_in_four_byte_tokens_is_one_word():
    response = chat((b"Ja ", -1), *((bytes([byte]), -0.5) for byte in "😊".encode()))
    words = wce.score(wce.io.from_openai(response)).words
    assert [(word.word, word.logprob) for word in words] == [("Ja", -1), ("😊", -2)]


@pytest.mark.parametrize("value", [float("-inf"), None, -9999])
def test_an_impossible_token_gives_finite_output(value):
    result = wce.score(wce.io.from_openai(chat((b"Ja", value))))
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["words"][0]["logprob"] == -100


@pytest.mark.parametrize("adapter", [wce.io.from_vllm, wce.io.from_openai])
def test_a_whole_batch_is_refused(adapter):
    with pytest.raises(wce.InputError, match="not list"):
        adapter([object()])


@pytest.mark.parametrize("language", ["fra_Latn", "__fr__", "fr_XX"])
def test_ctranslate2_drops_language_tokens_and_end_marks(language):
    result = {"hypotheses": [[language, "▁le", "▁pont", "<|im_end|>"]], "scores": [-1.0]}
    scored = [SimpleNamespace(log_probs=[-9, -1, -2, -3])]
    found = wce.io.from_ctranslate2(result, token_scores=scored)
    assert (found.hypotheses, found.scores) == (["le pont"], [-4])
    assert [it.logprob for it in wce.score(found).words] == [-1, -2]


def test_ctranslate2_leaves_out_what_reached_the_limit():
    found = wce.io.from_ctranslate2({"hypotheses": [["a"] * 3, ["b"]]}, max_decoding_length=3)
    with pytest.warns(wce.WceWarning, match="left out"):
        assert wce.score(found).text == "b"


def test_transformers_stops_at_any_end_token_and_refuses_logits():
    names = ["<pad>", "<eos>", "<end_of_turn>", "▁a", "▁b"]
    tokenizer = SimpleNamespace(
        eos_token_id=1,
        pad_token_id=0,
        convert_ids_to_tokens=lambda ids: [names[id] for id in ids],
        batch_decode=lambda rows, **_: ["".join(names[id] for id in row if id > 1) for row in rows],
    )
    rows, steps = [[3, 2, 0], [4, 3, 1], [4, 4, 4]], [[-1, -1, -50], [-1, -1, -1], [-0.1] * 3]
    found = wce.io.from_transformers(rows, tokenizer, prompt_length=0, transition_scores=steps)
    assert (found.hypotheses[:2], found.scores[:2]) == (["▁a", "▁b▁a"], [-2, -3])
    with pytest.warns(wce.WceWarning, match="left out"):
        assert wce.score(found).text == "▁a"
    with pytest.raises(wce.InputError, match="logits"):
        wce.io.from_transformers(rows, tokenizer, prompt_length=0, transition_scores=[[9] * 3] * 3)


def test_a_whole_batch_gives_what_its_inputs_give_one_by_one():
    results = [{"hypotheses": [["▁das", "▁Ha", "us"]], "scores": [score]} for score in (-0.5, -1)]
    assert wce.io.from_ctranslate2(results) == list(map(wce.io.from_ctranslate2, results))

    pieces = ["<pad>", "</s>", "▁a", "▁b", "c"]

    class Tokenizer(list):
        eos_token_id, pad_token_id = 1, 0

        def convert_ids_to_tokens(self, ids):
            return [self[id] for id in ids]

        def batch_decode(self, rows, **_):
            return [
                "".join(self[id] for id in row if id > 1).replace("▁", " ").strip() for row in rows
            ]

    rows = [[0, 2, 4, 1], [0, 3, 1, 0], [0, 2, 2, 2], [0, 3, 4, 4], [0, 3, 3, 1], [0, 2, 1, 0]]
    output = SimpleNamespace(sequences=rows, sequences_scores=[-1, -2, -3, -0.5, -1, -4])

    def lists(index):
        return wce.io.from_transformers(
            output, Tokenizer(pieces), num_return_sequences=3, index=index
        )

    with pytest.warns(wce.WceWarning, match="cut off"):
        expected = list(wce.score_corpus([lists(0), lists(1)]))
    assert list(wce.score_corpus(lists(None))) == expected


@pytest.mark.parametrize(
    ("batch", "texts"),
    [
        ([["Spe", "ich", "ern"]], ["Speichern"]),
        ([["Vielen", "Dank", "!"]], ["Vielen Dank !"]),
        ([["sehr", "gut"], ["Re@@", "gen"]], ["sehr gut", "Regen"]),
    ],
)
def test_ctranslate2_joins_pieces_that_have_no_marks(batch, texts):
    found = wce.io.from_ctranslate2([{"hypotheses": [it]} for it in batch])
    assert [it.hypotheses[0] for it in found] == texts


def test_samples_get_the_probabilities_that_they_were_drawn_with():
    tokenizer = SimpleNamespace(eos_token_id=1, batch_decode=lambda rows, **_: list(map(str, rows)))
    steps = np.log([[[1, 1, 2], [1, 1, 2]], [[3, 1, 4], [1, 3, 4]]])
    output = SimpleNamespace(sequences=[[1, 2, 1], [1, 0, 1]], scores=list(steps))
    found = wce.io.from_transformers(output, tokenizer)
    assert np.exp(found.scores) == pytest.approx([1 / 2 * 1 / 8, 1 / 4 * 3 / 8])


def test_tokens_after_a_stop_string_are_not_in_the_score():
    logprobs = {"tokens": ["Ja", "\n", "Eng", "lish"], "token_logprobs": [-1, -2, -4, -8]}
    choice = {"text": "Ja", "finish_reason": "stop", "logprobs": logprobs}
    assert wce.io.from_openai({"choices": [choice]}).scores == [-3]
