"""The text of token ids is what their own tokenizer decodes."""

import pickle
import random

import numpy as np
import pytest

import wce

pytestmark = pytest.mark.decoders

TEXTS = ["Die Tür ist offen.", "Don't go , he said : 3.5 % of it's left !", "New York,\nzwei"]
NAMES = {
    "SentencePiece": "google-t5/t5-small",
    "byte-level BPE": "openai-community/gpt2",
    "WordPiece": "google-bert/bert-base-cased",
    "bytes": None,
}


@pytest.fixture(params=NAMES)
def tokenizer(request):
    from transformers import AutoTokenizer, ByT5Tokenizer

    name = NAMES[request.param]
    return AutoTokenizer.from_pretrained(name) if name else ByT5Tokenizer()


def ids_of(tokenizer, text):
    return tokenizer(text, add_special_tokens=False).input_ids


def lists_of(rows, vocabulary, **more):
    ids = np.zeros((len(rows), 1, max(map(len, rows))), int)
    for own, row in zip(ids, rows, strict=True):
        own[0, : len(row)] = row
    return wce.TokenLists(ids, None, [[len(row)] for row in rows], vocabulary, **more)


def texts_of(rows, vocabulary):
    return [it.text for it in wce.score_corpus(lists_of(rows, vocabulary))]


def test_the_text_is_the_tokenizers_own(tokenizer):
    texts_of([ids_of(tokenizer, "first")], tokenizer)
    tokenizer.add_tokens(["New York"])
    tokenizer.add_special_tokens({"additional_special_tokens": ["<|note|>"]})
    rows = [ids_of(tokenizer, it) for it in [*TEXTS, "a <|note|> New York<|note|>er"]]
    rng, stops = random.Random(0), {getattr(tokenizer, f"{it}_token_id") for it in ("eos", "pad")}
    known = sorted(set(range(len(tokenizer))) - stops - {tokenizer.unk_token_id})
    rows += [ids_of(tokenizer, "a") + rng.choices(known, k=12) for _ in range(100)]
    rows = [[id for id in row if id != tokenizer.unk_token_id] for row in rows]
    wanted = tokenizer.batch_decode(rows, skip_special_tokens=True)
    assert texts_of(rows, tokenizer) == wanted


def test_the_three_exceptions(tokenizer):
    tokenizer.add_special_tokens({"additional_special_tokens": ["<think>", "</think>"]})
    if tokenizer.eos_token is None:
        tokenizer.add_special_tokens({"eos_token": "[END]"})
    first, second = ids_of(tokenizer, "open"), ids_of(tokenizer, "shut")
    reasoning = ids_of(tokenizer, "<think>Hmm.</think>")
    rows = [[*first, tokenizer.eos_token_id, *second], reasoning + first]
    assert texts_of(rows, tokenizer) == ["open", "open"]
    if tokenizer.unk_token_id != tokenizer.eos_token_id:
        (text,) = texts_of([[*first, tokenizer.unk_token_id, reasoning[0]]], tokenizer)
        assert text.replace(" ", "") == f"open{tokenizer.unk_token}"


def test_each_word_gets_its_own_tokens_log_probabilities(tokenizer):
    first = ids_of(tokenizer, "Die Tür")
    row = [*ids_of(tokenizer, "Die Tür zu"), len(tokenizer) + 5]
    logprobs = [[[-1.0 if at < len(first) else -0.01 for at in range(len(row))]]]
    lists = pickle.loads(pickle.dumps(lists_of([row], tokenizer, token_logprobs=logprobs)))
    words = wce.score(lists).words
    assert [it.word for it in words] == ["Die", "Tür", "zu"]
    assert words[0].logprob + words[1].logprob == -len(first)


def test_the_libraries_own_objects():
    import sentencepiece
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    name = NAMES["SentencePiece"]
    pieces = sentencepiece.SentencePieceProcessor(hf_hub_download(name, "spiece.model"))
    rows = [[*row, pieces.eos_id(), 7] for row in pieces.encode(TEXTS)]
    assert texts_of(rows, pieces) == pieces.decode(pieces.encode(TEXTS))
    fast = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json"))
    assert texts_of(rows, fast) == fast.decode_batch(pieces.encode(TEXTS))
