"""A review, or scores, as one page to work in. It needs no other file, and no network."""

import base64
import json
import os
import zlib
from html import escape
from importlib import resources
from pathlib import Path
from string import Template
from typing import TypedDict

from wce.io.formats.document import Document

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


class About(TypedDict):
    """What the page knows of a file besides its segments."""

    # The file's name is enough where there is only one. Its folders are then kept private.
    path: str
    language: str | None
    # With the name, it tells this file's decisions from those of its namesakes in other languages.
    scope: str
    # For the translator, each with its segment's id.
    notes: list[tuple[int | str, list[str]]]


def about(path: str, document: Document | None) -> About:
    segments = document.segments if document else []
    languages = {segment.target_language for segment in segments}
    language = languages.pop() if len(languages) == 1 else None
    scope = language or f"{zlib.crc32(os.fsencode(Path(path).resolve().parent)):08x}"
    notes = [(segment.id, segment.notes) for segment in segments if segment.notes]
    return About(path=path, language=language, scope=scope, notes=notes)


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
