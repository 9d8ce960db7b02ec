"""What an XLIFF file says may be done with a segment, and what has been done."""

import re

from wce.io.formats.document import Limit
from wce.io.formats.markup import Element, name
from wce.io.formats.xliff.units import UnitPart

_NEW_STATES = {"new", "needs-translation", "initial"}
# A width in any of these is at least the number of characters. XLIFF's default is pixels.
_NARROW_UNITS = (None, "char", "glyph", "col", "pixel", "point")


def holder(part: UnitPart) -> Element | None:
    """The element whose `state` is the segment's: XLIFF 2's `segment`, or else the `target`."""
    own = part.source if part.target is None else part.target
    around = [] if own is None else [own, *own.iterancestors()]
    holders = (it for it in around if name(it) in ("target", "segment") and it.get("state"))
    return next(holders, None)


def _state(part: UnitPart) -> str:
    return "" if (element := holder(part)) is None else str(element.get("state"))


def is_new(part: UnitPart) -> bool:
    return _state(part) in _NEW_STATES


def awaits_review(part: UnitPart) -> bool:
    return is_new(part) or _state(part).startswith("needs-")


def _says_locked(element: Element) -> bool:
    """XLIFF has no lock. memoQ, Phrase and Trados each have an attribute of this name."""
    values = (value for key, value in element.items() if key.rpartition("}")[2] == "locked")
    return any(value.lower() in ("locked", "true", "yes", "1") for value in values)


def is_locked(unit: Element) -> bool:
    return any(map(_says_locked, [unit, *unit.iterancestors(), *unit.iterchildren("{*}target")]))


def locked_parts(unit: Element) -> set[str]:
    """Their ids. Trados writes a space in one as `_x0020_` in some places, and not in others."""
    parts = [*unit.iterfind("{*}seg-defs/{*}seg"), *unit.iterchildren("{*}segment")]
    ids = {it.get("id", "") for it in parts if _says_locked(it)}
    spellings = {id.replace(" ", "_x0020_") for id in ids} | {
        id.replace("_x0020_", " ") for id in ids
    }
    # A unit that is judged whole has one part, with no id.
    return spellings | {""} if ids else set()


def limits(unit: Element) -> tuple[Limit, ...]:
    """In XLIFF 1.2, a group gives defaults to its units. XLIFF 2 writes `most` or `least,most`."""

    def inherited(attribute: str) -> str | None:
        return next(
            filter(None, (it.get(attribute) for it in [unit, *unit.iterancestors("{*}group")])),
            None,
        )

    own = {key.rpartition("}")[2]: value for key, value in unit.items()}
    width, width_unit = inherited("maxwidth"), inherited("size-unit")
    in_characters = [own.get("sizeRestriction"), width if width_unit in _NARROW_UNITS else None]
    in_bytes = [inherited("maxbytes"), width if width_unit == "byte" else None]
    return (
        *(Limit(most, "characters") for most in _numbers(in_characters)),
        *(Limit(most, "bytes") for most in _numbers(in_bytes)),
    )


def _numbers(values: list[str | None]) -> list[int]:
    """memoQ and others write 0 or -1 for no limit."""
    found = (re.fullmatch(r"(?:[0-9]+,)?\s*0*([1-9][0-9]{0,8})\s*", it) for it in values if it)
    return [int(it[1]) for it in found if it]
