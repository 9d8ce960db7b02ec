"""An experiment's report, as one page that needs no other file."""

import base64
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from wce.evaluation.figures import Drawn
from wce.evaluation.statistics import MEASURES
from wce.evaluation.tables import render


def _figure(figure: Drawn, format: str) -> str:
    kind = "svg+xml" if format == "svg" else format
    source = f"data:image/{kind};base64,{base64.b64encode(figure.image).decode()}"
    caption = escape(figure.caption)
    return (
        f'<figure><figcaption>{caption}</figcaption><img alt="{caption}" src="{source}"></figure>'
    )


def _in_full(method: dict[str, Any], measure: str) -> str:
    if method[measure] is None or method["intervals"][measure] is None:
        return "n/a"
    low, high = method["intervals"][measure]
    p_value = f", p = {method['p_values'][measure]:.2g}" if method["p_values"] else ""
    return f"{method[measure]:.3f} ({low:.3f} to {high:.3f}){p_value}"


def _details(name: str, study: dict[str, Any]) -> str:
    rows = [["Method", *map(str.upper, MEASURES), "Tested against", "Chosen"]]
    for method in study["methods"]:
        chosen = [f"{k} {v}" for k, v in method["chosen"].items() if v and not isinstance(v, dict)]
        cells = [_in_full(method, measure) for measure in MEASURES]
        rows.append([method["name"], *cells, method["against"] or "", ", ".join(chosen)])
    return f'<h3>{name.upper()}</h3><div class="wide small">{render(rows, "html")}</div>'


def report(results: dict[str, Any], table: str, figures: list[Drawn], format: str) -> str:
    inputs = [
        [it["role"], it["path"] or "not a file", it["sha256"] or ""] for it in results["inputs"]
    ]
    sizes = {
        part: f"{size['sentences']:,} sentences ({size['words']:,} words)"
        for part, size in results["sizes"].items()
    }
    return Template(files("wce.evaluation").joinpath("report.html").read_text("utf-8")).substitute(
        sizes,
        version=escape(results["version"]),
        table=table,
        trials=f"{results['settings']['trials']:,}",
        figures="\n".join(_figure(figure, format) for figure in figures),
        details="\n".join(_details(*pair) for pair in results["taggings"].items()),
        settings=escape(", ".join(f"{k} = {v}" for k, v in results["settings"].items())),
        inputs=render([["Input", "File", "SHA-256"], *inputs], "html"),
    )
