"""The results of `generate` in Hugging Face Transformers."""

from collections.abc import Sequence
from typing import Any

from wce.errors import InputError
from wce.io.decoders.fields import field
from wce.io.nbest import NBestList, plain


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
    """Reads what `generate` returns in Hugging Face Transformers.

    Parameters
    ----------
    output
        Best with `return_dict_in_generate` and `output_scores`.
    tokenizer
        The model's.
    length_penalty
        What `generate` used.
    transition_scores
        From `compute_transition_scores`. It gives the tokens' log-probabilities.
    index, num_return_sequences
        For a batch: which input, and how many sequences each has.
    prompt_length
        For a decoder-only model, in tokens with padding.
    eos_token_id
        The end token or tokens, if they are not the tokenizer's.
    samples
        Whether the hypotheses were sampled, so that each draw weighs the same.
    source
        The source sentence.

    Returns
    -------
    NBestList
        For `score`, or for a reranker.

    Examples
    --------
    >>> from types import SimpleNamespace
    >>> decode = lambda rows, **_: [" ".join("abc"[id] for id in row[:-1]) for row in rows]
    >>> tokenizer = SimpleNamespace(eos_token_id=9, batch_decode=decode)
    >>> wce.io.from_transformers([[9, 0, 1, 9], [9, 2, 9, 9]], tokenizer).hypotheses
    ['a b', 'c']
    """
    sequences = plain(output if field(output, "sequences") is None else output.sequences)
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
    if (divided := field(output, "sequences_scores")) is not None:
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
