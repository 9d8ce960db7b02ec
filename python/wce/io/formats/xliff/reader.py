"""Reads XLIFF 1.2 and 2.x, and the dialects of Trados and memoQ."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from wce import _core
from wce.io.files import FilePath, name_of
from wce.io.formats.document import Document, Output, Segment, bare_text
from wce.io.formats.inline import Code, Inline, Text, pieces_of
from wce.io.formats.markup import XML_LANG, Element, name, own_tag, parsed
from wce.io.formats.original import content_of, mark_of
from wce.io.inputs import Inputs

# This tells our notes from anyone else's.
AUTHOR = "wce"
_NEW_STATES = {"new", "needs-translation", "initial"}
# How Trados names the shapes of the tags that it keeps in the header.
_TRADOS_SHAPES = {"bpt": "opening", "ept": "closing", "ph": "whole", "st": "whole"}


@dataclass
class Xliff(Document):
    root: Element = None
    had_byte_order_mark: bool = False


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


def _texts(pieces: list[Text | Code], is_translatable: bool) -> frozenset[str]:
    texts = (it for it in pieces if isinstance(it, Text) and it.is_translatable == is_translatable)
    return frozenset(it.value().strip() for it in texts) - {""}


def inlines(
    pieces: list[list[Text | Code]], originals: Mapping[str, str] | None = None
) -> tuple[Inline, Inline]:
    """A segment's source and target as they are judged."""
    fixed = _texts(pieces[0], False) & _texts(pieces[1], False)
    source = Inline(pieces[0], None, originals, fixed)
    return source, Inline(pieces[1], source, originals, fixed)


def is_second_version(root: Element) -> bool:
    return ":document:2." in root.tag or str(root.get("version", "")).startswith("2")


def _child(parent: Element, local: str, like: Element | None = None) -> Element | None:
    return next(parent.iterchildren(own_tag(parent if like is None else like, local)), None)


def _cut(element: Element | None) -> dict[str, Element]:
    marks = () if element is None else element.iter(own_tag(element, "mrk"))
    return {it.get("mid", str(k)): it for k, it in enumerate(marks) if it.get("mtype") == "seg"}


def _parts_of_first_version(unit: Element) -> Iterator[UnitPart]:
    target, sources = _child(unit, "target"), _cut(_child(unit, "seg-source"))
    targets, whole, by_mid = _cut(target), list[Offer](), defaultdict[str, list[Offer]](list)
    for element in unit.iterchildren(own_tag(unit, "alt-trans")):
        its_sources = _cut(_child(element, "seg-source"))
        for text in element.iterchildren(own_tag(unit, "target")):
            offer = Offer(element, _child(element, "source"), text)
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
        yield UnitPart(unit, "", _child(unit, "source"), target, whole)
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
        source, target = _child(match, "source", unit), _child(match, "target", unit)
        if source is not None and target is not None:
            owner = owners.get(re.split("[#/=]", match.get("ref", ""))[-1])
            offers[words(source) if owner is None else owner].append(Offer(match, source, target))
    for number, segment in enumerate(segments, 1):
        source, target = _child(segment, "source"), _child(segment, "target")
        own = offers[segment] + offers[words(source)] if offers else []
        yield UnitPart(unit, segment.get("id", str(number)), source, target, own)


def _is_proposal(offer: Offer) -> bool:
    """Whether it is offered for this very source. A fuzzy match would only cast false doubt."""
    get = offer.element.get
    if get("reference") == "yes" or get("alttranstype", "proposal") not in ("proposal", "accepted"):
        return False
    # An engine's match-quality rates its output. An offer that has a source is told by that.
    is_engine = re.search(r"(?i)\bmt\b|machine", get("origin", ""))
    said = get("similarity") if offer.source is not None or is_engine else get("match-quality")
    share = re.match(r"\s*(\d+(\.\d+)?)", said or "")
    # Phrase counts up to 1, and the others up to 100.
    return not share or float(share[1]) >= 100 or share[1] == "1.0"


