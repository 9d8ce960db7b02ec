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
from wce.cli.options import file_option, paths
from wce.errors import OptionError


@command(shared.TEXT, example="wce evaluate test.scores.jsonl --references test.de")
def evaluate(
    scores: Annotated[
        str, Argument(metavar="SCORES", help="The JSON Lines of `wce score`, or a number a word.")
    ],
    other: Annotated[
        str | None, Argument(metavar="OTHER", help="Other scores of the same words, to compare.")
    ] = None,
    references: shared.References = None,
    tagging: shared.TaggingName = "wer",
    tags: shared.Tags = None,
    threshold_for: shared.ThresholdFor = None,
    trials: shared.Trials = 10_000,
    seed: shared.Seed = 0,
    as_json: shared.Json = False,
    output: shared.Output = None,
    **options: Any,
) -> None:
    """Measure confidences against references or tags, or compare two sets of them.

    The verdicts are the file's own. --threshold-for takes the best threshold on these very labels
    instead, which gives an upper bound.
    """
    options |= {"references": paths(references), "tags": tags, "tagging": tagging}
    options |= {"threshold_for": threshold_for}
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


@command(
    shared.INPUT, shared.TEXT, example="wce experiment dev.nbest.gz --references dev.de -o study"
)
def experiment(
    lists: shared.MaybeLists = None,
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="DIR", help="Write the report and figures here."),
    ] = None,
    references: shared.References = None,
    tagging: Annotated[Tagging | None, Option(help="Without it: wer, per and perr.")] = None,
    tags: shared.Tags = None,
    threshold_for: shared.ThresholdFor = None,
    lexicon: shared.LexiconPath = None,
    source: shared.Source = None,
    translations: shared.Translations = None,
    word_features: shared.WordFeatures = None,
    features: shared.Features = "paper",
    without: shared.Without = None,
    classifier: shared.ClassifierName = "pls",
    test_share: Annotated[
        float | None, Option(help="Test on this share of the sentences, the last. Without it, 0.2.")
    ] = None,
    test_lists: Annotated[str | None, file_option("Test on these lists instead.")] = None,
    test_source: Annotated[str | None, file_option("The test lists' source.")] = None,
    test_translations: Annotated[str | None, file_option("The test sentences to judge.")] = None,
    test_references: Annotated[list[str] | None, file_option("The test lists' references.")] = None,
    test_tags: Annotated[str | None, file_option("The test lists' tags.")] = None,
    test_word_features: shared.WordFeatures = None,
    interactions: shared.Interactions = False,
    scores: Annotated[
        list[str] | None, file_option("Another tool's scores, named after the file. Repeatable.")
    ] = None,
    figure_format: Annotated[FigureFormat, Option(help="Of the separate figures.")] = "svg",
    trials: shared.Trials = 10_000,
    seed: shared.Seed = 0,
    **options: Any,
) -> None:
    """Compare the best single feature, naive Bayes and PLS-DA, as the confidence paper does."""
    names = [Path(path).name for path in scores or []]
    if len(set(names)) < len(names):
        raise OptionError("each file of --scores needs a name of its own")
    results = wce.evaluation.experiment(
        lists,
        source=source,
        translations=translations,
        references=paths(references),
        tags=tags,
        tagging=tagging,
        threshold_for=threshold_for,
        lexicon=lexicon,
        word_features=paths(word_features) or (),
        test_word_features=paths(test_word_features) or (),
        features=features,
        without=without or (),
        classifier=classifier,
        test_share=test_share,
        test_lists=test_lists,
        test_source=test_source,
        test_translations=test_translations,
        test_references=paths(test_references),
        test_tags=test_tags,
        interactions=interactions,
        scores=dict(zip(names, scores or [], strict=True)),
        trials=trials,
        seed=seed,
        output=output,
        figure_format=figure_format,
        **options,
    )
    write_text(results.table(), None)
    say("* p < 0.01, ** p < 0.001: PLS-DA against naive Bayes, and later methods against PLS-DA.")
    if output:
        say(f"The report is {Path(output, 'report.html')}")
