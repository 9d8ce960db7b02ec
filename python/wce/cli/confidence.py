"""The commands that score words, and that train and measure a model."""

from typing import Annotated, Any

from typer import Option

import wce
from wce.cli import options as shared
from wce.cli.app import command
from wce.cli.console import is_terminal, say, wants_colour, write_blocks, write_facts
from wce.cli.sharding import only, report, shards_of
from wce.confidence.builtin import open_model
from wce.confidence.feature_files import write_features
from wce.confidence.recipe import FeatureSet, open_corpus
from wce.confidence.rendering import Format, Rendering, format_for
from wce.io.inputs import Inputs


@command(
    shared.Beside,
    shared.Meaning,
    *shared.INPUT,
    picks_format=True,
    example="wce score test.nbest.gz --model de.wce --source test.en",
)
def score(
    lists: shared.Shards = None,
    model: shared.ModelPath = None,
    format: Annotated[
        Format | None,
        Option(help="Unless given: by the ending of -o, text on a terminal, or jsonl."),
    ] = None,
    threshold: Annotated[
        float | None, Option(help="Doubt words below this confidence, not below the model's own.")
    ] = None,
    alternatives: Annotated[
        bool, Option("--alternatives", help="Add what the list has in each doubtful word's place.")
    ] = False,
    gaps: Annotated[bool, Option("--gaps", help="Also judge where words may be missing.")] = False,
    offsets: shared.OffsetUnit = "code-points",
    output: shared.Output = None,
    scheduler: shared.Scheduler = None,
    **options: Any,
) -> None:
    """Give each word a confidence."""
    opened = open_model(model, options=options)
    if shards := shards_of(lists, scheduler, options, output=output):
        options |= {"format": format, "threshold": threshold, "alternatives": alternatives}
        options |= {"offsets": offsets}
        return report(
            wce.shards.score(shards, opened, client=scheduler, gaps=gaps, **options), shards
        )
    format = format or ("text" if is_terminal(output) else format_for(output))
    rendering = Rendering(format, threshold, alternatives, gaps, wants_colour(output), offsets)
    marked = (
        list[tuple[int, int]]() if not (model or opened._raters) and is_terminal(output) else None
    )
    write_blocks(
        rendering.blocks(opened, Inputs(only(lists), **options), marked), output, format == "text"
    )
    if marked and sum(2 * doubtful - words for words, doubtful in marked) > 0:
        say(
            "Most words are marked, as most would differ from a reference. "
            "`wce review` marks only what a reviewer would correct."
        )


@command(
    shared.ColumnChoice,
    shared.Beside,
    shared.Meaning,
    *shared.INPUT,
    picks_format=True,
    example="wce featurize dev.nbest.gz -o dev.npz",
)
def featurize(
    lists: shared.Shards = None,
    features: shared.FeatureSetName = "paper",
    scale: Annotated[float, Option(help="Multiplies the scores.")] = 1.0,
    output: shared.Output = None,
    scheduler: shared.Scheduler = None,
    **options: Any,
) -> None:
    """Write each word's features, as .npz, .tsv or .parquet."""
    if shards := shards_of(lists, scheduler, options, output=output):
        options |= {"features": features, "scale": scale}
        return report(wce.shards.featurize(shards, client=scheduler, **options), shards)
    lexicon, without = options.pop("lexicon", None), options.pop("without", ())
    corpus, recipe = open_corpus(Inputs(only(lists), **options), lexicon, features, without, scale)
    write_features(recipe, corpus, output)


class TrainOptions:
    ratings: Annotated[
        bool, Option("--ratings", help="Learn what reviewers mark, for `wce review`.")
    ] = False
    tagging: shared.TaggingName = "wer"
    features: Annotated[
        FeatureSet | None,
        Option(help="The set of features. Unless given: paper, or extended if there are no lists."),
    ]
    gaps: Annotated[bool, Option("--gaps", help="Also learn where words are missing.")] = False
    threshold_for: shared.ThresholdFor = "mcc"
    scale: Annotated[
        float | None, Option(help="Multiplies the decoder's scores. Cross-validated unless given.")
    ]


@command(
    *(
        shared.Labels,
        TrainOptions,
        shared.ColumnChoice,
        shared.Learning,
        shared.Beside,
        shared.Meaning,
        *shared.INPUT,
    ),
    example="wce train dev.nbest.gz --references dev.de -o de.wce",
)
def train(
    output: shared.ModelOutput,
    lists: shared.Shards = None,
    scheduler: shared.Scheduler = None,
    **options: Any,
) -> None:
    """Train a confidence model."""
    if shards := shards_of(lists, scheduler, options):
        model = wce.shards.train(shards, client=scheduler, **options)
    else:
        model = wce.train(only(lists), **options)
    model.save(output)
    facts = model.describe()["training"]
    found = facts["cross_validated"]
    say(
        f"Trained on {facts['sentences']} sentences. Cross-validated AROC {found['aroc']:.3f}, "
        f"MCC {found['mcc']:.3f}, CER {found['cer']:.3f} "
        f"({found['baseline_cer']:.3f} if every word is called correct)."
    )


@command(example="wce threshold --model de.wce --recall 0.8")
def threshold(
    model: shared.ModelPath = None,
    recall: Annotated[float | None, Option(help="The share of wrong words to find.")] = None,
    budget: Annotated[float | None, Option(help="The share of all words to mark.")] = None,
    as_json: shared.Json = False,
    output: shared.Output = None,
) -> None:
    """Find the --threshold for a wanted recall or review budget, by the held-out words."""
    write_facts(open_model(model).threshold_at(recall=recall, budget=budget), as_json, output)
