"""One table, as plain text, Markdown, LaTeX or HTML. Its first column holds users' text."""

import re
from collections.abc import Sequence
from html import escape
from typing import Literal, TypeAlias

from wce.base.options import choice

TableFormat: TypeAlias = Literal["text", "markdown", "latex", "html"]
Table: TypeAlias = Sequence[Sequence[str]]

_LATEX = {"\\": "backslash", "~": "asciitilde", "^": "asciicircum", "<": "less", ">": "greater"}
_LATEX |= {"|": "bar"}


def stars(p_value: float) -> str:
    """The paper's: one below 0.01, and two below 0.001."""
    return "*" * ((p_value < 0.01) + (p_value < 0.001))


def _text(rows: Table) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _markdown(rows: Table) -> list[str]:
    cells = [[re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", cell) for cell in row] for row in rows]
    return [f"| {' | '.join(row)} |" for row in [cells[0], ["---"] * len(rows[0]), *cells[1:]]]


def _latex_cell(cell: str) -> str:
    def spelled(found: re.Match[str]) -> str:
        mark = found[0]
        return f"\\text{_LATEX[mark]}{{}}" if mark in _LATEX else f"\\{mark}"

    # After a line's end, LaTeX would take a leading [ or * as part of that command.
    safe = re.sub(r"^(?=[\[*])", "{}", re.sub(r"[\\~^<>|&%$#_{}]", spelled, cell))
    return re.sub(r"(?<=\d)(\*+)$", r"$^{\1}$", safe)


def _latex(rows: Table) -> list[str]:
    head, *body = (" & ".join(map(_latex_cell, row)) + r" \\" for row in rows)
    begin = f"\\begin{{tabular}}{{{'l' * len(rows[0])}}}"
    return [begin, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}"]


def _html(rows: Table) -> list[str]:
    head = "".join(f'<th scope="col">{escape(cell)}</th>' for cell in rows[0])
    body = [
        f'<tr><th scope="row">{escape(name)}</th>'
        + "".join(f"<td>{escape(cell)}</td>" for cell in cells)
        + "</tr>"
        for name, *cells in rows[1:]
    ]
    return [f"<table><thead><tr>{head}</tr></thead><tbody>", *body, "</tbody></table>"]


def render(rows: Table, format: TableFormat) -> str:
    """The first row is the header."""
    choice("format", format, TableFormat)
    single_lines = [[" ".join(cell.split()) for cell in row] for row in rows]
    writer = {"text": _text, "markdown": _markdown, "latex": _latex, "html": _html}[format]
    return "\n".join(writer(single_lines)) + "\n"
