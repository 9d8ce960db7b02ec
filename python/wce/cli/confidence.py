"""The commands that score words, and that train and measure a model."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias

from typer import Option

import wce
from wce import _core
from wce.arrays import Floats
from wce.cli import options as shared
from wce.cli.app import command
from wce.cli.console import is_terminal, say, wants_colour, write_blocks
from wce.cli.html_format import page
from wce.cli.options import paths
from wce.cli.text_format import text_lines
from wce.confidence.feature_files import write_features
from wce.confidence.features import corpus_for
from wce.confidence.recipe import Recipe
from wce.confidence.results import summaries
from wce.io.files import content_suffix
from wce.options import Classifier

Format: TypeAlias = Literal["jsonl", "tags", "text", "html"]


def open_model(path: str | None) -> wce.Model:
    return wce.builtin_model() if path is None else wce.Model.load(path)


@command(
    shared.INPUT, shared.TEXT, example="wce score test.nbest.gz --model de.wce --source test.en"
)
def score(
    lists: shared.Lists,
    model: shared.ModelPath = None,
    format: Annotated[
        Format | None, Option(help="Without it, text on a terminal and jsonl elsewhere.")
    ] = None,
    threshold: shared.Threshold = None,
    source: shared.Source = None,
    translations: shared.Translations = None,
    output: shared.Output = None,
    **options: Any,
) -> None:
    """Give each word a confidence."""
    if format is None and output and content_suffix(output) == ".html":
        format = "html"
    format = format or ("text" if is_terminal(output) else "jsonl")
    renderers: dict[str, Callable[[_core.Batch, Floats, float], bytes]] = {
        "jsonl": _core.Batch.json_lines,
        "tags": _core.Batch.tag_lines,
        "text": partial(text_lines, colour=wants_colour(output)),
    }
    opened = open_model(model)
    corpus = opened._corpus(lists, options, source, translations)
    if format == "html":
        batches = opened._map(corpus, threshold, partial(summaries, as_html=True))
        name = Path(corpus.name).name
        write_blocks([page(chain.from_iterable(batches), name, opened._cut(threshold))], output)
    else:
        write_blocks(opened._map(corpus, threshold, renderers[format]), output, format == "text")


@command(shared.INPUT, shared.TEXT, example="wce featurize dev.nbest.gz -o dev.npz")
def featurize(
    lists: shared.Lists,
    features: shared.Features = "paper",
    lexicon: shared.LexiconPath = None,
    scale: Annotated[float, Option(help="Multiplies the scores.")] = 1.0,
    source: shared.Source = None,
    translations: shared.Translations = None,
    output: shared.Output = None,
    **options: Any,
) -> None:
    """Write each word's features, as .npz, .tsv or .parquet."""
    recipe = Recipe(features, scale, lexicon)
    write_features(corpus_for(recipe, lists, options, source, translations), recipe, output)


@command(
    shared.INPUT,
    shared.TEXT,
    example="wce train dev.nbest.gz --references dev.de -o de.wce",
)
def train(
    lists: shared.Lists,
    output: shared.ModelOutput,
    references: shared.References = None,
    tagging: shared.TaggingName = "wer",
    tags: shared.Tags = None,
    lexicon: shared.LexiconPath = None,
    features: shared.Features = "paper",
    classifier: Annotated[Classifier, Option(help="The kind of model.")] = "pls",
    interactions: shared.Interactions = False,
    threshold_for: shared.ThresholdFor = "mcc",
    scale: Annotated[
        float | None, Option(help="Multiplies the scores. Without it, cross-validation picks.")
    ] = None,
    seed: shared.Seed = 0,
    source: shared.Source = None,
    translations: shared.Translations = None,
    **options: Any,
) -> None:
    """Train a confidence model."""
    model = wce.train(
        lists,
        source=source,
        translations=translations,
        references=paths(references),
        tags=tags,
        tagging=tagging,
        lexicon=lexicon,
        features=features,
        classifier=classifier,
        interactions=interactions,
        threshold_for=threshold_for or "mcc",
        scale=scale,
        seed=seed,
        **options,
    )
    model.save(output)
    found = model.describe()["training"]["cross_validated"]
    say(
        f"Trained on {found['words']} words. Cross-validated AROC {found['aroc']:.3f}, "
        f"MCC {found['mcc']:.3f}, CER {found['cer']:.3f} "
        f"({found['baseline_cer']:.3f} if every word is called correct)."
    )
