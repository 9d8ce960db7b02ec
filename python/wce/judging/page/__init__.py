"""A review, or scores, as one page to work in. It needs no other file, and no network."""

import base64
import json
import os
import zlib
from collections.abc import Iterator
from html import escape
from importlib import resources
from itertools import accumulate
from pathlib import Path
from string import Template
from typing import TypedDict

from wce.errors import warn
from wce.io.formats.document import Document, Limit
from wce.io.formats.tables.reader import Table
from wce.judging.rows import KnownRows, RowMark

_SCRIPTS = (
    "dom",
    "segments",
    "text",
    "edits",
    "decisions",
    "editor",
    "article",
    "overview",
    "queue",
)


def _read(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text("utf-8")


def _embedded(data: bytes) -> str:
    """Users' text must not end the element that holds it."""
    return data.decode().replace("<", "\\u003c")


class Facts(TypedDict, total=False):
    """What a file says of a segment. Only a long table's go by `system`."""

    id: int | str
    system: str
    # For the translator.
    notes: list[str]
    limits: tuple[Limit, ...]
    locked: bool
    row: RowMark
    # A segment with no translation comes after this many that have one.
    untranslated_after: int


class About(TypedDict):
    """What the page knows of a file besides its segments."""

    # The file's name is enough where there is only one. Its folders are then kept private.
    path: str
    language: str | None
    # In a table, the column of the translations.
    column: str | None
    # With the name, it tells this file's decisions from those of its namesakes.
    folder: str
    # Of the segments that have any.
    facts: list[Facts]


def _facts(document: Document) -> Iterator[Facts]:
    segments = document.targets()
    marks = KnownRows(document, segments).marks() if isinstance(document, Table) else {}
    before = accumulate((it.target is not None for it in document.segments), initial=0)
    places = dict(zip((it.id for it in document.segments), before, strict=False))
    for segment in segments:
        facts = Facts()
        if segment.notes:
            facts["notes"] = segment.notes
        if segment.limits:
            facts["limits"] = segment.limits
        if segment.is_locked:
            facts["locked"] = True
        if mark := marks.get((segment.id, segment.system)):
            facts["row"] = mark
        if segment.target is None:
            facts["untranslated_after"] = places[segment.id]
        if facts and segment.system:
            facts["system"] = segment.system
        if facts:
            yield facts | Facts(id=segment.id)


def about(path: str, document: Document | None) -> About:
    languages = {segment.target_language for segment in document.segments} if document else set()
    if isinstance(document, Table):
        hidden = sum(it.place.is_hidden for it in document.targets())
        if hidden:
            warn(f"the page shows the rows that the workbook hides too: {hidden:,}")
    return About(
        path=path,
        language=languages.pop() if len(languages) == 1 else None,
        column=document.target_column if isinstance(document, Table) else None,
        folder=f"{zlib.crc32(os.fsencode(Path(path).resolve().parent)):08x}",
        facts=list(_facts(document)) if document else [],
    )


def page(segment_lines: bytes, engines: bytes, files: list[About], reviews: bool) -> bytes:
    """Makes the page from the core's JSON: a line for each segment, and the engines' ranking."""
    import hashlib

    name = "several files"
    if len(files) == 1:
        name = files[0]["path"] = Path(files[0]["path"]).name
    segments = b"[%s]" % segment_lines.strip().replace(b"\n", b",")
    script = "\n".join(['"use strict";', *(_read(f"{it}.js") for it in _SCRIPTS)])
    html = Template(_read("page.html")).substitute(
        job="Review" if reviews else "Word confidence",
        name=escape(name),
        style=_read("page.css"),
        engines=_embedded(engines),
        files=_embedded(json.dumps(files).encode()),
        segments=_embedded(segments),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return html.encode(errors="replace")
