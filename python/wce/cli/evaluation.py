"""The commands that measure confidences."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import wce
from wce.base.options import Trials
from wce.cli.app import command
from wce.cli.console import say, shown, write_facts, write_text
from wce.cli.options import Json, MaybeLists, Output, argument, file_option
from wce.errors import OptionError
from wce.evaluation.options import EvaluateOptions, ExperimentOptions


@command(
    EvaluateOptions,
    Trials,
    examples=[
        "wce evaluate scores.jsonl --references test.de",
        "wce evaluate ours.jsonl theirs.jsonl --ratings rated.jsonl",
    ],
    main_options="references tags ratings tagging as_json",
)
def evaluate(
    scores: Annotated[
        str,
        argument("SCORES", "The output of score or review, or lines with a number for each word."),
    ],
    rivals: Annotated[
        list[str] | None, argument("OTHER...", "More such files, to compare with the first.")
    ] = None,
    plot_output: Annotated[
        str | None,
        file_option("Draw the measures of a review to this .svg or .png file.", "--plot"),
    ] = None,
    as_json: Json = False,
    output: Output = None,
    **options: Any,
) -> None:
    """Measure how well scores find the wrong words.

    It compares the output of score, review or another tool with references, tags or people's
    ratings. Given several outputs, it tests whether they differ.
    """
    trials = options.pop("trials")
    if "ratings" not in options and ("max_major_rate" in options or plot_output):
        raise OptionError("--max-major-rate and --plot need --ratings")
    if "ratings" in options:
        from wce.cli.ratings import plotter, standings_table, tables
        from wce.evaluation.systems import compare_systems

        plot = plotter(plot_output)
        if rivals:
            if "max_major_rate" in options:
                raise OptionError("--max-major-rate is for one system at a time")
            plot(standings := compare_systems([scores, *rivals], options))
            if as_json:
                return write_facts({"systems": [it._asdict() for it in standings]}, True, output)
            return write_text(standings_table(standings), output)
        measures = wce.evaluate(scores, **options)
        plot(measures)
        if as_json:
            return write_facts(asdict(measures), True, output)
        return write_text(tables(measures, options.get("max_major_rate")), output)
    if not rivals:
        return write_facts(asdict(wce.evaluate(scores, **options)), as_json, output)
    other, *more = rivals
    if more:
        raise OptionError("without --ratings, only two sets of scores can be compared")
    found = asdict(wce.evaluation.compare(scores, other, trials=trials, **options))
    if as_json:
        return write_facts(found, True, output)
    from wce.evaluation.tables import render

    rows = [["", scores, other, "p"]]
    for name in found["first"]:
        p_value = f"{found['p_values'][name]:.2g}" if name in found["p_values"] else ""
        values = [found["first"][name], found["second"][name], p_value]
        rows.append([name.replace("_", " "), *map(shown, values)])
    return write_text(render(rows, "text"), output)


@command(
    ExperimentOptions,
    picks_format=True,
    examples=["wce experiment dev.nbest.gz --references dev.de -o study"],
    main_options="references output source lexicon tagging scores test_share",
)
def experiment(
    lists: MaybeLists = None,
    output: Annotated[
        str | None, file_option("The folder for the report.", "--output", "-o")
    ] = None,
    scores: Annotated[
        list[str] | None,
        file_option("Another tool's scores for each word, to compare with. Repeatable."),
    ] = None,
    **options: Any,
) -> None:
    """Benchmark methods of word confidence on your data.

    It trains the best single feature, naive Bayes and PLS-DA on the first part of the input, and
    tests them on the rest, as the confidence paper does. --scores adds your own method to the
    table.
    """
    named = {Path(path).name: path for path in scores or []}
    if len(named) < len(scores or []):
        raise OptionError("each file of --scores needs a name of its own")
    results = wce.evaluation.experiment(lists, scores=named, output=output, **options)
    write_text(results.table(), None)
    say("* p < 0.01, ** p < 0.001: PLS-DA against naive Bayes, and later methods against PLS-DA.")
    if output:
        say(f"The report is {Path(output, 'report.html')}")
