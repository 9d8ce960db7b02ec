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
    examples=[
        "wce score beam.nbest --source text.en",
        "wce score responses.jsonl --tokenize unicode -o scores.jsonl",
    ],
    main_options="output source tokenize format threshold model",
)
def score(lists: Shards = None, output: Output = None, **options: Any) -> None:
    """Mark the doubtful words in a decoder's output.

    Each word gets a confidence: the probability that a post-editor would leave it alone. The
    built-in model reads the decoder's log-probabilities, its beam or samples, and the source, as
    far as the input has them.
    """
    if shards := shards_of(lists, options, output=output):
        return report(wce.shards.score(shards, **options), shards)
    if is_terminal(output):
        options.setdefault("format", "text")
    writer = Writer.of(options, output, reviews=False)
    writer.write([inputs_of(first(lists), options)], output, wants_colour(output))


@command(
    FeaturizeOptions,
    Sharding,
    picks_format=True,
    examples=["wce featurize dev.nbest.gz --references dev.de -o dev.parquet"],
    main_options="output references source features lexicon tokenize",
)
def featurize(lists: Shards = None, output: Output = None, **options: Any) -> None:
    """Write features of each word, to train your own model on.

    The output is .npz, .tsv or .parquet, with a row for each word. With references or tags, each
    word also gets a label that says whether it is right.
    """
    if shards := shards_of(lists, options, output=output):
        return report(wce.shards.featurize(shards, **options), shards)
    write_features(FeatureSource.open(inputs_of(first(lists), options), options), output)


@command(
    TrainOptions,
    Sharding,
    examples=["wce train dev.nbest.gz --source dev.en --references dev.de -o de.wce"],
    main_options="output references tags source features classifier ratings verdict_column",
)
def train(output: ModelOutput, lists: Shards = None, **options: Any) -> None:
    """Train a confidence model on your own data.

    For score, it learns from references, post-edits or tags. For review, it learns from the errors
    that reviewers have marked (--ratings). For filter, it learns from verdicts on sentence pairs
    (--verdict-column). Cross-validation picks every setting.
    """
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


@command(
    ModelChoice,
    examples=["wce threshold --model de.wce --recall 0.8"],
    main_options="recall budget model",
)
def threshold(
    recall: Annotated[float | None, typer.Option(help="The share of wrong words to find.")] = None,
    budget: Annotated[float | None, typer.Option(help="The share of all words to mark.")] = None,
    as_json: Json = False,
    output: Output = None,
    **options: Any,
) -> None:
    """Find the threshold for a wanted recall or share of marks.

    Give the result to score or review as --threshold. It is measured on the words that were held
    out when the model was trained.
    """
    write_facts(open_model(options).threshold_at(recall=recall, budget=budget), as_json, output)
