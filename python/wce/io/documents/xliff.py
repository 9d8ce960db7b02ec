"""Reads XLIFF 1.2 and 2.x, and the dialects of Trados and memoQ."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from wce.io.documents.document import Document, Segment, same_words
from wce.io.documents.markup import XML_LANG, Element, Inline, is_language, name, parse
from wce.io.files import FilePath, name_of
from wce.io.inputs import Inputs


@dataclass
class Xliff(Document):
    root: Element = None
    had_byte_order_mark: bool = False


class UnitPart(NamedTuple):
    """A segment of a unit. An offer is another engine's: its element, source and target."""

    id: str
    source: Element
    target: Element | None
    offers: list[tuple[Element, Element | None, Element]]


def is_second_version(root: Element) -> bool:
    return ":document:2." in root.tag or str(root.get("version", "")).startswith("2")


def own_tag(like: Element, local: str) -> str:
    """In the namespace of `like`, since vendors have elements of the same names."""
    return str(like.tag[: like.tag.find("}") + 1] + local)


def _child(parent: Element, local: str, like: Element | None = None) -> Element | None:
    return next(parent.iterchildren(own_tag(parent if like is None else like, local)), None)


def _cut(element: Element | None) -> dict[str, Element]:
    marks = () if element is None else element.iter(own_tag(element, "mrk"))
    return {it.get("mid", str(k)): it for k, it in enumerate(marks) if it.get("mtype") == "seg"}


def _parts_of_first_version(unit: Element) -> Iterator[UnitPart]:
    target, sources = _child(unit, "target"), _cut(_child(unit, "seg-source"))
    targets = _cut(target)
    offers = [
        (it, _child(it, "source"), text)
        for it in unit.iterchildren(own_tag(unit, "alt-trans"))
        if it.get("alttranstype") not in ("rejected", "reference")
        for text in it.iterchildren(own_tag(unit, "target"))
    ]
    # A target that is not cut as its source is can only be judged whole.
    if not sources or (target is not None and (not targets or targets.keys() - sources.keys())):
        whole = [it for it in offers if it[0].get("mid") is None or len(sources) < 2]
        yield UnitPart("", _child(unit, "source"), target, whole)
        return
    for mid, source in sources.items():
        own = [it for it in offers if it[0].get("mid") == mid]
        for offer, its_source, text in (it for it in offers if it[0].get("mid") is None):
            if mid in (marks := _cut(text)):
                own.append((offer, _cut(_child(offer, "seg-source")).get(mid), marks[mid]))
            elif len(sources) == 1:
                own.append((offer, its_source, text))
        yield UnitPart(mid, source, targets.get(mid), own)


def _parts_of_second_version(unit: Element) -> Iterator[UnitPart]:
    """A match always has a source, which says whose it is."""
    matches = chain.from_iterable(it for it in unit if name(it) == "matches")
    offers = [
        (it, _child(it, "source", unit), text)
        for it in matches
        if it.get("reference") != "yes" and (text := _child(it, "target", unit)) is not None
    ]
    for k, it in enumerate(unit.iterchildren(own_tag(unit, "segment")), 1):
        yield UnitPart(it.get("id", str(k)), _child(it, "source"), _child(it, "target"), offers)


def _is_translatable(unit: Element) -> bool:
    said = (it.get("translate") for it in chain([unit], unit.iterancestors()))
    return next(filter(None, said), "yes") != "no"


def _others(part: UnitPart, source: Inline, language: str) -> Iterator[tuple[str, str]]:
    """A fuzzy match translates another sentence, so it would only cast false doubt."""
    for offer, its_source, text in part.offers:
        theirs = source if its_source is None else Inline(its_source, source)
        its_language = text.get(XML_LANG) or language
        is_same = not language or is_language(its_language, language[:3].strip("-_"))
        if is_same and same_words(theirs.text, source.text):
            engine = offer.get("origin") or offer.get("tool-id") or name(offer)
            if (found := Inline(text, theirs).text).strip():
                yield engine, found


def _segments(file: Element, prefix: str | None, root: Element) -> Iterator[Segment]:
    is_second, language = is_second_version(root), file.get("target-language", root.get("trgLang"))
    for unit in filter(
        _is_translatable, file.iter(own_tag(root, "unit" if is_second else "trans-unit"))
    ):
        parts = list((_parts_of_second_version if is_second else _parts_of_first_version)(unit))
        for part in parts:
            source = None if part.source is None else Inline(part.source)
            target = None if part.target is None else Inline(part.target, source).text
            if not ((source and source.text.strip()) or (target and target.strip())):
                continue
            id = (f"{prefix}/" if prefix else "") + unit.get("id", unit.get("resname", ""))
            yield Segment(
                f"{id}:{part.id}" if len(parts) > 1 else id,
                unit.sourceline,
                source.text if source else None,
                target,
                list(_others(part, source, language or "")) if source else [],
                prefix,
                place=(unit, part),
            )


def read(path: FilePath, _: Inputs) -> Xliff:
    root, start = parse(path, "xliff")
    files = list(root.iterchildren(own_tag(root, "file")))
    segments = [
        segment
        for k, it in enumerate(files, 1)
        for segment in _segments(
            it, (it.get("id") or it.get("original") or str(k)) if len(files) > 1 else None, root
        )
    ]
    marks = codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE
    return Xliff(name_of(path), segments, root=root, had_byte_order_mark=start.startswith(marks))
