"""A review's measures, for a person to read."""

from collections.abc import Callable

from wce.base.extras import require
from wce.errors import OptionError
from wce.evaluation.reviews import ReviewMeasures
from wce.evaluation.systems import Standing
from wce.evaluation.tables import render
from wce.io.files import content_suffix, write_blocks

_MEANINGS = {
    "people_mark": "Share of the text that people marked",
    "marked": "Share that the review marked",
    "ap": "Average precision (AP)",
    "mcc": "MCC of the marks",
    "rater_mcc": "MCC of one rater with another",
    "precision": "Precision of the marks",
    "recall": "Recall of the marks",
    "f1": "WMT's character F1",
    "kendall": "Kendall's tau with people's penalties",
    "pearson": "Pearson's r with people's penalties",
    "score_kendall": "Kendall's tau with people's scores",
    "score_pearson": "Pearson's r with people's scores",
    "risk_aroc": "Risk AROC, for a major error",
    "length_aroc": "Risk AROC of length alone",
    "caught": "Penalty caught in a fifth of the text",
    "length_caught": "Caught with the shortest first",
    "engine_agreement": "Pairs of engines in the raters' order",
}
# For each unit of a cut-off, the heading of its column and how it is said.
_CUTOFFS = {
    "risk": ("Risk up to", "a risk of {:.6f}"),
    "expected_error": ("Expected error up to", "an expected error of {:.6f}"),
    "score": ("Score at least", "a score of {:.6g} or more, on that system's own scale"),
    "penalty": (
        "Penalty of spans up to",
        "a penalty of {:g} for that system's spans, with 5 for a major one and 1 for a minor",
    ),
}


def plotter(output: str | None) -> Callable[[ReviewMeasures | list[Standing]], None]:
    """What stands in the way of a plot is said before anything is measured."""
    if output is None:
        return lambda _: None
    if (format := content_suffix(output)[1:]) not in ("svg", "png"):
        raise OptionError("the name of --plot must end in .svg or .png")
    require("matplotlib", "report")
    from wce.evaluation.figures import draw_review, draw_standings

    def plot(found: ReviewMeasures | list[Standing]) -> None:
        image = (
            draw_standings(found, format) if isinstance(found, list) else draw_review(found, format)
        )
        write_blocks([image], output)

    return plot


def standings_table(standings: list[Standing]) -> str:
    def cell(standing: Standing, name: str) -> str:
        p_value = f" (p {standing.p_values[name]:.2g})" if name in standing.p_values else ""
        return f"{standing.measures[name]:.3f}{p_value}" if name in standing.measures else ""

    names = [name for name in _MEANINGS if any(name in it.measures for it in standings)]
    rows = [[_MEANINGS[name], *(cell(it, name) for it in standings)] for name in names]
    table = render([["", *(it.system for it in standings)], *rows], "text")
    return f"{table}Each p is of the gap to {standings[0].system}, by resampling documents.\n"


def tables(found: ReviewMeasures, max_major_rate: float | None) -> str:
    measures = [
        [meaning, f"{value:.3f}", " to ".join(f"{it:.3f}" for it in found.intervals.get(name, ()))]
        for name, meaning in _MEANINGS.items()
        if (value := getattr(found, name)) is not None
    ]
    cutoffs = [
        [f"{risk:.6f}", *(f"{it:.1%}" for it in shares)]
        for risk, *shares in map(dict.values, found.cutoffs)
    ]
    unit = next(iter(found.cutoffs[0]))
    heading, wording = _CUTOFFS[unit]
    title = f"{found.segments:,} rated segments in {found.documents:,} documents"
    parts = [
        render([[title, "", "95% interval"], *measures], "text"),
        render([[heading, "Let through", "Major errors", "95% upper bound"], *cutoffs], "text"),
    ]
    if found.cutoff:
        parts.append(
            f"The cut-off is {wording.format(found.cutoff[unit])}. "
            f"It lets {found.cutoff['let_through']:.0%} of the segments through, "
            f"of which at most {found.cutoff['upper_bound']:.1%} hold a major error.\n"
        )
    elif max_major_rate is not None:
        least = min(it["upper_bound"] for it in found.cutoffs)
        parts.append(
            f"This sample allows no cut-off for {max_major_rate:.1%}: "
            f"the lowest bound is {least:.1%}.\n"
        )
    return "\n".join(parts)
