"""Lists from decoders' own result objects. None of those libraries is imported."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from wce import _core
from wce.errors import InputError
from wce.io.nbest import NBestList, plain


def _get(holder: Any, name: str) -> Any:
    """Clients give objects, and JSON gives dictionaries."""
    return holder.get(name) if isinstance(holder, Mapping) else getattr(holder, name, None)


def _require(holder: Any, name: str, expected: str) -> Any:
    if (value := _get(holder, name)) is None:
        raise InputError(f"expected {expected}, which has `{name}`, not {type(holder).__name__}")
    return value


def _if_complete(values: list[Any]) -> list[Any] | None:
    return None if any(value is None for value in values) else values


def from_ctranslate2(
    result: Any,
    length_penalty: float = 1.0,
    *,
    max_decoding_length: int = 256,
    end_token: str = "</s>",
    detokenize: Callable[[list[str]], str] = _core.join_subwords,
    token_scores: Sequence[Any] = (),
    samples: bool = False,
    source: str | None = None,
) -> NBestList:
    """One `TranslationResult` of `translate_batch`.

    The result does not hold `length_penalty` or `max_decoding_length`, so give what the decoder
    got. `detokenize` makes text of the pieces; without it, BPE and SentencePiece are joined.
    `token_scores` are results of `score_batch` for the first hypotheses, or for all.
    """
    outputs = _require(result, "hypotheses", "one result of translate_batch")
    pieces = [list(it[:-1] if it and it[-1] == end_token else it) for it in outputs]
    lengths = [min(len(it) + 1, max_decoding_length) for it in pieces]
    scores = zip(_get(result, "scores") or (), lengths, strict=False)
    logprobs = [list(scored.log_probs) for scored in token_scores]
    return NBestList(
        [detokenize(it) for it in pieces],
        [score * length**length_penalty for score, length in scores] or None,
        source,
        tokens=pieces if logprobs else None,
        token_logprobs=logprobs + [[]] * (len(pieces) - len(logprobs)) if logprobs else None,
        ranked=True,
        samples=samples,
    )


def from_transformers(
    output: Any,
    tokenizer: Any,
    length_penalty: float = 1.0,
    *,
    transition_scores: Any = None,
    index: int = 0,
    num_return_sequences: int | None = None,
    prompt_length: int | None = None,
    eos_token_id: int | Sequence[int] | None = None,
    samples: bool | None = None,
    source: str | None = None,
) -> NBestList:
    """What `generate` returns, best with `return_dict_in_generate` and `output_scores`.

    Give the `length_penalty` that `generate` used. For a batch, give `num_return_sequences` and
    the input's `index`. `transition_scores`, from `compute_transition_scores`, gives the tokens'
    log-probabilities. A decoder-only model needs `prompt_length`, in tokens with padding.
    """
    sequences = plain(output if _get(output, "sequences") is None else output.sequences)
    size = num_return_sequences or len(sequences)
    if not 0 <= index < len(sequences) / max(size, 1):
        raise InputError(f"there are {len(sequences)} sequences, so input {index} has none")
    mine = slice(index * size, (index + 1) * size)
    if prompt_length is None and "DecoderOnly" in type(output).__name__:
        raise InputError("a decoder-only model repeats its prompt; give prompt_length")
    ends = tokenizer.eos_token_id if eos_token_id is None else eos_token_id
    ends = ends if isinstance(ends, Sequence) else [ends]
    start = 1 if prompt_length is None else prompt_length
    ids = [_up_to_end(row[start:], ends) for row in sequences[mine]]

    logprobs = scores = None
    if transition_scores is not None:
        steps = plain(transition_scores)[mine]
        logprobs = [values[: len(row)] for values, row in zip(steps, ids, strict=True)]
        scores = [sum(values) for values in logprobs]
    if (divided := _get(output, "sequences_scores")) is not None:
        divided = plain(divided)[mine]
        if divided != sorted(divided, reverse=True):
            raise InputError(
                "the output is for several inputs; give num_return_sequences and index"
            )
        scores = [it * len(row) ** length_penalty for it, row in zip(divided, ids, strict=True)]
    is_beam = hasattr(output, "sequences_scores")
    return NBestList(
        tokenizer.batch_decode(ids, skip_special_tokens=True),
        scores,
        source,
        tokens=[tokenizer.convert_ids_to_tokens(row) for row in ids] if logprobs else None,
        token_logprobs=logprobs,
        ranked=is_beam,
        samples=hasattr(output, "sequences") and not is_beam if samples is None else samples,
    )


def _up_to_end(ids: list[int], ends: Sequence[int]) -> list[int]:
    """With the end of the sentence, which counts in the length, and without the padding."""
    return ids[: next((at + 1 for at, id in enumerate(ids) if id in ends), len(ids))]


def from_vllm(output: Any, *, samples: bool = True, source: str | None = None) -> NBestList:
    """One `RequestOutput` of `generate` or `chat`, with `n` above 1 and best with `logprobs`."""
    choices = _require(output, "outputs", "one RequestOutput")
    chosen = [
        [step[id] for id, step in zip(choice.token_ids, choice.logprobs or (), strict=False)]
        for choice in choices
    ]
    return NBestList(
        [choice.text for choice in choices],
        _if_complete([choice.cumulative_logprob for choice in choices]),
        source,
        tokens=[[token.decoded_token or "" for token in tokens] for tokens in chosen],
        token_logprobs=[[token.logprob for token in tokens] for tokens in chosen],
        samples=samples,
    )


def from_openai(response: Any, *, samples: bool = True, source: str | None = None) -> NBestList:
    """A chat completion or a completion, as an object or parsed JSON, best with `logprobs`.

    Choices with no text, such as refusals, are left out.
    """
    texts, tokens, logprobs = [], [], []
    for choice in _require(response, "choices", "a completion"):
        text = _get(_get(choice, "message"), "content") or _get(choice, "text")
        if text is None and _get(_get(choice, "message"), "content") != "":
            continue
        given = _get(choice, "logprobs")
        content = _get(given, "content") or ()
        values = [_get(it, "logprob") for it in content] or _get(given, "token_logprobs") or []
        texts.append(text or "")
        tokens.append([_piece(it) for it in content] or _get(given, "tokens") or [])
        logprobs.append([float("-inf") if value is None else value for value in values])
    scores = [sum(values) if values else float("-inf") for values in logprobs]
    return NBestList(
        texts,
        scores if any(logprobs) else None,
        source,
        tokens=tokens,
        token_logprobs=logprobs,
        samples=samples,
    )


def _piece(token: Any) -> str:
    """A token that holds part of a character is written in bytes, as SentencePiece does."""
    if (values := _get(token, "bytes")) is None:
        return str(_get(token, "token"))
    try:
        return bytes(values).decode()
    except UnicodeDecodeError:
        return "".join(f"<0x{value:02X}>" for value in values)
