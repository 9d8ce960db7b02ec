"""Knows a table's row again by its other cells, where no id of its own names it."""

import zlib
from collections import Counter, defaultdict
from functools import cached_property
from typing import TypedDict

from wce.io.formats.document import Segment
from wce.io.formats.tables.reader import Table
from wce.io.formats.tables.sheets import column_key


class RowMark(TypedDict):
    """What a page and its decisions keep of a row. Its twins are the rows with the same source."""

    # By column, a digest of each cell in which the twins differ, and of each other cell.
    telling: dict[str, int]
    others: dict[str, int]
    twins: int
    # Its place among the rows that have all the same other cells, their number, and how many of
    # them have its translation too.
    copy: int
    copies: int
    alike: int


def _digest(cell: str) -> int:
    """Long enough to tell twins apart, and too short to give away a cell that a page omits."""
    return zlib.crc32(cell.encode(errors="replace")) & 0xFFFF


class KnownRows:
    """The segments of a table, by their sources and their other cells."""

    def __init__(self, table: Table, segments: list[Segment]) -> None:
        self._segments, counts = segments, Counter[str]()
        self._columns = dict[str, int]()
        for at, name in enumerate(map(column_key, table.header)):
            counts[name] += 1
            if at != table.target_at:
                self._columns[name if counts[name] == 1 else f"{name} {counts[name]}"] = at

    def _digests(self, segment: Segment) -> dict[str, int]:
        return {name: _digest(segment.place.cells[at]) for name, at in self._columns.items()}

    @cached_property
    def _twins(self) -> dict[str | None, dict[frozenset[tuple[str, int]], list[Segment]]]:
        """For each source, its rows by the digests of their cells."""
        found = defaultdict[str | None, dict[frozenset[tuple[str, int]], list[Segment]]](dict)
        for segment in self._segments:
            digests = frozenset(self._digests(segment).items())
            found[segment.source].setdefault(digests, []).append(segment)
        return found

    def marks(self) -> dict[tuple[int | str, str | None], RowMark]:
        """By its segment's id and engine, the mark of each row that has no id of its own."""

        def own_id(segment: Segment) -> tuple[str, str | None]:
            at = self._columns.get("id")
            return "" if at is None else segment.place.cells[at].strip(), segment.system

        ids, marks = Counter(map(own_id, self._segments)), {}
        for twins in self._twins.values():
            shared, count = frozenset.intersection(*twins), sum(map(len, twins.values()))
            for digests, copies in twins.items():
                telling, others = dict(sorted(digests - shared)), dict(sorted(shared))
                texts = Counter(it.target for it in copies)
                for copy, segment in enumerate(copies):
                    if not own_id(segment)[0] or ids[own_id(segment)] > 1:
                        marks[segment.id, segment.system] = RowMark(
                            telling=telling,
                            others=others,
                            twins=count,
                            copy=copy,
                            copies=len(copies),
                            alike=texts[segment.target],
                        )
        return marks

    def find(
        self, id: int | str, source: str | None, mark: RowMark, texts: tuple[str, str]
    ) -> Segment | None:
        """The row that had this id and mark, if only one can be meant. `texts` are the old and the
        new. Its other cells may have changed, as when another language's edits have been applied.
        """
        twins = self._twins.get(source, {}).values()
        copies = self._likest(source, mark)
        if sum(map(len, twins)) == mark["twins"] and len(copies) != mark["copies"]:
            # No twin came or went, so edits have made some alike, or parted some that were.
            # Only its place can tell it among those.
            alike = [it for rows in twins for it in rows] if mark["copies"] > 1 else copies
            return next((it for it in alike if it.id == id), None)
        if mark["copy"] < len(copies) and (copies[mark["copy"]].target or "") in texts:
            return copies[mark["copy"]]
        unchanged = [it for it in copies if (it.target or "") == texts[0]]
        # It has moved, unless the old text is that of a copy which had it all along.
        return unchanged[0] if len(unchanged) == mark["alike"] == 1 else None

    def _likest(self, source: str | None, mark: RowMark) -> list[Segment]:
        """The twins whose other cells fit the mark best, unless that leaves any doubt."""
        twins = self._twins.get(source, {})
        telling, others = frozenset(mark["telling"].items()), frozenset(mark["others"].items())
        if copies := twins.get(telling | others):
            return copies
        fits = {digests: (len(digests & telling), len(digests & others)) for digests in twins}
        best_fit = max(fits.values(), default=(0, 0))
        best = [twins[digests] for digests, fit in fits.items() if fit == best_fit]
        # With fewer rows than there were, the best of them may be only a twin of the one meant.
        may_be_gone = best_fit[0] < len(telling) and sum(map(len, twins.values())) < mark["twins"]
        return best[0] if len(best) == 1 and not may_be_gone else []
