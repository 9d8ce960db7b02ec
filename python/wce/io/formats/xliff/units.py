"""The segments of an XLIFF unit, with the translations that are offered for each."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from wce.io.formats.document import bare_text
from wce.io.formats.inline import Code, Inline, Text, pieces_of
from wce.io.formats.markup import Element, name, own_tag


class Offer(NamedTuple):
    """An `alt-trans` or `mtc:match`, with its source, if it has one, and its target."""

    element: Element
    source: Element | None
    target: Element


class UnitPart(NamedTuple):
    """One segment of a unit."""

    unit: Element
    id: str
    source: Element | None
    target: Element | None
    offers: list[Offer]

    def is_translatable(self) -> bool:
        said = (it.get("translate") for it in chain([self.unit], self.unit.iterancestors()))
        return next(filter(None, said), "yes") != "no"

    def pieces(self) -> list[list[Text | Code]]:
        """The source's and the target's."""
        both = (self.source, self.target)
        return [[] if it is None else list(pieces_of(it, self.is_translatable())) for it in both]


def texts_of(pieces: list[Text | Code], is_translatable: bool) -> frozenset[str]:
    texts = (it for it in pieces if isinstance(it, Text) and it.is_translatable == is_translatable)
    return frozenset(it.value().strip() for it in texts) - {""}


def inlines(
    pieces: list[list[Text | Code]], originals: Mapping[str, str] | None = None
) -> tuple[Inline, Inline]:
    """A segment's source and target as they are judged."""
    fixed = texts_of(pieces[0], False) & texts_of(pieces[1], False)
    source = Inline(pieces[0], None, originals, fixed)
    return source, Inline(pieces[1], source, originals, fixed)


def is_second_version(root: Element) -> bool:
    return ":document:2." in root.tag or str(root.get("version", "")).startswith("2")


def child(parent: Element, local: str, like: Element | None = None) -> Element | None:
    return next(parent.iterchildren(own_tag(parent if like is None else like, local)), None)


def _cut(element: Element | None) -> dict[str, Element]:
    marks = () if element is None else element.iter(own_tag(element, "mrk"))
    return {it.get("mid", str(k)): it for k, it in enumerate(marks) if it.get("mtype") == "seg"}


def _parts_of_first_version(unit: Element) -> Iterator[UnitPart]:
    target, sources = child(unit, "target"), _cut(child(unit, "seg-source"))
    targets, whole, by_mid = _cut(target), list[Offer](), defaultdict[str, list[Offer]](list)
    for element in unit.iterchildren(own_tag(unit, "alt-trans")):
        its_sources = _cut(child(element, "seg-source"))
        for text in element.iterchildren(own_tag(unit, "target")):
            offer = Offer(element, child(element, "source"), text)
            if element.get("mid") is None or len(sources) < 2:
                whole.append(offer)
            if element.get("mid") is not None:
                by_mid[element.get("mid")].append(offer)
            elif marks := _cut(text):
                for mid, mark in marks.items():
                    by_mid[mid].append(Offer(element, its_sources.get(mid), mark))
            elif len(sources) == 1:
                by_mid[next(iter(sources))].append(offer)
    # A target that is not cut as its source is can only be judged whole.
    if not sources or (target is not None and (not targets or targets.keys() - sources.keys())):
        yield UnitPart(unit, "", child(unit, "source"), target, whole)
        return
    for mid, source in sources.items():
        yield UnitPart(unit, mid, source, targets.get(mid), by_mid[mid])


def _parts_of_second_version(unit: Element) -> Iterator[UnitPart]:
    """A match points at its segment, or at a mark in that. Failing that, its source tells."""
    segments = list(unit.iterchildren(own_tag(unit, "segment")))
    owners = {it.get("id"): own for own in segments for it in own.iter("{*}*") if it.get("id")}
    offers = defaultdict[object, list[Offer]](list)

    def words(source: Element | None) -> str:
        return "" if source is None else bare_text(Inline(list(pieces_of(source, True))).text)

    for match in chain.from_iterable(it for it in unit if name(it) == "matches"):
        source, target = child(match, "source", unit), child(match, "target", unit)
        if source is not None and target is not None:
            owner = owners.get(re.split("[#/=]", match.get("ref", ""))[-1])
            offers[words(source) if owner is None else owner].append(Offer(match, source, target))
    for number, segment in enumerate(segments, 1):
        source, target = child(segment, "source"), child(segment, "target")
        own = offers[segment] + offers[words(source)] if offers else []
        yield UnitPart(unit, segment.get("id", str(number)), source, target, own)


def parts_of(unit: Element) -> list[UnitPart]:
    is_second = name(unit) == "unit"
    return list((_parts_of_second_version if is_second else _parts_of_first_version)(unit))
