"""The commands that make a lexicon or tags, and that look into a stored file."""

from pathlib import Path
from typing import Annotated, Any

import wce
from wce.cli.app import command
from wce.cli.console import say, write_facts
from wce.cli.options import Json, ModelOutput, Output, argument
from wce.cli.sharding import shards_of
from wce.confidence.labels import tag_lines
from wce.confidence.options import TaggingChoice, TagOptions
from wce.io.files import writing
from wce.io.inputs import Inputs, inputs_of
from wce.io.options import WordTableOptions
from wce.shards.options import ShardLexiconOptions


@command(ShardLexiconOptions, example="wce lexicon train.en train.de -o en-de.lex")
def lexicon(
    sources: Annotated[list[str], argument("SOURCE...", "A line each. Several files are shards.")],
    target: Annotated[str, argument("TARGET", "Their translations. For shards, use {name}.")],
    output: ModelOutput,
    **options: Any,
) -> None:
    """Train IBM Model 1 on parallel text, in both directions."""
    if shards := shards_of(sources, options, "source", references=target):
        trained = wce.shards.train_lexicon(shards, **options)
    else:
        trained = wce.Lexicon.train(sources[0], target, **options)
    trained.save(output)
    facts = trained.describe()
    say(f"Trained on {facts['sentence_pairs']} sentence pairs; kept {facts['pairs']} word pairs.")


@command(WordTableOptions, example="wce import-lexicon lex.f2e --reverse lex.e2f -o en-de.lex")
def import_lexicon(
    table: Annotated[str, argument("TABLE", "The table of p(target | source).")],
    output: ModelOutput,
    **options: Any,
) -> None:
    """Convert a table of Moses, GIZA++ or fast_align. --lexicon also reads most as they are."""
    wce.Lexicon.from_table(table, **options).save(output)


@command(TaggingChoice, TagOptions, example="wce tag test.mt test.de --tagging wmt")
def tag(
    translations: Annotated[str, argument("TRANSLATIONS", "A line each.")],
    references: Annotated[list[str], argument("REFERENCES...", "One file or more.")],
    output: Output = None,
    **options: Any,
) -> None:
    """Tag each word OK or BAD against references."""
    inputs = Inputs(translations=translations, references=list(map(Path, references)))
    lines = tag_lines(inputs_of(inputs, options), options["tagging"], options.get("gaps"))
    with writing(output) as file:
        file.writelines(f"{line}\n".encode() for line in lines)


@command(example="wce inspect de.wce")
def inspect(
    file: Annotated[str, argument("FILE", "A model or a lexicon.")],
    as_json: Json = False,
    output: Output = None,
) -> None:
    """Show what a model or lexicon holds, and which inputs it needs."""
    write_facts(wce.load(file).describe(), as_json, output)
