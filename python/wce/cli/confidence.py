"""The commands that score words, and that train and measure a model."""

from typing import Annotated, Any

import typer

import wce
from wce.cli.app import command
from wce.cli.console import is_terminal, say, wants_colour, write_facts
from wce.cli.options import Json, ModelOutput, Output, Shards
from wce.cli.sharding import first, report, shards_of
from wce.confidence.builtin import open_model
from wce.confidence.feature_files import write_features
from wce.confidence.features import FeatureSource
from wce.confidence.options import FeaturizeOptions, TrainOptions
from wce.io.inputs import inputs_of
from wce.io.options import Beside
from wce.judging.options import ModelChoice
from wce.judging.writing import Writer
from wce.shards.options import ScoreWriting, Sharding


@command(
    ModelChoice,
    ScoreWriting,
    Beside,
    picks_format=True,
    example="wce score test.nbest.gz --model de.wce --source test.en",
)
def score(lists: Shards = None, output: Output = None, **options: Any) -> None:
    """Give each word a confidence."""
    if shards := shards_of(lists, options, output=output):
        return report(wce.shards.score(shards, **options), shards)
    if is_terminal(output):
        options.setdefault("format", "text")
    writer = Writer.of(options, output, reviews=False)
    writer.write([inputs_of(first(lists), options)], output, wants_colour(output))


@command(
    FeaturizeOptions, Sharding, picks_format=True, example="wce featurize dev.nbest.gz -o dev.npz"
)
def featurize(lists: Shards = None, output: Output = None, **options: Any) -> None:
    """Write each word's features, and its label if there are any, as .npz, .tsv or .parquet."""
    if shards := shards_of(lists, options, output=output):
        return report(wce.shards.featurize(shards, **options), shards)
    write_features(FeatureSource.open(inputs_of(first(lists), options), options), output)


@command(TrainOptions, Sharding, example="wce train dev.nbest.gz --references dev.de -o de.wce")
def train(output: ModelOutput, lists: Shards = None, **options: Any) -> None:
    """Train a confidence model."""
    shards = shards_of(lists, options)
    model = wce.shards.train(shards, **options) if shards else wce.train(first(lists), **options)
    model.save(output)
    facts = model.describe()["training"]
    if "verdict_column" in options:
        own = facts["verdicts"]
        say(
            f"Trained on {own['pairs']} pairs, of which {own['bad']} are bad. Held-out AROC "
            f"{own['held_out_aroc']:.3f}, against {own['starting_aroc']:.3f} built in."
        )
        if not options.get("ratings"):
            return
    found = facts["cross_validated"]
    say(
        f"Trained on {facts['sentences']} sentences. Cross-validated AROC {found['aroc']:.3f}, "
        f"MCC {found['mcc']:.3f}, CER {found['cer']:.3f} "
        f"({found['baseline_cer']:.3f} if every word is called correct)."
    )
    if own := facts.get("held_out_ap"):
        verdict = (
            "" if own > facts["starting_ap"] else " So its words are judged as the built-in's are."
        )
        say(f"Held-out AP {own:.3f}, against {facts['starting_ap']:.3f} built in.{verdict}")


@command(ModelChoice, example="wce threshold --model de.wce --recall 0.8")
def threshold(
    recall: Annotated[float | None, typer.Option(help="The share of wrong words to find.")] = None,
    budget: Annotated[float | None, typer.Option(help="The share of all words to mark.")] = None,
    as_json: Json = False,
    output: Output = None,
    **options: Any,
) -> None:
    """Find the --threshold for a wanted recall or review budget, by the held-out words."""
    write_facts(open_model(options).threshold_at(recall=recall, budget=budget), as_json, output)
