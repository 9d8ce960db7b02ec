"""A review as one page that people can work in. It needs no other file, and no network."""

import base64
import hashlib
import json
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from string import Template

from wce.triage.summary import Summary

_SCRIPTS = ("dom", "segments", "decisions", "text", "article", "overview", "queue")


def _read(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _embedded(data: bytes) -> str:
    """Users' text must not end the element that holds it."""
    return data.decode().replace("<", "\\u003c")


def page(parts: Iterable[bytes], name: str, summary: Summary) -> bytes:
    """`parts` are lines of JSON, one a segment. The summary is whole once they are read."""
    segments = b"[%s]" % b"".join(parts).strip().replace(b"\n", b",")
    engines = [[engine, *it.penalty(), it.issues] for engine, it in summary.engines.items()]
    script = "\n".join(['"use strict";', *(_read(f"{it}.js") for it in _SCRIPTS)])
    html = Template(_read("page.html")).substitute(
        name=escape(name),
        style=_read("page.css"),
        engines=_embedded(json.dumps(engines).encode()),
        segments=_embedded(segments),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return html.encode(errors="replace")
