"""Reads a translation memory. Each unit's languages are as a table's columns."""

from collections.abc import Iterator

from wce.errors import InputError
from wce.io.documents.document import Document, Segment
from wce.io.documents.markup import XML_LANG, Element, Inline, is_language, parse
from wce.io.files import FilePath, name_of
from wce.io.inputs import Inputs


def _variants(unit: Element) -> list[tuple[str, Element]]:
    return [
        (it.get(XML_LANG) or it.get("lang", ""), text)
        for it in unit.iterchildren("{*}tuv")
        for text in it.iterchildren("{*}seg")
    ]


def _source_among(variants: list[tuple[str, Element]], wanted: str) -> Element | None:
    """The nearest language, since a header may say `en-US` where its units say `en`."""
    nearness = [is_language(tag, wanted) + is_language(wanted, tag) for tag, _ in variants]
    return variants[nearness.index(max(nearness))][1] if any(nearness) else None


def _segments(root: Element, inputs: Inputs, file: str) -> Iterator[Segment]:
    usual = next((it.get("srclang") for it in root.iterchildren("{*}header")), None)
    for k, unit in enumerate(root.iter("{*}tu"), 1):
        id, variants = unit.get("tuid", str(k)), _variants(unit)
        if not variants:
            continue
        language = inputs.source_column or unit.get("srclang", usual) or "*all*"
        if language == "*all*":
            # Any language may be the source, so the first unit's first is, all through.
            language = usual = variants[0][0]
        if (element := _source_among(variants, language)) is None:
            has = ", ".join(tag for tag, _ in variants)
            cause = (
                f"unit {id} has no {language}, only {has}; give the source's with --source-column"
            )
            raise InputError(cause, file, unit.sourceline)
        source = Inline(element)
        targets = [
            (tag, Inline(text, source).text)
            for tag, text in variants
            if text is not element and is_language(tag, inputs.target_column or tag)
        ]
        for tag, text in targets:
            yield Segment(
                f"{id}:{tag}" if len(targets) > 1 else id, unit.sourceline, source.text, text
            )
        if not targets:
            yield Segment(id, unit.sourceline, source.text, None)


def read(path: FilePath, inputs: Inputs) -> Document:
    root = parse(path, "tmx")[0]
    return Document(name_of(path), list(_segments(root, inputs, name_of(path))))
