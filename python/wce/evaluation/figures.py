"""The figures of an experiment or a review, drawn from the results alone."""

import io
from collections.abc import Callable, Iterator
from itertools import cycle
from typing import Any, NamedTuple, TypeAlias

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wce.evaluation.reviews import ReviewMeasures
from wce.evaluation.systems import Standing

Studies: TypeAlias = dict[str, dict[str, Any]]

# Okabe and Ito's colours. Dashes and markers tell the lines apart without them.
_COLOURS = ("#000000", "#E69F00", "#56B4E9", "#D55E00", "#0072B2", "#009E73", "#CC79A7")
_DASHES = (":", "--", "-.", (0, (5, 1, 1, 1, 1, 1)), "-", (0, (8, 2)))
_STYLE = {
    "text.parse_math": False,
    "svg.hashsalt": "wce",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.alpha": 0.25,
    "legend.frameon": False,
}


class Drawn(NamedTuple):
    name: str
    caption: str
    image: bytes


def _curves(study: dict[str, Any], curve: str) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Each method that has the curve, in the style that it has in every figure."""
    for method, colour, dashes in zip(study["methods"], cycle(_COLOURS), cycle(_DASHES)):
        if curve in method["curves"]:
            style = {"label": method["name"], "color": colour, "linestyle": dashes}
            yield np.array(method["curves"][curve]), style


def _panels(studies: Studies, x: str, y: str, draw: Callable[[Axes, Any], None]) -> Figure:
    figure = Figure(figsize=(max(6, 3.7 * len(studies)), 4.6), layout="constrained")
    panels = figure.subplots(1, len(studies), squeeze=False)[0]
    for axes, (name, study) in zip(panels, studies.items(), strict=True):
        draw(axes, study)
        axes.set(title=name.upper(), xlabel=x)
    panels[0].set_ylabel(y)
    lines = [line for line in panels[0].lines if not str(line.get_label()).startswith("_child")]
    labels = [str(line.get_label()) for line in lines]
    figure.legend(lines, labels, loc="outside lower center", ncols=min(3, len(studies) + 1))
    return figure


def _shares(curve: str) -> Callable[[Axes, Any], None]:
    def draw(axes: Axes, study: Any) -> None:
        axes.plot([0, 1], [0, 1], color="0.8", linewidth=1)
        for values, style in _curves(study, curve):
            if curve == "reliability":
                axes.plot(values[:, 0], values[:, 1], marker=".", **style)
            else:
                axes.plot(np.linspace(0, 1, len(values)), values, **style)

    return draw


def _errors(axes: Axes, study: Any) -> None:
    for errors, style in _curves(study, "error"):
        axes.plot(range(1, len(errors)), errors[1:], **style)
        axes.plot(1 + errors[1:].argmin(), errors[1:].min(), "o", color=style["color"])


def _by_feature(studies: Studies, y: str, level: float, of: Callable[[Any], Any]) -> Figure:
    figure = Figure(figsize=(11, 4.6), layout="constrained")
    axes = figure.subplots()
    names = list(next(iter(studies.values()))["feature_arocs"])
    for (name, study), colour, marker in zip(studies.items(), _COLOURS[3:], "os^", strict=False):
        axes.plot(of(study), marker, color=colour, label=name.upper(), markersize=5)
    axes.axhline(level, color="0.6", linewidth=1)
    axes.set_xticks(range(len(names)), names, rotation=90)
    axes.set(ylabel=y, xlim=(-1, len(names)))
    figure.legend(loc="outside upper center", ncols=3)
    return figure


def _importance(study: dict[str, Any]) -> Any:
    width = len(study["feature_arocs"])
    return next(values for values, _ in _curves(study, "importance") if len(values) == width)


def _figures(studies: Studies) -> Iterator[tuple[str, str, Figure]]:
    yield (
        "features",
        "Each feature as a confidence by itself: its mean AROC over the training folds.",
        _by_feature(studies, "AROC", 0.5, lambda study: list(study["feature_arocs"].values())),
    )
    yield (
        "roc",
        "ROC curves on the test part. Nearer the top left is better.",
        _panels(studies, "Wrong words accepted", "Correct words accepted", _shares("roc")),
    )
    yield (
        "components",
        "PLS-DA's held-out squared error for each number of components. A dot marks the choice.",
        _panels(studies, "Components", "Mean squared error", _errors),
    )
    yield (
        "importance",
        "Each feature's importance in the PLS model (VIP). Above 1 is more than average.",
        _by_feature(studies, "VIP", 1, _importance),
    )
    yield (
        "reliability",
        "Reliability on the test part, in tenths of the words. The diagonal is ideal.",
        _panels(studies, "Mean confidence", "Share correct", _shares("reliability")),
    )
    yield (
        "review",
        "The share of wrong words found by reviewing the test words, the most doubtful first.",
        _panels(studies, "Share of words reviewed", "Share of wrong words found", _shares("found")),
    )


def _image(figure: Figure, format: str) -> bytes:
    image = io.BytesIO()
    # Without a date, the same results give the same bytes.
    figure.savefig(image, format=format, dpi=150, metadata={"Date": None})
    return image.getvalue()


def draw_all(studies: Studies, format: str) -> list[Drawn]:
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        return [Drawn(name, caption, _image(it, format)) for name, caption, it in _figures(studies)]


def draw_review(found: ReviewMeasures, format: str) -> bytes:
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(12, 4.2), layout="constrained")
        marks, words, segments = figure.subplots(1, 3)
        marks.plot(*found.curves["precision"], color=_COLOURS[4], label="The most doubtful first")
        marks.plot(
            found.recall or 0, found.precision or 0, "o", color=_COLOURS[3], label="As marked"
        )
        marks.axhline(found.people_mark, color="0.6", linestyle=":", label="Chance")
        marks.set(title="Marks", xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=0)
        marks.legend()
        for axes, name, x, y in (
            (words, "words", "Mean doubt", "Share that people marked"),
            (segments, "segments", "Mean risk", "Share with a major error"),
        ):
            axes.axline((0, 0), slope=1, color="0.8", linewidth=1)
            axes.plot(*found.curves[name], marker=".", color=_COLOURS[4])
            axes.set(title=f"Calibration of {name}, by tenths", xlabel=x, ylabel=y)
        return _image(figure, format)


def draw_standings(standings: list[Standing], format: str) -> bytes:
    """Draws a panel for each measure, with each system's value and its interval."""
    names = dict.fromkeys(name for it in standings for name in it.measures if name != "marked")
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(2 + 2 * len(names), 1 + len(standings) / 2), layout="constrained")
        panels = figure.subplots(1, len(names), sharey=True, squeeze=False)[0]
        for axes, name in zip(panels, names, strict=True):
            for row, it in enumerate(standings):
                if name in it.intervals:
                    axes.plot(it.intervals[name], [-row, -row], color="0.6")
                if name in it.measures:
                    axes.plot(it.measures[name], -row, "o", color=_COLOURS[4])
            axes.set(title=name.replace("_", " "))
        labels = [it.system for it in standings]
        panels[0].set_yticks(range(0, -len(labels), -1), labels, parse_math=False)
        return _image(figure, format)
