"""Reads a translation memory. Each unit's languages are as a table's columns."""

from collections.abc import Iterator
from typing import NamedTuple

from wce import _core
from wce.errors import InputError, warn_of_lines
from wce.io.files import FilePath, name_of
from wce.io.formats.document import Document, Segment
from wce.io.formats.inline import Inline, pieces_of
from wce.io.formats.markup import XML_LANG, Element, parsed
from wce.io.formats.original import content_of
from wce.io.inputs import Inputs


class Variant(NamedTuple):
    language: str
    text: Element


def _variants(unit: Element) -> list[Variant]:
    return [
        Variant(it.get(XML_LANG) or it.get("lang", ""), text)
        for it in unit.iterchildren("{*}tuv")
        for text in it.iterchildren("{*}seg")
    ]


def _is_within(tag: str, wider: str) -> bool:
    """`de-AT` is within `de`, and within itself."""
    return f"{tag}-".lower().replace("_", "-").startswith(f"{wider}-".lower().replace("_", "-"))


def _serving(variants: list[Variant], wanted: str) -> list[Variant]:
    """Those in the wanted language. Failing that, `de` serves for `de-DE`."""
    within = [it for it in variants if _is_within(it.language, wanted)]
    return within or [it for it in variants if _is_within(wanted, it.language)]


def _source_among(variants: list[Variant], wanted: str) -> Variant | None:
    """The nearest language, since a header may say `en-US` where a unit says `en` or `en-GB`."""
    found = sorted(_serving(variants, wanted), key=lambda it: len(it.language))
    found = found or [it for it in variants if _core.is_same_language(it.language, wanted)]
    return found[0] if found else None


def _segments(
    id: str, unit: Element, source: Variant, others: list[Variant], wanted: str | None
) -> Iterator[Segment]:
    read = Inline(list(pieces_of(source.text, True)))
    line, notes = unit.sourceline, [it.text for it in unit.iterchildren("{*}note") if it.text]
    targets = _serving(others, wanted) if wanted else others
    if not targets:
        yield Segment(id, line, read.text, None)
    for language, element in targets:
        target = read.of_translation(element)
        yield Segment(
            f"{id}:{language}" if len(targets) > 1 else id,
            line,
            read.text,
            target.text,
            native_source=read.native,
            native_target=target.native,
            source_language=source.language,
            target_language=language,
            notes=notes,
        )


def read(path: FilePath, inputs: Inputs) -> Document:
    root, file = parsed(content_of(path), name_of(path), "tmx"), name_of(path)
    usual = next((it.get("srclang") for it in root.iterchildren("{*}header")), None)
    segments, lacking = list[Segment](), list[InputError]()
    for number, unit in enumerate(root.iter("{*}tu"), 1):
        id, variants = unit.get("tuid", str(number)), _variants(unit)
        if not variants:
            continue
        language = (
            inputs.source_column or inputs.source_language or unit.get("srclang", usual) or "*all*"
        )
        if language == "*all*":
            # Any language may be the source, so the first unit's first is, all through.
            language = usual = variants[0].language if usual in (None, "", "*all*") else usual
        if source := _source_among(variants, language):
            others = [it for it in variants if it is not source]
            wanted = inputs.target_column or inputs.target_language
            segments += _segments(id, unit, source, others, wanted)
        else:
            has = ", ".join(it.language for it in variants)
            cause = f"unit {id} has no {language}, only {has}"
            lacking.append(InputError(cause, file, unit.sourceline))
    if lacking and not segments:
        cause = f"{lacking[0].cause}; give the source's with --source-column"
        raise InputError(cause, file, lacking[0].line)
    if lacking:
        message = f"{lacking[0].cause}, so it is left out"
        warn_of_lines(file, lacking[0].line or 1, len(lacking), message)
    return Document(file, segments)
