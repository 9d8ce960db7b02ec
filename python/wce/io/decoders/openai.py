"""Responses of OpenAI's API, and of servers that follow it."""

from typing import Any

from wce.io.decoders.responses import list_of
from wce.io.nbest import NBestList


def from_openai(response: Any, *, samples: bool = True, source: str | None = None) -> NBestList:
    """Reads a response of OpenAI's API, or of a server that follows it.

    Parameters
    ----------
    response
        A chat completion, a completion, a response of the Responses API or a line of the Batch
        API, as an object or parsed JSON, best with `logprobs`. Several for one sentence make one
        list. Reasoning is cut off, and choices that are unfinished or empty are left out.
    samples
        Whether the hypotheses were sampled, so that each draw weighs the same.
    source
        The source sentence.

    Returns
    -------
    NBestList
        The hypotheses with their scores, which `wce.score`, `wce.rerank.mbr` and the other calls
        take.

    Examples
    --------
    >>> choices = [{"message": {"content": text}} for text in ("das Haus", "ein Haus")]
    >>> wce.io.from_openai({"choices": choices}).hypotheses
    ['das Haus', 'ein Haus']
    """
    return list_of(response, "a completion or a response", samples, source)
