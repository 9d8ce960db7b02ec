"""The adapters, on the objects of the libraries themselves."""

import ast
import dataclasses
import runpy
from importlib.metadata import distribution

import pytest

import wce
from tests.support import EXAMPLES

pytestmark = pytest.mark.decoders

MODEL = "google-t5/t5-small"
PROMPTS = [
    "translate English to German: The museum is closed on Mondays, so we went to the lake.",
    "translate English to German: Thank you!",
]
DETAILS = {"return_dict_in_generate": True, "output_scores": True}


@pytest.fixture(scope="module")
def tokenizer():
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(MODEL)


@pytest.fixture(scope="module")
def t5():
    from transformers import AutoModelForSeq2SeqLM

    return AutoModelForSeq2SeqLM.from_pretrained(MODEL)


@pytest.fixture(scope="module")
def translator(tmp_path_factory):
    import ctranslate2

    folder = str(tmp_path_factory.mktemp("converted") / "t5")
    return ctranslate2.Translator(
        ctranslate2.converters.TransformersConverter(MODEL).convert(folder)
    )


def check_words_hold_the_whole_score(alternatives):
    words = wce.score(
        alternatives, translation=alternatives.hypotheses[0], tokenize="unicode"
    ).words
    tokens, logprobs = alternatives.tokens[0], alternatives.token_logprobs[0]
    # The end of the sentence, and a space with no word after it, belong to no word.
    expected = sum(logprobs[: len(tokens) - (tokens[-1] in ("</s>", "▁"))])
    assert sum(word.logprob for word in words) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("penalty", "most"), [(1.0, 60), (0.6, 60), (1.0, 6)])
def test_transformers_beams(t5, tokenizer, penalty, most):
    inputs = tokenizer(PROMPTS, return_tensors="pt", padding=True)
    beams = {"num_beams": 5, "num_return_sequences": 5, "length_penalty": penalty}
    output = t5.generate(**inputs, **beams, **DETAILS, max_new_tokens=most)
    steps = t5.compute_transition_scores(output.sequences, output.scores, output.beam_indices)
    for index in range(2):
        found = wce.io.from_transformers(
            output, tokenizer, penalty, index=index, num_return_sequences=5, transition_scores=steps
        )
        summed = steps[5 * index : 5 * index + 5].sum(dim=1).tolist()
        assert found.scores == pytest.approx(summed, abs=1e-4)
        assert (found.ranked, found.samples) == (True, False)
        check_words_hold_the_whole_score(found)
    with pytest.raises(wce.InputError, match="several inputs"):
        wce.io.from_transformers(output, tokenizer)


def test_transformers_samples_and_bare_sequences(t5, tokenizer):
    inputs = {**tokenizer(PROMPTS[0], return_tensors="pt"), "max_new_tokens": 40}
    output = t5.generate(**inputs, **DETAILS, do_sample=True, num_return_sequences=4)
    found = wce.io.from_transformers(output, tokenizer)
    steps = t5.compute_transition_scores(output.sequences, output.scores, normalize_logits=True)
    summed = steps.where(output.sequences[:, 1:] != tokenizer.pad_token_id, 0).sum(dim=1)
    assert (found.samples, found.scores) == (True, pytest.approx(summed.tolist(), abs=1e-3))
    expected = tokenizer.batch_decode(output.sequences, skip_special_tokens=True)
    assert found.hypotheses == expected
    assert wce.io.from_transformers(output.sequences, tokenizer).hypotheses == expected


@pytest.mark.parametrize("return_end_token", [False, True])
@pytest.mark.parametrize(("penalty", "most"), [(1.0, 256), (0.6, 256), (1.0, 6)])
def test_ctranslate2(translator, tokenizer, penalty, most, return_end_token):
    source = tokenizer.convert_ids_to_tokens(tokenizer.encode(PROMPTS[0]))
    settings = {"length_penalty": penalty, "max_decoding_length": most}
    beams = {"beam_size": 5, "num_hypotheses": 5, "return_end_token": return_end_token}
    [result] = translator.translate_batch([source], **beams, **settings, return_scores=True)
    pieces = [[piece for piece in it if piece != "</s>"] for it in result.hypotheses]
    scored = translator.score_batch([source] * 5, pieces)
    found = wce.io.from_ctranslate2(result, **settings, token_scores=scored)
    assert found.scores == pytest.approx([sum(it.log_probs[:most]) for it in scored], abs=1e-3)
    assert found.hypotheses[0] == tokenizer.convert_tokens_to_string(pieces[0]).strip()
    check_words_hold_the_whole_score(found)
    [unscored] = translator.translate_batch([source], **beams)
    assert wce.io.from_ctranslate2(unscored).scores is None


@pytest.mark.filterwarnings("ignore::wce.WceWarning")
@pytest.mark.parametrize("search", [{"num_beams": 4}, {"do_sample": True}])
@pytest.mark.parametrize("most", [60, 8])
def test_a_batch_of_transformers_gives_what_each_sentence_gives(t5, tokenizer, search, most):
    inputs = tokenizer(PROMPTS, return_tensors="pt", padding=True)
    output = t5.generate(**inputs, **search, **DETAILS, num_return_sequences=4, max_new_tokens=most)

    def lists(index):
        return wce.io.from_transformers(
            output, tokenizer, index=index, num_return_sequences=4, source=PROMPTS
        )

    for judge in (wce.score_corpus, wce.review_corpus):
        found = list(judge(lists(None)))
        assert found == list(judge([lists(0), lists(1)]))
        assert all(word.logprob is not None for it in found for word in it.words)


