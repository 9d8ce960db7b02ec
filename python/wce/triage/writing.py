"""A review's output, with its summary."""

from collections.abc import Iterable, Iterator
from typing import Any

from wce.confidence.rendering import Rendering
from wce.io.inputs import Inputs
from wce.triage.reviewer import Reviewer
from wce.triage.summary import Summary


def review_blocks(
    reviewer: Reviewer, rendering: Rendering | None, inputs: Inputs, summary: Summary
) -> Iterable[bytes]:
    """Without a `rendering`, it only fills the summary."""
    corpus, write = reviewer.open(inputs), rendering.writer() if rendering else lambda _: b""

    def parts() -> Iterator[Any]:
        for facts, part in reviewer.map(corpus, lambda it: (summary.facts(it), write(it))):
            summary.add(facts)
            yield part

    threshold = reviewer.model.threshold if reviewer.threshold is None else reviewer.threshold
    return rendering.framed(parts(), corpus.name, threshold) if rendering else parts()
