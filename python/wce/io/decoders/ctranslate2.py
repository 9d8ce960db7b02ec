"""CTranslate2's results."""

from collections.abc import Callable, Sequence
from itertools import islice, takewhile
from typing import Any, NamedTuple, Self

from wce import _core
from wce.errors import InputError
from wce.io.decoders.fields import field, finish_reasons, required
from wce.io.nbest import NBestList

_EXPECTED = "one result of translate_batch"


class _Hypothesis(NamedTuple):
    """The `pieces` of a text, which `start` after any language token.

    That token counts in the decoder's `length`, and the end token does not.
    """

    pieces: list[str]
    start: int
    length: int

    @classmethod
    def of(cls, tokens: list[str], end_token: str) -> Self:
        length = len(list(takewhile(lambda it: it != end_token and not _core.is_end(it), tokens)))
        start = len(list(takewhile(_core.is_opening, tokens[: max(length - 1, 0)])))
        return cls(list(tokens[start:length]), start, length)


def from_ctranslate2(
    result: Any,
    length_penalty: float = 1.0,
    *,
    max_decoding_length: int = 256,
    end_token: str = "</s>",
    detokenize: Callable[[list[str]], str] = _core.join_subwords,
    token_scores: Sequence[Any] = (),
    samples: bool = False,
    source: str | Sequence[str] | None = None,
) -> Any:
    """Reads what CTranslate2 gives for one sentence, or for a batch.

    Parameters
    ----------
    result
        One `TranslationResult` of `translate_batch`, or the list of them all.
    length_penalty, max_decoding_length, end_token
        The values that you gave to `translate_batch`. Its result does not record them.
    detokenize
        Makes text of the pieces. Without it, subwords are joined.
    token_scores
        Results of `score_batch` for the first hypotheses, or for all. For a batch, there is one
        result, or a list of them, for each sentence.
    samples
        Whether the hypotheses were sampled, so that each draw weighs the same.
    source
        The source sentence, or one for each result of a batch.

    Returns
    -------
    NBestList, or a list of them
        The hypotheses with their scores, which `wce.score`, `wce.rerank.mbr` and the other calls
        take.

    Examples
    --------
    >>> result = {"hypotheses": [["▁das", "▁Ha", "us"]], "scores": [-0.5]}
    >>> found = wce.io.from_ctranslate2(result)
    >>> found.hypotheses, found.scores
    (['das Haus'], [-2.0])
    """
    sources: Sequence[str | None]
    if isinstance(result, list):
        results, sources = result, [None] * len(result) if source is None else source
        # Each result may have the scores of its best hypothesis alone.
        scored = [it if isinstance(it, list | tuple) else [it] for it in token_scores]
        scored = scored or [[]] * len(result)
        for name, given in {"source": sources, "token_scores": scored}.items():
            if isinstance(given, str) or len(given) != len(result):
                raise InputError(f"`{name}` needs an item for each of the {len(result)} results")
    elif source is None or isinstance(source, str):
        results, sources, scored = [result], [source], [list(token_scores)]
    else:
        raise InputError("one result has one source")
    outputs = [
        [_Hypothesis.of(it, end_token) for it in required(one, "hypotheses", _EXPECTED)]
        for one in results
    ]
    pieces = [it.pieces for own in outputs for it in own]
    # A short sentence may not show how its pieces join, so the batch is joined as a whole.
    is_usual = detokenize is _core.join_subwords
    texts = iter(_core.join_lists(pieces) if is_usual else map(detokenize, pieces))
    lists = []
    for one, own, its_source, its_scored in zip(results, outputs, sources, scored, strict=True):
        lengths = [min(it.length + 1, max_decoding_length) for it in own]
        scores = zip(field(one, "scores") or (), lengths, strict=False)
        logprobs = [
            list(found.log_probs)[it.start :] for found, it in zip(its_scored, own, strict=False)
        ]
        nbest = NBestList(
            list(islice(texts, len(own))),
            [score * length**length_penalty for score, length in scores] or None,
            its_source,
            tokens=[it.pieces for it in own] if logprobs else None,
            token_logprobs=logprobs + [[]] * (len(own) - len(logprobs)) if logprobs else None,
            ranked=True,
            samples=samples,
            details=finish_reasons([it.length != max_decoding_length for it in own]),
        )
        lists.append(nbest)
    return lists if isinstance(result, list) else lists[0]
