"""vLLM's results."""

from typing import Any

from wce.errors import InputError
from wce.io.decoders.responses import list_of
from wce.io.nbest import NBestList


def from_vllm(
    output: Any, *, samples: bool = True, source: str | None = None, prompt: str | None = None
) -> NBestList:
    """Reads what vLLM gives for one prompt.

    Parameters
    ----------
    output
        One `RequestOutput` of `generate` or `chat`, with `n` above 1 and best with `logprobs`.
        Or one `BeamSearchOutput`.
    samples
        Whether the hypotheses were sampled, so that each draw weighs the same.
    source
        The source sentence.
    prompt
        A beam's text starts with it. It is needed only if the tokens do not show where it ends.

    Returns
    -------
    NBestList
        The hypotheses with their scores, which `wce.score`, `wce.rerank.mbr` and the other calls
        take.

    Examples
    --------
    >>> from types import SimpleNamespace
    >>> choice = SimpleNamespace(text="Haus", token_ids=[], logprobs=None, cumulative_logprob=-0.2)
    >>> wce.io.from_vllm({"outputs": [choice]}).scores
    [-0.2]
    """
    expected = "one RequestOutput or BeamSearchOutput"
    if isinstance(output, list | tuple):
        raise InputError(f"expected {expected}, not {type(output).__name__}")
    return list_of(output, expected, samples, source, prompt)
