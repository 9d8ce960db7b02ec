"""Draws the chart of the README from the first table of docs/speed.md."""

import re
from pathlib import Path

CHART = Path(__file__).parent.parent / "docs/speed.svg"


def summary_rows() -> list[tuple[str, str, str]]:
    """Each is a job, its peer, and how many times as fast we are."""
    summary = CHART.with_suffix(".md").read_text("utf-8").split("\n## ")[1]
    return re.findall(r"^\| (.+) \| (.+) \| ([\d.]+) \|$", summary, re.MULTILINE)


def main() -> None:
    import matplotlib
    from matplotlib.figure import Figure

    # Text stays text, and the same table always gives the same file.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "wce"})
    jobs, peers, ratios = zip(*summary_rows(), strict=True)
    figure = Figure(figsize=(8.5, 4), layout="constrained")
    axes = figure.subplots()
    labels = [f"{job}\n({peer})" for job, peer in zip(jobs, peers, strict=True)]
    bars = axes.barh(labels, [float(it) for it in ratios], height=0.6, color="#3f51b5")
    axes.bar_label(bars, [f"{it}×" for it in ratios], padding=3)
    axes.axvline(1, color="#999999", linestyle="--", linewidth=1)
    axes.set_xlabel("Times as fast as the tool in brackets, which is at 1")
    axes.margins(x=0.08)
    axes.invert_yaxis()
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(CHART, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
