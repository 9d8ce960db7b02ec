"""Responses of OpenAI's API, and of servers that follow it."""

from typing import Any

from wce.io.decoders.fields import field, required
from wce.io.nbest import NBestList


def from_openai(response: Any, *, samples: bool = True, source: str | None = None) -> NBestList:
    """Reads a response of OpenAI's API, or of a server that follows it.

    Parameters
    ----------
    response
        A chat completion or a completion, as an object or parsed JSON, best with `logprobs`.
        Choices with no text, such as refusals, are left out.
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
    >>> choices = [{"message": {"content": text}} for text in ("das Haus", "ein Haus")]
    >>> wce.io.from_openai({"choices": choices}).hypotheses
    ['das Haus', 'ein Haus']
    """
    texts, tokens, logprobs = [], [], []
    for choice in required(response, "choices", "a completion"):
        text = field(field(choice, "message"), "content") or field(choice, "text")
        if text is None and field(field(choice, "message"), "content") != "":
            continue
        given = field(choice, "logprobs")
        content = field(given, "content") or ()
        values = [field(it, "logprob") for it in content] or field(given, "token_logprobs") or []
        texts.append(text or "")
        tokens.append([_piece(it) for it in content] or field(given, "tokens") or [])
        logprobs.append([float("-inf") if value is None else value for value in values])
    scores = [sum(values) if values else float("-inf") for values in logprobs]
    return NBestList(
        texts,
        scores if any(logprobs) else None,
        source,
        tokens=tokens,
        token_logprobs=logprobs,
        samples=samples,
    )


def _piece(token: Any) -> str:
    """A token that holds part of a character is written in bytes, as SentencePiece does."""
    if (values := field(token, "bytes")) is None:
        return str(field(token, "token"))
    try:
        return bytes(values).decode()
    except UnicodeDecodeError:
        return "".join(f"<0x{value:02X}>" for value in values)
