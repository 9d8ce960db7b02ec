"""A review, or scores, as one page to work in. It needs no other file, and no network."""

import base64
import hashlib
import json
from html import escape
from importlib.resources import files
from string import Template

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
    return files(__package__).joinpath(name).read_text("utf-8")


def _embedded(data: bytes) -> str:
    """Users' text must not end the element that holds it."""
    return data.decode().replace("<", "\\u003c")


def page(segment_lines: bytes, engines: bytes, notes: object, name: str, reviews: bool) -> bytes:
    """Makes the page from the core's JSON: a line for each segment, and the engines' ranking.

    `notes` has the file, the id and the notes of each segment that has any for its translator.
    """
    segments = b"[%s]" % segment_lines.strip().replace(b"\n", b",")
    script = "\n".join(['"use strict";', *(_read(f"{it}.js") for it in _SCRIPTS)])
    html = Template(_read("page.html")).substitute(
        job="Review" if reviews else "Word confidence",
        name=escape(name),
        style=_read("page.css"),
        engines=_embedded(engines),
        notes=_embedded(json.dumps(notes).encode()),
        segments=_embedded(segments),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return html.encode(errors="replace")
