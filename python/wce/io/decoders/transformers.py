"""The results of `generate` in Hugging Face Transformers."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from wce import _core
from wce.errors import InputError
from wce.io.decoders.fields import field, finish_reasons, plain
from wce.io.nbest import NBestList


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
        The end token or tokens, if they are neither the tokenizer's nor a well-known one.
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
    rows = [row[1 if prompt_length is None else prompt_length :] for row in sequences[mine]]
    ends = plain(tokenizer.eos_token_id if eos_token_id is None else eos_token_id)
    ends = set(ends if isinstance(ends, Sequence) else [ends])
    present = list({id for row in rows for id in row if id >= 0})
    spell = getattr(tokenizer, "convert_ids_to_tokens", lambda ids: [""] * len(ids))
    names = {id: str(name) for id, name in zip(present, spell(present), strict=True)}
    padding = {getattr(tokenizer, "pad_token_id", None)} - ends
    ends |= {id for id, name in names.items() if _core.is_end(name)} - padding
    # The end of the sentence counts in the length, and the padding does not.
    ids = [row[: _length(row, ends, padding)] for row in rows]
    finished = [
        len(own) < len(row) or bool(ends & {*row}) for own, row in zip(ids, rows, strict=True)
    ]
    starts = [len(list(takewhile(lambda id: _core.is_opening(names[id]), it))) for it in ids]

    logprobs = scores = None
    if transition_scores is not None:
        steps = plain(transition_scores)[mine]
        logprobs = [values[: len(row)] for values, row in zip(steps, ids, strict=True)]
        _core.check_logprobs([value for values in logprobs for value in values])
        logprobs = [values[start:] for values, start in zip(logprobs, starts, strict=True)]
        scores = [sum(values) for values in logprobs]
    if (divided := field(output, "sequences_scores")) is not None:
        divided = plain(divided)[mine]
        if divided != sorted(divided, reverse=True):
            raise InputError(
                "the output is for several inputs; give num_return_sequences and index"
            )
        scores = [it * len(row) ** length_penalty for it, row in zip(divided, ids, strict=True)]
    is_beam = hasattr(output, "sequences_scores")
    ids = [row[start:] for row, start in zip(ids, starts, strict=True)]
    # An end token that the tokenizer does not call special would be written out.
    marks = [names[row[-1]] if row and row[-1] in ends else "" for row in ids]
    texts = map(str.removesuffix, tokenizer.batch_decode(ids, skip_special_tokens=True), marks)
    return NBestList(
        list(texts),
        scores,
        source,
        tokens=[[names[id] for id in row] for row in ids] if logprobs else None,
        token_logprobs=logprobs,
        ranked=is_beam,
        samples=hasattr(output, "sequences") and not is_beam if samples is None else samples,
        details=finish_reasons(finished),
    )


def _length(row: list[int], ends: set[int], padding: set[int | None]) -> int:
    stops = (
        at + (id in ends) for at, id in enumerate(row) if id in ends or id in padding or id < 0
    )
    return next(stops, len(row))
