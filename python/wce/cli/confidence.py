"""The commands that score words, and that train and measure a model."""

from typing import Annotated, Any

from typer import Option

import wce
from wce.cli import options as shared
from wce.cli.app import command
from wce.cli.console import is_terminal, say, wants_colour, write_blocks, write_facts
from wce.cli.options import paths
from wce.cli.sharding import report, shards_of
from wce.confidence.feature_files import write_features
from wce.confidence.features import prepare
from wce.confidence.recipe import FeatureSet
from wce.confidence.rendering import Format, Rendering, format_for


def _only(lists: list[str] | None) -> str | None:
    return lists[0] if lists else None


def _sides(source: str | None, translations: str | None, columns: list[str] | None) -> Any:
    return {"source": source, "translations": translations, "word_features": columns or ()}


def open_model(path: str | None) -> wce.Model:
    return wce.builtin_model() if path is None else wce.Model.load(path)


@command(
    shared.INPUT, shared.TEXT, example="wce score test.nbest.gz --model de.wce --source test.en"
)
def score(
    lists: shared.Shards = None,
    model: shared.ModelPath = None,
    format: Annotated[
        Format | None, Option(help="Without it, text on a terminal and jsonl elsewhere.")
    ] = None,
    threshold: shared.Threshold = None,
    alternatives: Annotated[
        bool, Option("--alternatives", help="Add what the list has in each doubtful word's place.")
    ] = False,
    gaps: Annotated[bool, Option("--gaps", help="Also judge where words may be missing.")] = False,
    source: shared.Source = None,
    translations: shared.Translations = None,
    word_features: shared.WordFeatures = None,
    output: shared.Output = None,
    scheduler: shared.Scheduler = None,
    **options: Any,
) -> None:
    """Give each word a confidence."""
    opened, sides = open_model(model), _sides(source, translations, word_features)
    settings: Any = {"threshold": threshold, "alternatives": alternatives, "gaps": gaps}
    if shards := shards_of("lists", lists, scheduler, **sides, output=output):
        settings |= {"format": format, "client": scheduler}
        return report(wce.shards.score(shards, opened, **settings, **options), shards)
    format = format or ("text" if is_terminal(output) else format_for(output))
    rendering = Rendering(format, **settings, colour=wants_colour(output))
    corpus = opened._corpus(_only(lists), options, **sides)
    write_blocks(rendering.blocks(opened, corpus), output, format == "text")


@command(shared.INPUT, shared.TEXT, example="wce featurize dev.nbest.gz -o dev.npz")
def featurize(
    lists: shared.Shards = None,
    features: shared.Features = "paper",
    without: shared.Without = None,
    lexicon: shared.LexiconPath = None,
    scale: Annotated[float, Option(help="Multiplies the scores.")] = 1.0,
    source: shared.Source = None,
    translations: shared.Translations = None,
    word_features: shared.WordFeatures = None,
    output: shared.Output = None,
    scheduler: shared.Scheduler = None,
    **options: Any,
) -> None:
    """Write each word's features, as .npz, .tsv or .parquet."""
    sides = _sides(source, translations, word_features)
    settings: Any = {
        "lexicon": lexicon,
        "features": features,
        "without": without or (),
        "scale": scale,
    }
    if shards := shards_of("lists", lists, scheduler, **sides, output=output):
        return report(wce.shards.featurize(shards, client=scheduler, **settings, **options), shards)
    corpus, recipe = prepare(_only(lists), **sides, **settings, options=options)
    write_features(recipe, corpus, output)


@command(
    shared.INPUT,
    shared.TEXT,
    example="wce train dev.nbest.gz --references dev.de -o de.wce",
)
def train(
    output: shared.ModelOutput,
    lists: shared.Shards = None,
    references: shared.References = None,
    tagging: shared.TaggingName = "wer",
    tags: shared.Tags = None,
    lexicon: shared.LexiconPath = None,
    features: Annotated[
        FeatureSet | None, Option(help="Without it, paper if there are lists, and else extended.")
    ] = None,
    without: shared.Without = None,
    classifier: shared.ClassifierName = "pls",
    gaps: Annotated[bool, Option("--gaps", help="Also learn where words are missing.")] = False,
    interactions: shared.Interactions = False,
    threshold_for: shared.ThresholdFor = "mcc",
    scale: Annotated[
        float | None, Option(help="Multiplies the scores. Without it, cross-validation picks.")
    ] = None,
    seed: shared.Seed = 0,
    source: shared.Source = None,
    translations: shared.Translations = None,
    word_features: shared.WordFeatures = None,
    scheduler: shared.Scheduler = None,
    **options: Any,
) -> None:
    """Train a confidence model."""
    sides = _sides(source, translations, word_features) | {"tags": tags}
    settings: Any = {
        "tagging": tagging,
        "lexicon": lexicon,
        "features": features,
        "without": without or (),
        "classifier": classifier,
        "gaps": gaps,
        "interactions": interactions,
        "threshold_for": threshold_for or "mcc",
        "scale": scale,
        "seed": seed,
        **options,
    }
    if shards := shards_of("lists", lists, scheduler, **sides, references=references):
        model = wce.shards.train(shards, client=scheduler, **settings)
    else:
        model = wce.train(_only(lists), **sides, references=paths(references), **settings)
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
