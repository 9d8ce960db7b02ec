"""Scored sentences as one page that needs no other file."""

import base64
import hashlib
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from string import Template

_SCRIPT = """
document.getElementById("order").onchange = ({ target: { value } }) => {
  const main = document.querySelector("main");
  const sorted = [...main.children].sort((a, b) => a.dataset[value] - b.dataset[value]);
  for (const article of sorted) main.append(article);
};
"""


def page(articles: Iterable[tuple[float, str]], name: str, threshold: float) -> bytes:
    """Each sentence comes as its expected error and its HTML."""
    ranked = [
        f'<article data-rank="{rank}" data-place="{place}">{html}</article>\n'
        for rank, (place, (_, html)) in enumerate(
            sorted(enumerate(articles), key=lambda it: -it[1][0])
        )
    ]
    template = Template(files(__package__).joinpath("page.html").read_text("utf-8"))
    html = template.substitute(
        name=escape(name),
        count=f"{len(ranked):,} sentence{'s' * (len(ranked) != 1)}",
        threshold=f"{threshold:.0%}",
        sentences="".join(ranked),
        script=_SCRIPT,
        script_hash=base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode(),
    )
    return html.encode(errors="replace")
