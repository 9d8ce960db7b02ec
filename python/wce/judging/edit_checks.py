"""Runs the checks on a person's edits, to find what each would bring that was not there before."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from wce import _core
from wce.io.formats.document import INLINE_CODE, Document, Edit, Segment
from wce.io.inputs import Inputs
from wce.judging.judge import Judging

# The languages and the usual length are taken from this many segments, as in a review.
_OPENING = 100
# These name what is wrong. The others' messages change with the text, as "40% as long" does.
_NAMING_KINDS = ("placeholder", "number")


def _over_limits(document: Document, edits: list[Edit]) -> Iterator[list[str]]:
    """For each edit, the limits that its unit passes once all the edits are made."""
    texts = {(it.segment.id, it.segment.system): it.text for it in edits}
    units = defaultdict[object, list[Segment]](list)
    for segment in document.segments:
        if segment.limits and segment.unit is not None:
            units[segment.unit].append(segment)

    def size(parts: Iterable[str | None], unit: str) -> int:
        bare = (re.sub(INLINE_CODE, "", it or "") for it in parts)
        return sum(len(it.encode() if unit == "bytes" else it) for it in bare)

    def passed(segment: Segment) -> Iterator[str]:
        parts = units.get(segment.unit) or [segment]
        for most, unit in segment.limits:
            new = size((texts.get((it.id, it.system), it.target) for it in parts), unit)
            if new > max(most, size((it.target for it in parts), unit)):
                whose = "its unit" if len(parts) > 1 else "it"
                yield f"{whose} has {new} {unit}, and the limit is {most}"

    return (list(passed(it.segment)) for it in edits)


def _new_issues(before: list[str], after: list[str]) -> list[str]:
    def key(issue: str) -> str:
        kind = issue.partition(":")[0]
        return issue if kind in _NAMING_KINDS else kind

    new = Counter(map(key, after)) - Counter(map(key, before))
    return [issue for issue in after if key(issue) in new]


def objections(document: Document, edits: list[Edit]) -> list[list[str]]:
    """For each edit, the limits that it passes and the issues that it brings.

    Other outputs have no say, since a person may well put it in a way that no engine did.
    """

    def record(segment: Segment) -> dict[str, Any]:
        return document.record(replace(segment, others=[], ratings=None), "")

    def as_edited(segment: Segment, text: str) -> Segment:
        # A person has now translated it, whatever its state was.
        metadata = segment.metadata | {"is_new": False, "has_translatable_words": False}
        return replace(segment, target=text, native_target=None, metadata=metadata)

    if not edits:
        return []
    opening = document.translated()[:_OPENING]
    segments = [*opening, *(it.segment for it in edits), *(as_edited(*it) for it in edits)]
    judging = Judging.of({}, reviews=True)
    judging = replace(judging, asked=judging.asked | {"suggestions": 0})
    corpus = judging.open(Inputs(map(record, segments)))
    found = chain.from_iterable(judging.map(corpus, _core.Reports.findings))
    issues = [it.issues for it in found][len(opening) :]
    result, each = [], zip(edits, issues[: len(edits)], issues[len(edits) :], strict=True)
    for (edit, before, after), limits in zip(each, _over_limits(document, edits), strict=True):
        if edit.segment.is_dormant:
            # Its broken variables did no harm so far, and now they would.
            before = [it for it in before if not it.startswith("placeholder:")]
        if not edit.changes_text():
            after = [it for it in after if it.startswith("placeholder:")]
        result.append([*limits, *_new_issues(before, after)])
    return result
