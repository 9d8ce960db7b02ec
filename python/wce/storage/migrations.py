"""Brings what an earlier release stored up to today's format."""

from typing import Any


def _without_editions(content: dict[str, Any]) -> None:
    """Drops the edition of the splitting rules, since all models now split alike."""
    (content["text"] or {}).pop("edition", None)
    for inner in filter(None, [content.get("lexicon"), content.get("reviewer")]):
        _without_editions(inner)


# Each takes content from one version to the next, starting at 1.
_STEPS = (_without_editions,)
FORMAT_VERSION = len(_STEPS) + 1


def migrated(content: dict[str, Any], version: int) -> dict[str, Any]:
    for step in _STEPS[version - 1 :]:
        step(content)
    return content
