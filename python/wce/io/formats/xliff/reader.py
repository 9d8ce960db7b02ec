"""Reads XLIFF 1.2 and 2.x, and the dialects of Trados and memoQ."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from wce import _core
from wce.io.files import FilePath, name_of
from wce.io.formats.document import Edit, Editable, Output, Refuse, Segment, bare_text
from wce.io.formats.inline import Inline
from wce.io.formats.markup import XML_LANG, Element, name, own_tag, parsed
from wce.io.formats.original import content_of, decoded, mark_of
from wce.io.formats.xliff import editor, states
from wce.io.formats.xliff.units import (
    Offer,
    UnitPart,
    inlines,
    is_second_version,
    parts_of,
    texts_of,
)
from wce.io.inputs import Inputs

# This tells our notes from anyone else's.
AUTHOR = "wce"
# How Trados names the shapes of the tags that it keeps in the header.
_TRADOS_SHAPES = {"bpt": "opening", "ept": "closing", "ph": "whole", "st": "whole"}


@dataclass
class Xliff(Editable):
    root: Element = None
    had_byte_order_mark: bool = False

    def edited(self, content: bytes, edits: list[Edit], refuse: Refuse) -> bytes:
        original = decoded(content, self.name, self.root.getroottree().docinfo.encoding)
        return editor.edited(original, self.root, edits, refuse)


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


def _metadata(part: UnitPart, language: str | None) -> dict[str, object]:
    """Reads a segment's state, and which plural form it is."""
    unit = part.unit
    metadata: dict[str, object] = {"is_new": states.is_new(part)}
    # Apple names the form in the unit's id.
    form = re.search(r"/(zero|one|two|few|many|other):dict/|\.plural\.(\w+)$", unit.get("id", ""))
    if unit.getparent().get("restype") == "x-gettext-plurals":
        place = str(len(list(unit.itersiblings(unit.tag, preceding=True))))
        metadata["spells_count"] = _core.is_for_one_count(language, place)
    elif form:
        metadata["spells_count"] = _core.is_for_one_count(language, form[1] or form[2])
    return metadata


def is_ours(note: Element) -> bool:
    return AUTHOR in (note.get("from"), note.get("category"))


def _notes(unit: Element) -> list[str]:
    tag = own_tag(unit, "note")
    notes = chain(unit.iterchildren(tag), unit.iterfind(f"{own_tag(unit, 'notes')}/{tag}"))
    return list(filter(None, ("".join(it.itertext()).strip() for it in notes if not is_ours(it))))


def _segments(file: Element, prefix: str | None, root: Element) -> Iterator[Segment]:
    is_second, in_header = is_second_version(root), _originals(file)
    for unit in file.iter(own_tag(root, "unit" if is_second else "trans-unit")):
        parts = parts_of(unit)
        id = (f"{prefix}/" if prefix else "") + unit.get("id", unit.get("resname", ""))
        originals = _originals(unit) if is_second else in_header
        limits, is_locked = states.limits(unit), states.is_locked(unit)
        locked_parts = states.locked_parts(unit)
        for part in parts:
            pieces = part.pieces()
            is_protected = texts_of(pieces[0], False) or not part.is_translatable()
            if is_protected and not texts_of(pieces[0], True):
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
                _metadata(part, language),
                notes=_notes(unit),
                limits=limits,
                unit=unit,
                is_locked=is_locked or part.id in locked_parts,
                awaits_review=states.awaits_review(part),
            )


def read(path: FilePath, _: Inputs) -> Xliff:
    content = content_of(path)
    root = parsed(content, name_of(path), "xliff")
    files, segments = list(root.iterchildren(own_tag(root, "file"))), list[Segment]()
    for number, file in enumerate(files, 1):
        prefix = file.get("id") or file.get("original") or str(number)
        segments += _segments(file, prefix if len(files) > 1 else None, root)
    return Xliff(name_of(path), segments, root=root, had_byte_order_mark=bool(mark_of(content)))
