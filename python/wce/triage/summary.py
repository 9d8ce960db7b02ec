"""What a review found, in a few lines."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wce import _core
from wce.base.arrays import Floats
from wce.io.files import printable_lines

WORST = 5
# Without groups each segment is a document, and memory must not grow with those.
_MOST_GROUPS = 10_000


@dataclass
class Engine:
    """`groups` has, for each recent document, its number of segments and their expected penalty."""

    groups: dict[object, tuple[int, float]] = field(default_factory=dict)
    # Over earlier documents, the sums of the products of 1 and those two.
    moments: Floats = field(default_factory=lambda: np.zeros((3, 3)))
    issues: Counter[str] = field(default_factory=Counter)

    def add(self, group: object, penalty: float) -> None:
        if len(self.groups) == _MOST_GROUPS and group not in self.groups:
            self.moments, self.groups = self._all_moments(), {}
        size, total = self.groups.get(group, (0, 0.0))
        self.groups[group] = size + 1, total + penalty

    def _all_moments(self) -> Floats:
        rows = np.array([(1, *it) for it in self.groups.values()])
        return np.asarray(self.moments + rows.T @ rows)

    def penalty(self) -> tuple[float, float | None]:
        """The mean for a segment, and half the width of its 95% interval over documents."""
        moments = self._all_moments()
        count, size, total = moments[0]
        if count < 2:
            return total / size, None
        from scipy.special import stdtrit

        residual = np.array([0, -total / size, 1])
        error = np.sqrt(max(0, residual @ moments @ residual) * count / (count - 1)) / size
        return total / size, float(stdtrit(count - 1, 0.975) * error)


@dataclass
class Summary:
    compares_engines: bool = False
    colour: bool = False
    segments: int = 0
    alone: int = 0
    # Those that have no target, and so are not among the `segments`.
    untranslated: int = 0
    words: int = 0
    marked: int = 0
    highest_risk: float = 0.0
    expected_major: float = 0.0
    issues: Counter[str] = field(default_factory=Counter)
    engines: defaultdict[str, Engine] = field(default_factory=lambda: defaultdict(Engine))
    worst: list[tuple[float, str]] = field(default_factory=list)

    def facts(self, reports: _core.Reports) -> tuple[Any, ...]:
        """What `add` takes. Any thread may ask for it."""
        return reports.marked(), reports.assessments(), reports.worst(WORST, self.colour)

    def add(self, facts: tuple[Any, ...]) -> None:
        (words, marked), assessments, worst = facts
        self.words, self.marked = self.words + words, self.marked + marked
        self.worst = sorted(self.worst + worst, key=lambda it: -it[0])[:WORST]
        for system, group, is_alone, risk, penalty, kinds in assessments:
            self.segments, self.alone = self.segments + 1, self.alone + is_alone
            self.highest_risk, self.expected_major = (
                max(self.highest_risk, risk),
                self.expected_major + risk,
            )
            if kinds:
                self.issues.update(set(kinds))
            if self.compares_engines and system is not None:
                self.engines[system].add(group, penalty)
                if kinds:
                    self.engines[system].issues.update(set(kinds))

    def headline(self) -> list[str]:
        share = self.marked / max(self.words, 1)
        each = f" from {len(self.engines)} engines together" * (len(self.engines) > 1)
        lines = [
            f"Segments: {self.segments:,}{each}, with about {self.expected_major:,.0f} "
            "expected to hold a major error.",
            f"Words marked: {self.marked:,} of {self.words:,} ({share:.0%}).",
            f"Segments with issues: {_counts(self.issues)}.",
        ]
        if self.untranslated:
            lines.append(f"Segments with no translation: {self.untranslated:,}.")
        if self.alone:
            lines.append(
                f"{self.alone:,} had no other output to compare with, so only the source and any "
                "log-probabilities were used. Other engines' translations, after --with, help most."
            )
        return lines

    def ranking(self) -> list[str]:
        if len(self.engines) < 2:
            return []
        width, ranked = (
            max(map(len, self.engines)),
            sorted(self.engines.items(), key=lambda it: it[1].penalty()[0]),
        )
        lines = ["Engines, by expected penalty for a segment, with 95% intervals:"]
        for name, engine in ranked:
            mean, reach = engine.penalty()
            interval = (
                "" if reach is None else f" ({max(0, mean - reach):.2f} to {mean + reach:.2f})"
            )
            lines.append(
                f"  {name:{width}}  {mean:5.2f}{interval}  issues: {_counts(engine.issues)}"
            )
        return [
            *lines,
            "This measures agreement: an engine that is better than all the others "
            "looks like an outlier.",
        ]

    def shown(self) -> Iterator[bytes]:
        for lines in filter(None, [self.headline(), self.ranking()]):
            yield printable_lines("\n".join([*lines, "", ""]).encode(errors="backslashreplace"))
        yield b"The segments with the highest risk of a major error:\n"
        yield "".join(text for _, text in self.worst).encode()
        yield b"\nFor all segments, give -o with a name in .html, .xlsx or .jsonl.\n"


def _counts(issues: Counter[str]) -> str:
    return (
        ", ".join(f"{kind} {issues[kind]:,}" for kind in _core.issue_kinds() if issues[kind])
        or "none"
    )
