"""What an experiment found, and the files that show it."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from wce.base.extras import require
from wce.base.options import choice
from wce.errors import OutputError
from wce.evaluation.options import FigureFormat
from wce.evaluation.statistics import MEASURES
from wce.evaluation.tables import TableFormat, render, stars
from wce.io.files import FilePath, writing


def prepare_folder(folder: FilePath, figure_format: FigureFormat) -> None:
    """Fails now if saving would fail after the long work."""
    choice("figure_format", figure_format, FigureFormat)
    require("matplotlib", "report")
    path = Path(folder).absolute()
    nearest = next(it for it in [path, *path.parents] if it.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise OutputError(f"{folder}: cannot write: {nearest} is not a folder that can be written")


def _cell(method: dict[str, Any], measure: str) -> str:
    if method[measure] is None:
        return "n/a"
    return f"{method[measure]:.3f}" + stars((method["p_values"] or {}).get(measure, 1))


@dataclass(frozen=True, repr=False)
class Results:
    """Everything that an experiment measured, as `results.json` has it.

    Attributes
    ----------
    version, settings, inputs, sizes
        What it takes to repeat the experiment.
    taggings
        `taggings[name]["methods"]` has, for each method, its measures with their `intervals`, its
        `p_values` `against` another method, what it has `chosen`, and the `curves` of the figures.

    Examples
    --------
    >>> dev = wce.Inputs("examples/sample.nbest", references="examples/sample.de")
    >>> results = wce.evaluation.experiment(dev, tagging="wer", trials=10)
    >>> list(results.sizes)
    ['train', 'test']
    """

    version: str
    settings: dict[str, Any]
    inputs: list[dict[str, str | None]]
    sizes: dict[str, dict[str, int]]
    taggings: dict[str, dict[str, Any]]

    def __repr__(self) -> str:
        return self.table()

    def to_dict(self) -> dict[str, Any]:
        """Gives the results as plain Python values.

        Returns
        -------
        dict
            The content of `results.json`.

        Examples
        --------
        >>> dev = wce.Inputs("examples/sample.nbest", references="examples/sample.de")
        >>> results = wce.evaluation.experiment(dev, tagging="wer", trials=10)
        >>> list(results.to_dict()["taggings"])
        ['wer']
        """
        return asdict(self)

    def table(self, format: TableFormat = "text") -> str:
        """Sets the methods side by side, as the confidence paper's table does.

        CER and MCC are each measured at the threshold that was best for it in training.

        Parameters
        ----------
        format
            `text`, `markdown`, `latex` or `html`.

        Returns
        -------
        str
            A table with a row for each method.

        Examples
        --------
        >>> dev = wce.Inputs("examples/sample.nbest", references="examples/sample.de")
        >>> results = wce.evaluation.experiment(dev, tagging="wer", trials=10)
        >>> "Best single feature" in results.table("markdown")
        True
        """
        studies = self.taggings.values()
        rows = [["Method", *(f"{it} {m}".upper() for it in self.taggings for m in MEASURES)]]
        for runs in zip(*(study["methods"] for study in studies), strict=True):
            rows.append([runs[0]["name"], *(_cell(run, m) for run in runs for m in MEASURES)])
        baselines = (("0.500", f"{study['baseline_cer']:.3f}", "0.000") for study in studies)
        rows.append(["Every word correct", *(cell for cells in baselines for cell in cells)])
        return render(rows, format)

    def save(self, folder: FilePath, figure_format: FigureFormat = "svg") -> None:
        """Writes `results.json`, `table.md`, `table.tex`, `report.html` and the figures.

        It needs the `report` extra.

        Parameters
        ----------
        folder
            The folder to write them to. It is made if it does not exist.
        figure_format
            `svg` or `png`.

        Examples
        --------
        >>> dev = wce.Inputs("examples/sample.nbest", references="examples/sample.de")
        >>> results = wce.evaluation.experiment(dev, tagging="wer", trials=10)
        >>> results.save("study")
        """
        prepare_folder(folder, figure_format)
        from wce.evaluation.figures import draw_all
        from wce.evaluation.report import report

        figures = draw_all(self.taggings, figure_format)
        texts = {
            "results.json": json.dumps(self.to_dict(), indent=1, allow_nan=False) + "\n",
            "table.md": self.table("markdown"),
            "table.tex": self.table("latex"),
            "report.html": report(self.to_dict(), self.table("html"), figures, figure_format),
        }
        files = {name: text.encode(errors="replace") for name, text in texts.items()}
        files |= {f"{figure.name}.{figure_format}": figure.image for figure in figures}
        Path(folder).mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            with writing(Path(folder, name)) as file:
                file.write(content)
