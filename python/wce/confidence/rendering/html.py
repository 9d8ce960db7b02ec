"""Scored sentences as one page that needs no other file."""

import base64
import hashlib
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from string import Template

from wce.confidence.results import Summary

_SCRIPT = """
document.getElementById("order").onchange = ({ target: { value } }) => {
  const main = document.querySelector("main");
  const sorted = [...main.children].sort((a, b) => a.dataset[value] - b.dataset[value]);
  for (const article of sorted) main.append(article);
};
"""


def _article(rank: int, place: int, sentence: Summary) -> str:
    note = " <br>too few alternatives" if sentence.low_evidence else ""
    source = escape(sentence.source or "")
    return (
        f'<article data-rank="{rank}" data-place="{place}"><p class="facts">'
        f"<b>{sentence.expected_error:.0%} wrong</b> <br>"
        f"id <bdi>{escape(str(sentence.id))}</bdi>{note}</p>"
        f'<p class="text" dir="auto" lang="">{sentence.text}</p>'
        f'<p class="source" dir="auto" lang="">{source}</p></article>\n'
    )


def page(sentences: Iterable[Summary], name: str, threshold: float) -> bytes:
    """The summaries' text must be HTML already."""
    ranked = sorted(enumerate(sentences), key=lambda pair: -pair[1].expected_error)
    template = Template(files(__package__).joinpath("page.html").read_text("utf-8"))
    html = template.substitute(
        name=escape(name),
        count=f"{len(ranked):,} sentence{'s' * (len(ranked) != 1)}",
        threshold=f"{threshold:.0%}",
        sentences="".join(_article(rank, *pair) for rank, pair in enumerate(ranked)),
        script=_SCRIPT,
        script_hash=base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode(),
    )
    return html.encode(errors="replace")
