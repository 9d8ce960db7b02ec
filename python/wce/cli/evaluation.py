"""The commands that measure confidences."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import wce
from wce.base.options import FigureFormat, Tagging
from wce.cli import options as shared
from wce.cli.app import command
from wce.cli.console import say, shown, write_facts, write_text
from wce.cli.options import file_option
from wce.errors import OptionError


@command(
    shared.Labels, shared.Splitting, example="wce evaluate test.scores.jsonl --references test.de"
)
def evaluate(
    scores: Annotated[
        str,
        Argument(metavar="SCORES", help="The JSON Lines of score or review, or a number a word."),
    ],
    other: Annotated[
        str | None, Argument(metavar="OTHER", help="Other scores of the same words, to compare.")
    ] = None,
    tagging: shared.TaggingName = "wer",
    threshold_for: shared.ThresholdFor = None,
    ratings: Annotated[
        str | None,
        file_option("Pools with people's ratings, or an MQM table, to measure a review."),
    ] = None,
    max_major_rate: Annotated[
        float | None, Option(help="Find the highest risk that keeps unread major errors this rare.")
    ] = None,
    plot_output: Annotated[
        str | None,
        file_option("Plot precision, recall and calibration, as .svg or .png.", "--plot"),
    ] = None,
    trials: shared.Trials = 10_000,
    seed: shared.Seed = 0,
    as_json: shared.Json = False,
    output: shared.Output = None,
    **options: Any,
) -> None:
    """Measure confidences against references, tags or ratings, or compare two sets of them.

    The verdicts are the file's own. --threshold-for takes the best threshold on these very labels
    instead, which gives an upper bound.
    """
    options |= {"tagging": tagging, "threshold_for": threshold_for}
    if ratings is None and (max_major_rate is not None or plot_output):
        raise OptionError("--max-major-rate and --plot need --ratings")
    if ratings is not None:
        if other is not None:
            raise OptionError("--ratings measures one review at a time")
        from wce.cli.ratings import plotter, tables

        plot = plotter(plot_output)
        options |= {"ratings": ratings, "max_major_rate": max_major_rate, "seed": seed}
        measures: Any = wce.evaluate(scores, **options)
        plot(measures)
        if as_json:
            return write_facts(asdict(measures), True, output)
        return write_text(tables(measures, max_major_rate), output)
    if other is None:
        return write_facts(asdict(wce.evaluate(scores, **options)), as_json, output)
    found = asdict(wce.evaluation.compare(scores, other, trials=trials, seed=seed, **options))
    if as_json:
        return write_facts(found, True, output)
    from wce.evaluation.tables import render

    rows = [["", scores, other, "p"]]
    for name in found["first"]:
        p_value = f"{found['p_values'][name]:.2g}" if name in found["p_values"] else ""
        values = [found["first"][name], found["second"][name], p_value]
        rows.append([name.replace("_", " "), *map(shown, values)])
    return write_text(render(rows, "text"), output)


class ExperimentOptions:
    tagging: Annotated[
        Tagging | None, Option(help="How references tag words. Unless given: wer, per and perr.")
    ]
    threshold_for: shared.ThresholdFor
    features: shared.FeatureSetName = "paper"
    test_share: Annotated[
        float | None, Option(help="Test on this last share of the sentences; 0.2 unless given.")
    ]
    test_lists: Annotated[str | None, file_option("Test on these lists instead.")]
    test_source: Annotated[str | None, file_option("The test lists' source.")]
    test_translations: Annotated[str | None, file_option("The test sentences to judge.")]
    test_references: Annotated[
        list[Any] | None, file_option("The test lists' references.", parser=Path)
    ]
    test_tags: Annotated[str | None, file_option("The test lists' tags.")]
    test_word_features: shared.WordFeatures
    figure_format: Annotated[FigureFormat, Option(help="Of the separate figures.")] = "svg"
    trials: shared.Trials = 10_000


@command(
    *(
        shared.Labels,
        ExperimentOptions,
        shared.ColumnChoice,
        shared.Learning,
        shared.Beside,
        *shared.INPUT,
    ),
    picks_format=True,
    example="wce experiment dev.nbest.gz --references dev.de -o study",
)
def experiment(
    lists: shared.MaybeLists = None,
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="DIR", help="Write the report and figures here."),
    ] = None,
    scores: Annotated[
        list[str] | None, file_option("Another tool's scores, named after the file. Repeatable.")
    ] = None,
    **options: Any,
) -> None:
    """Compare the best single feature, naive Bayes and PLS-DA, as the confidence paper does."""
    named = {Path(path).name: path for path in scores or []}
    if len(named) < len(scores or []):
        raise OptionError("each file of --scores needs a name of its own")
    results = wce.evaluation.experiment(lists, scores=named, output=output, **options)
    write_text(results.table(), None)
    say("* p < 0.01, ** p < 0.001: PLS-DA against naive Bayes, and later methods against PLS-DA.")
    if output:
        say(f"The report is {Path(output, 'report.html')}")
