"""CTranslate2's results."""

from collections.abc import Callable, Sequence
from typing import Any

from wce import _core
from wce.io.decoders.fields import field, required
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
) -> NBestList:
    """One `TranslationResult` of `translate_batch`.

    The result does not hold `length_penalty` or `max_decoding_length`, so give what the decoder
    got. `detokenize` makes text of the pieces; without it, BPE and SentencePiece are joined.
    `token_scores` are results of `score_batch` for the first hypotheses, or for all.
    """
    outputs = required(result, "hypotheses", "one result of translate_batch")
    pieces = [list(it[:-1] if it and it[-1] == end_token else it) for it in outputs]
    lengths = [min(len(it) + 1, max_decoding_length) for it in pieces]
    scores = zip(field(result, "scores") or (), lengths, strict=False)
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