def _others(part: UnitPart, source: Inline, language: str | None) -> Iterator[Output]:
    is_translatable = part.is_translatable()
    for element, its_source, text in filter(_is_proposal, part.offers):
        its_language = text.get(XML_LANG) or element.get(XML_LANG)
        if language and its_language and not _core.is_same_language(its_language, language):
            continue
        theirs = (
            source if its_source is None else source.of_translation(its_source, is_translatable)
        )
        found = theirs.of_translation(text, is_translatable)
        if bare_text(theirs.text) == bare_text(source.text) and found.text.strip():
            engine = element.get("origin") or element.get("tool-id") or name(element)
            yield Output(engine, found.text, found.native)


def _originals(parent: Element) -> dict[str, str]:
    """The tags that a unit of XLIFF 2 keeps apart from its text, or a header of Trados's."""
    found = {it.get("id"): it.text or "" for it in parent.iterfind("{*}originalData/{*}data")}
    for tag in parent.iterfind("{*}header/{*}tag-defs/{*}tag"):
        shapes = (it for it in tag if name(it) in _TRADOS_SHAPES)
        found |= {f"{tag.get('id')} {_TRADOS_SHAPES[name(it)]}": it.text or "" for it in shapes}
    return found


def _declared(part: UnitPart, language: str | None) -> dict[str, object]:
    """Reads a segment's state, and which plural form it is."""
    unit, owner = part.unit, None if part.target is None else part.target.getparent()
    states = [it.get("state") for it in (part.target, owner) if it is not None]
    declared: dict[str, object] = {"is_new": not _NEW_STATES.isdisjoint(states)}
    # Apple names the form in the unit's id.
    form = re.search(r"/(zero|one|two|few|many|other):dict/|\.plural\.(\w+)$", unit.get("id", ""))
    if unit.getparent().get("restype") == "x-gettext-plurals":
        place = str(len(list(unit.itersiblings(unit.tag, preceding=True))))
        declared["spells_count"] = _core.is_for_one_count(language, place)
    elif form:
        declared["spells_count"] = _core.is_for_one_count(language, form[1] or form[2])
    return declared


def is_ours(note: Element) -> bool:
    return AUTHOR in (note.get("from"), note.get("category"))


def _notes(unit: Element) -> list[str]:
    tag = own_tag(unit, "note")
    notes = chain(unit.iterchildren(tag), unit.iterfind(f"{own_tag(unit, 'notes')}/{tag}"))
    return list(filter(None, ("".join(it.itertext()).strip() for it in notes if not is_ours(it))))


def _segments(file: Element, prefix: str | None, root: Element) -> Iterator[Segment]:
    is_second, in_header = is_second_version(root), _originals(file)
    for unit in file.iter(own_tag(root, "unit" if is_second else "trans-unit")):
        parts = list((_parts_of_second_version if is_second else _parts_of_first_version)(unit))
        id = (f"{prefix}/" if prefix else "") + unit.get("id", unit.get("resname", ""))
        originals = _originals(unit) if is_second else in_header
        for part in parts:
            pieces = part.pieces()
            is_protected = _texts(pieces[0], False) or not part.is_translatable()
            if is_protected and not _texts(pieces[0], True):
                continue
            source, target = inlines(pieces, originals)
            if not (source.text.strip() or target.text.strip()):
                continue
            language = file.get("target-language", root.get("trgLang"))
            language = language or (None if part.target is None else part.target.get(XML_LANG))
            yield Segment(
                f"{id}:{part.id}" if len(parts) > 1 else id,
                (unit if part.target is None else part.target).sourceline,
                None if part.source is None else source.text,
                None if part.target is None else target.text,
                list(_others(part, source, language)),
                prefix,
                source.native,
                target.native,
                file.get("source-language", root.get("srcLang")),
                language,
                part,
                _declared(part, language),
                notes=_notes(unit),
            )


def read(path: FilePath, _: Inputs) -> Xliff:
    content = content_of(path)
    root = parsed(content, name_of(path), "xliff")
    files, segments = list(root.iterchildren(own_tag(root, "file"))), list[Segment]()
    for number, file in enumerate(files, 1):
        prefix = file.get("id") or file.get("original") or str(number)
        segments += _segments(file, prefix if len(files) > 1 else None, root)
    return Xliff(name_of(path), segments, root=root, had_byte_order_mark=bool(mark_of(content)))
