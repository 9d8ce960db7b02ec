"""The results of `generate` in Hugging Face Transformers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wce import _core
from wce.errors import InputError
from wce.io.decoders.fields import field, finish_reasons
from wce.io.nbest import NBestList
from wce.io.tokens import TokenLists, array_of


def from_transformers(
    output: Any,
    tokenizer: Any,
    length_penalty: float = 1.0,
    *,
    transition_scores: Any = None,
    index: int | None = 0,
    num_return_sequences: int | None = None,
    prompt_length: int | None = None,
    eos_token_id: int | Sequence[int] | None = None,
    samples: bool | None = None,
    source: str | None = None,
) -> Any:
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
        For a batch: which input, and how many sequences each has. With `index=None`, all inputs
        are taken at once, as `TokenLists`.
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
    NBestList or TokenLists
        For `score`, or for a reranker.

    Examples
    --------
    >>> from types import SimpleNamespace
    >>> decode = lambda rows, **_: [" ".join("abc"[id] for id in row[:-1]) for row in rows]
    >>> tokenizer = SimpleNamespace(eos_token_id=9, batch_decode=decode)
    >>> wce.io.from_transformers([[9, 0, 1, 9], [9, 2, 9, 9]], tokenizer).hypotheses
    ['a b', 'c']
    """
    sequences = array_of(
        output if field(output, "sequences") is None else output.sequences, "sequences", "iu"
    )
    size = num_return_sequences or len(sequences)
    if not 0 <= (index or 0) < len(sequences) / max(size, 1) or len(sequences) % size:
        raise InputError(
            f"there are {len(sequences)} sequences, so input {index or 0} has none, or not {size}"
        )
    if prompt_length is None and "DecoderOnly" in type(output).__name__:
        raise InputError("a decoder-only model repeats its prompt; give prompt_length")
    mine = slice(None) if index is None else slice(index * size, (index + 1) * size)
    rows = sequences[mine, 1 if prompt_length is None else prompt_length :]
    present = np.unique(rows[rows >= 0]).tolist()
    spell = getattr(tokenizer, "convert_ids_to_tokens", lambda ids: [""] * len(ids))
    names = {id: str(name) for id, name in zip(present, spell(present), strict=True)}
    ends = set(
        np.ravel(tokenizer.eos_token_id if eos_token_id is None else eos_token_id).tolist()
    ) - {None}
    padding = {getattr(tokenizer, "pad_token_id", None)} - ends - {None}
    ends |= {id for id, name in names.items() if _core.is_end(name)} - padding
    is_end, is_padding = np.isin(rows, list(ends)), np.isin(rows, np.array([*padding])) | (rows < 0)
    is_text = np.logical_and.accumulate(~(is_end | is_padding), axis=1)
    text_lengths, finished = is_text.sum(axis=1), ~is_text.all(axis=1)
    # The end of the sentence counts in the length, and the padding does not.
    lengths = text_lengths + (is_end & (np.arange(rows.shape[1]) == text_lengths[:, None])).any(
        axis=1
    )
    openings = [id for id, name in names.items() if _core.is_opening(name)]
    starts = np.logical_and.accumulate(np.isin(rows, openings) & is_text, axis=1).sum(axis=1)

    logprobs = scores = None
    if transition_scores is not None:
        steps = array_of(transition_scores, "transition_scores", "if")[mine].tolist()
        _core.check_logprobs(
            [it for own, end in zip(steps, lengths, strict=True) for it in own[:end]]
        )
        logprobs = [own[start:end] for own, start, end in zip(steps, starts, lengths, strict=True)]
        scores = np.array([sum(own) for own in logprobs])
    if (divided := field(output, "sequences_scores")) is not None:
        divided = array_of(divided, "sequences_scores", "if")[mine]
        if (np.diff(divided.reshape(-1, size)) > 0).any():
            raise InputError(
                "the output is for several inputs; give num_return_sequences and index"
            )
        scores = divided * lengths.astype(float) ** length_penalty
    is_beam = hasattr(output, "sequences_scores")
    if samples is None:
        samples = hasattr(output, "sequences") and not is_beam
    if index is None:
        finished = finished.reshape(-1, size)
        counts = finished | ~finished.any(axis=1, keepdims=True)
        scores = np.where(counts, 0.0 if scores is None else scores.reshape(-1, size), -np.inf)
        padded, lengths = (
            rows.reshape(len(counts), size, -1),
            counts * text_lengths.reshape(-1, size),
        )
        return TokenLists(padded, scores, lengths, tokenizer, ranked=is_beam, samples=samples)

    ids = [row[start:end] for row, start, end in zip(rows.tolist(), starts, lengths, strict=True)]
    # An end token that the tokenizer does not call special would be written out.
    marks = [names[row[-1]] if row and row[-1] in ends else "" for row in ids]
    texts = map(str.removesuffix, tokenizer.batch_decode(ids, skip_special_tokens=True), marks)
    return NBestList(
        list(texts),
        None if scores is None else scores.tolist(),
        source,
        tokens=[[names[id] for id in row] for row in ids] if logprobs else None,
        token_logprobs=logprobs,
        ranked=is_beam,
        samples=samples,
        details=finish_reasons([bool(it) for it in finished.flat]),
    )
