"""CTranslate2's results."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Any

from wce import _core
from wce.errors import InputError
from wce.io.decoders.fields import field, finish_reasons, required
from wce.io.nbest import NBestList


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
) -> Any:
    """Reads what CTranslate2 gives for one sentence, or for a batch.

    Parameters
    ----------
    result
        One `TranslationResult` of `translate_batch`, or the list of them all.
    length_penalty, max_decoding_length, end_token
        What the decoder got, since the result does not hold them.
    detokenize
        Makes text of the pieces. Without it, subwords are joined.
    token_scores
        Results of `score_batch` for the first hypotheses, or for all.
    samples
        Whether the hypotheses were sampled, so that each draw weighs the same.
    source
        The source sentence.

    Returns
    -------
    NBestList, or a list of them
        For `score`, or for a reranker.

    Examples
    --------
    >>> result = {"hypotheses": [["▁das", "▁Ha", "us"]], "scores": [-0.5]}
    >>> found = wce.io.from_ctranslate2(result)
    >>> found.hypotheses, found.scores
    (['das Haus'], [-2.0])
    """
    if isinstance(result, list):
        if token_scores or source:
            raise InputError("`token_scores` and `source` go with one result, and not with a batch")
        decoding = {"max_decoding_length": max_decoding_length, "end_token": end_token}
        same: dict[str, Any] = decoding | {"detokenize": detokenize, "samples": samples}
        return [from_ctranslate2(one, length_penalty, **same) for one in result]
    outputs = required(result, "hypotheses", "one result of translate_batch")
    whole = [
        list(takewhile(lambda it: it != end_token and not _core.is_end(it), it)) for it in outputs
    ]
    lengths = [min(len(it) + 1, max_decoding_length) for it in whole]
    scores = zip(field(result, "scores") or (), lengths, strict=False)
    # A language token counts in the decoder's length, but is no word.
    starts = [len(list(takewhile(_core.is_opening, it[:-1]))) for it in whole]
    pieces = [it[start:] for it, start in zip(whole, starts, strict=True)]
    logprobs = [list(it.log_probs)[start:] for it, start in zip(token_scores, starts, strict=False)]
    return NBestList(
        _core.join_lists(pieces)
        if detokenize is _core.join_subwords
        else list(map(detokenize, pieces)),
        [score * length**length_penalty for score, length in scores] or None,
        source,
        tokens=pieces if logprobs else None,
        token_logprobs=logprobs + [[]] * (len(pieces) - len(logprobs)) if logprobs else None,
        ranked=True,
        samples=samples,
        details=finish_reasons([len(it) != max_decoding_length for it in whole]),
    )
