"""The results of `generate` in Hugging Face Transformers."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from wce.base.arrays import Bools, Floats, Indices
from wce.errors import InputError
from wce.io.decoders.fields import field, finish_reasons
from wce.io.nbest import NBestList
from wce.io.tokens import TokenLists, array_of
from wce.io.vocabularies import Speller, speller_of

# So many rows of logits stay in the processor's cache.
_ROWS_AT_ONCE = 16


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
    source: str | Sequence[str] | None = None,
) -> Any:
    """Reads what `generate` returns in Hugging Face Transformers.

    Parameters
    ----------
    output
        What `generate` returned. Call it with `return_dict_in_generate` and `output_scores` to get
        the log-probabilities.
    tokenizer
        The tokenizer of the model that generated the output.
    length_penalty
        The value that you gave to `generate`. Its output does not record it.
    transition_scores
        From `compute_transition_scores`, in place of the log-probabilities in the output.
    index, num_return_sequences
        For a batch: which input, and how many sequences each has. With `index=None`, all inputs
        are taken at once, as `TokenLists`.
    prompt_length
        For a decoder-only model, the length of the prompt in tokens, with its padding.
    eos_token_id
        The end token or tokens, if they are neither the tokenizer's nor a well-known one.
    samples
        Whether the hypotheses were sampled, so that each draw weighs the same.
    source
        The source sentence, or one for each input of a batch.

    Returns
    -------
    NBestList or TokenLists
        The hypotheses with their scores, which `wce.score`, `wce.rerank.mbr` and the other calls
        take.

    Examples
    --------
    >>> from types import SimpleNamespace
    >>> decode = lambda rows, **_: [" ".join("abc"[id] for id in row) for row in rows]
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
    if (speller := speller_of(tokenizer)) is None:
        raise InputError(f"expected the model's tokenizer, not {type(tokenizer).__name__}")
    mine = slice(None) if index is None else slice(index * size, (index + 1) * size)
    rows = sequences[mine, 1 if prompt_length is None else prompt_length :]
    given_ends = None if eos_token_id is None else np.ravel(eos_token_id).tolist()
    lengths, finished = _lengths(rows, speller, given_ends)

    if transition_scores is None:
        steps = _step_logprobs(output, sequences, mine, rows.shape[1] - lengths)
    else:
        steps = array_of(transition_scores, "transition_scores", "if")
        if steps.ndim != 2 or len(steps) != len(sequences) or steps.shape[1] > sequences.shape[1]:
            shapes = f"the shape {steps.shape}, and the sequences have {sequences.shape}"
            raise InputError(f"transition_scores has {shapes}")
        steps = steps[mine]
    # What comes before the first step was forced on the decoder, so it is certain.
    forced = 0 if steps is None else max(rows.shape[1] - steps.shape[1], 0)
    logprobs = scores = None
    if steps is not None:
        logprobs = np.zeros(rows.shape)
        logprobs[:, forced:] = steps[:, steps.shape[1] - (rows.shape[1] - forced) :]
        logprobs[np.arange(rows.shape[1]) >= lengths[:, None]] = 0
        scores = logprobs.sum(axis=1)
    if (divided := field(output, "sequences_scores")) is not None:
        divided = array_of(divided, "sequences_scores", "if")[mine]
        if (np.diff(divided.reshape(-1, size)) > 0).any():
            raise InputError(
                "the output is for several inputs; give num_return_sequences and index"
            )
        scores = divided * (lengths - forced).astype(float) ** length_penalty

    is_beam, shape = hasattr(output, "sequences_scores"), (len(rows) // size, size)
    if samples is None:
        samples = hasattr(output, "sequences") and not is_beam
    lists = TokenLists(
        rows.reshape(*shape, rows.shape[1]),
        None if scores is None else scores.reshape(shape),
        lengths.reshape(shape),
        tokenizer,
        token_logprobs=None if logprobs is None else logprobs.reshape(*shape, rows.shape[1]),
        source=source
        if index is None or source is None or isinstance(source, str)
        else source[index],
        ranked=is_beam,
        samples=samples,
    )
    lists._ends, lists._finished = given_ends, None if finished.all() else finished.reshape(shape)
    return lists if index is None else _one_list(lists)


def _lengths(
    rows: NDArray[Any], speller: Speller, given_ends: list[int] | None
) -> tuple[Indices, Bools]:
    """Gives each row's length, with its end token and without padding, and whether it ended."""
    ends = speller.ends_among(speller.pieces_in(rows), given_ends)
    padding = speller.pads() - ends
    is_end, is_padding = np.isin(rows, list(ends)), np.isin(rows, np.array([*padding])) | (rows < 0)
    is_text = np.logical_and.accumulate(~(is_end | is_padding), axis=1)
    lengths = is_text.sum(axis=1)
    has_end = (is_end & (np.arange(rows.shape[1]) == lengths[:, None])).any(axis=1)
    return lengths + has_end, lengths < rows.shape[1]


def _step_logprobs(
    output: Any, sequences: NDArray[Any], mine: slice, padding: Indices
) -> Floats | None:
    """Picks each chosen token's log-probability out of the output's `scores`, if it has them.

    They have a matrix for each step. A beam's rows are those of `beam_indices`, and hold
    log-probabilities already. Otherwise they hold the logits that the token was drawn from.
    """
    steps, beams = field(output, "scores"), field(output, "beam_indices")
    if steps is None or not len(steps) or (beams is None and hasattr(output, "sequences_scores")):
        return None
    if beams is not None:
        beams = array_of(beams, "beam_indices", "iu")
        count = int((beams >= 0).sum(axis=1).max())
        steps, beams = steps[:count], beams[mine].clip(0)
    tokens, own_rows = sequences[mine, -len(steps) :], np.arange(len(sequences))[mine]
    found = np.zeros(tokens.shape)
    for at, step in enumerate(steps):
        # Most steps of a batch are only the `padding` of most of its rows.
        live = np.flatnonzero(at < len(steps) - padding)
        rows = (own_rows[live] if beams is None else beams[live, at]).tolist()
        found[live, at] = array_of(step[rows, tokens[live, at].tolist()], "scores", "if")
        if beams is None:
            found[live, at] = np.minimum(found[live, at] - _log_totals(step, rows), 0)
    return found


def _log_totals(logits: Any, rows: list[int]) -> Floats:
    """For each of these rows, the log of its sum of exponentials."""
    if not hasattr(logits, "log_softmax"):
        return np.asarray(np.logaddexp.reduce(logits[rows], axis=1))
    totals = list[float]()
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = logits[rows[start : start + _ROWS_AT_ONCE]].float()
        # PyTorch has one kernel for this, and several passes for `logsumexp`.
        totals += (some.amax(dim=1) - some.log_softmax(dim=1).amax(dim=1)).tolist()
    return np.array(totals)


def _one_list(lists: TokenLists) -> NBestList:
    answers, has_logprobs = lists._arrays.answers(), lists.token_logprobs is not None
    return NBestList(
        answers.texts,
        None if lists.scores is None else cast(list[float], answers.scores),
        lists.source[0] if lists.source else None,
        tokens=answers.tokens if has_logprobs else None,
        token_logprobs=answers.token_logprobs if has_logprobs else None,
        ranked=lists._ranked,
        samples=lists._samples,
        details=finish_reasons([it != "length" for it in answers.finish_reasons]),
    )
