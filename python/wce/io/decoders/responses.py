"""A server's response objects, handed to the core as the JSON that they stand for."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from wce import _core
from wce.errors import InputError
from wce.io.decoders.fields import field
from wce.io.nbest import NBestList

# Each has more of them, or text that the core reads. The rest may be large, or not data at all.
_FIELDS = (
    *("choices", "message", "content", "type", "text", "finish_reason", "output", "status"),
    *("logprobs", "token", "bytes", "logprob", "tokens", "token_logprobs", "custom_id"),
    *("response", "body", "outputs", "sequences", "token_ids", "decoded_token"),
    *("cumulative_logprob", "cum_logprob", "phase"),
)


def _data(value: Any) -> Any:
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, Sequence) or hasattr(value, "tolist"):
        return [_data(it) for it in value] if isinstance(value, Iterable) else value.tolist()
    if isinstance(value, Mapping) and all(str(key).isdigit() for key in value):
        return {str(id): _data(it) for id, it in value.items()}
    found = {name: _data(it) for name in _FIELDS if (it := field(value, name)) is not None}
    return found | ({"error": True} if field(value, "error") else {})


def list_of(
    given: Any, expected: str, samples: bool, source: str | None, prompt: str | None = None
) -> NBestList:
    """`given` is one response, or several that make one list."""
    responses = [_data(it) for it in (given if isinstance(given, list | tuple) else [given])]
    found = None
    if all(isinstance(it, dict) for it in responses):
        found = _core.response([it | {"source": source, "prompt": prompt} for it in responses])
    if found is None:
        raise InputError(f"expected {expected}, not {type(given).__name__}")
    scores = [score for score in found.scores if score is not None]
    return NBestList(
        found.texts,
        scores if scores and len(scores) == len(found.scores) else None,
        source,
        id=found.id,
        tokens=found.tokens,
        token_logprobs=found.token_logprobs,
        ranked=found.is_beam,
        samples=samples and not found.is_beam,
    )
