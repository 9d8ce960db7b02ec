"""vLLM's results."""

from typing import Any

from wce.io.decoders.fields import required
from wce.io.nbest import NBestList


def _if_complete(values: list[Any]) -> list[Any] | None:
    return None if any(value is None for value in values) else values


def from_vllm(output: Any, *, samples: bool = True, source: str | None = None) -> NBestList:
    """Reads what vLLM gives for one prompt.

    Parameters
    ----------
    output
        One `RequestOutput` of `generate` or `chat`, with `n` above 1 and best with `logprobs`.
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
    >>> choice = SimpleNamespace(text="Haus", token_ids=[], logprobs=None, cumulative_logprob=-0.2)
    >>> wce.io.from_vllm({"outputs": [choice]}).scores
    [-0.2]
    """
    choices = required(output, "outputs", "one RequestOutput")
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