@pytest.mark.parametrize("gives_steps", [False, True])
def test_a_forced_prefix_is_certain(t5, tokenizer, gives_steps):
    import torch

    prefix = torch.tensor([[0, *tokenizer("Das Museum", add_special_tokens=False).input_ids]])
    inputs = tokenizer(PROMPTS[0], return_tensors="pt")
    beams = {"num_beams": 3, "num_return_sequences": 3, "max_new_tokens": 40}
    output = t5.generate(**inputs, **beams, **DETAILS, decoder_input_ids=prefix)
    steps = t5.compute_transition_scores(output.sequences, output.scores, output.beam_indices)
    given = steps if gives_steps else None
    found = wce.io.from_transformers(output, tokenizer, transition_scores=given)
    assert found.scores == pytest.approx(steps.sum(dim=1).tolist(), abs=1e-3)
    assert list(map(sum, found.token_logprobs)) == pytest.approx(found.scores, abs=1e-3)
    assert [it.logprob for it in wce.score(found).words[:2]] == [0, 0]


def test_a_batch_of_ctranslate2_gives_what_each_sentence_gives(translator, tokenizer):
    sources = [tokenizer.convert_ids_to_tokens(tokenizer.encode(it)) for it in PROMPTS]
    results = translator.translate_batch(sources, beam_size=4, num_hypotheses=4, return_scores=True)
    scored = translator.score_batch(sources, [it.hypotheses[0] for it in results])
    assert wce.io.from_ctranslate2(results, token_scores=scored, source=PROMPTS) == [
        wce.io.from_ctranslate2(result, token_scores=[own], source=source)
        for result, own, source in zip(results, scored, PROMPTS, strict=True)
    ]


def test_the_example_marks_a_word(capsys, monkeypatch):
    monkeypatch.setattr("sys.argv", ["example"])
    runpy.run_path(str(EXAMPLES / "behind_transformers.py"))
    assert "doubtful: " in capsys.readouterr().out


def test_openai_types():
    from openai.types import Completion
    from openai.types.chat import ChatCompletion

    common = {"id": "1", "created": 0, "model": "m"}
    content = [
        {"token": "Ja", "bytes": [74, 97], "logprob": -0.5, "top_logprobs": []},
        {"token": "!", "bytes": None, "logprob": -0.25, "top_logprobs": []},
    ]
    choice = {"index": 0, "finish_reason": "stop"}
    answer = {"message": {"role": "assistant", "content": "Ja!"}, "logprobs": {"content": content}}
    refusal = {"message": {"role": "assistant", "content": None, "refusal": "No."}}
    chat = ChatCompletion(
        **common, object="chat.completion", choices=[choice | answer, choice | refusal]
    )
    old = {"text": "Ja!", "logprobs": {"tokens": ["Ja", "!"], "token_logprobs": [-0.5, -0.25]}}
    completion = Completion(**common, object="text_completion", choices=[choice | old])
    for response in (chat, chat.model_dump(), completion, completion.model_dump()):
        found = wce.io.from_openai(response)
        assert (found.hypotheses, found.scores, found.tokens) == (["Ja!"], [-0.75], [["Ja", "!"]])


def vllm_definitions():
    """Importing vLLM needs its GPU libraries, so this runs only the two files of types."""
    names = {"__name__": __name__, "init_logger": lambda name: None}
    for file in ("logprobs.py", "outputs.py"):
        tree = ast.parse(distribution("vllm").locate_file(f"vllm/{file}").read_text())
        kept = [it for it in tree.body if "vllm" not in str(getattr(it, "module", ""))]
        source = "from __future__ import annotations\n" + ast.unparse(ast.Module(kept, []))
        exec(source, names)
    return names


@pytest.mark.parametrize("flat", [False, True])
def test_vllm_types(flat):
    vllm = vllm_definitions()
    steps = vllm["FlatLogprobs"]() if flat else []
    steps.append({7: vllm["Logprob"](-0.5, 2, "Ja"), 9: vllm["Logprob"](-0.1, 1, "Nein")})
    steps.append({2: vllm["Logprob"](-0.25, 1, "<|im_end|>")})
    choice = vllm["CompletionOutput"](
        index=0, text="Ja", token_ids=[7, 2], cumulative_logprob=-0.75, logprobs=steps
    )
    found = wce.io.from_vllm(vllm["RequestOutput"]("1", "Yes", [1], None, [choice], True))
    assert found.scores == [-0.75]
    assert [(word.word, word.logprob) for word in wce.score(found).words] == [("Ja", -0.5)]
    bare = dataclasses.replace(choice, cumulative_logprob=None, logprobs=None)
    assert (
        wce.io.from_vllm(vllm["RequestOutput"]("1", "Yes", [1], None, [bare], True)).scores is None
    )
