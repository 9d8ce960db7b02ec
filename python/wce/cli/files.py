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


@command(
    ShardLexiconOptions,
    examples=["wce lexicon train.en train.de -o en-de.lex"],
    main_options="output tokenize lowercase",
)
def lexicon(
    sources: Annotated[
        list[str],
        argument(
            "SOURCE...",
            "The source sentences, one on each line. Several files are shards of one corpus.",
        ),
    ],
    target: Annotated[
        str,
        argument(
            "TARGET",
            "Their translations, line by line. For several sources, put {name} in this name.",
        ),
    ],
    output: ModelOutput,
    **options: Any,
) -> None:
    """Learn word translation probabilities from parallel text.

    It trains IBM Model 1 in both directions. Give the result to featurize, train or experiment as
    --lexicon.
    """
    if shards := shards_of(sources, options, "source", references=target):
        trained = wce.shards.train_lexicon(shards, **options)
    else:
        trained = wce.Lexicon.train(sources[0], target, **options)
    trained.save(output)
    facts = trained.describe()
    say(f"Trained on {facts['sentence_pairs']} sentence pairs; kept {facts['pairs']} word pairs.")


@command(
    WordTableOptions,
    examples=["wce import-lexicon lex.f2e --reverse lex.e2f -o en-de.lex"],
    main_options="output reverse writer",
)
def import_lexicon(
    table: Annotated[str, argument("TABLE", "The table of p(target | source).")],
    output: ModelOutput,
    **options: Any,
) -> None:
    """Convert a table of Moses, GIZA++ or fast_align to a lexicon.

    --lexicon reads most such tables as they are. This command is for one that is not recognized,
    and for adding the reverse direction.
    """
    wce.Lexicon.from_table(table, **options).save(output)


@command(
    TaggingChoice,
    TagOptions,
    examples=["wce tag test.mt test.de --tagging wmt"],
    main_options="output tagging tokenize",
)
def tag(
    translations: Annotated[
        str, argument("TRANSLATIONS", "The translations to tag, one on each line.")
    ],
    references: Annotated[
        list[str], argument("REFERENCES...", "Their references, line by line, in one file or more.")
    ],
    output: Output = None,
    **options: Any,
) -> None:
    """Tag each word as OK or BAD, by comparing with references.

    It writes a line of tags for each translation.
    """
    inputs = Inputs(translations=translations, references=list(map(Path, references)))
    lines = tag_lines(inputs_of(inputs, options), options["tagging"], options.get("gaps"))
    with writing(output) as file:
        file.writelines(f"{line}\n".encode() for line in lines)


@command(examples=["wce inspect de.wce"], main_options="as_json")
def inspect(
    file: Annotated[str, argument("FILE", "A model, a reranker or a lexicon.")],
    as_json: Json = False,
    output: Output = None,
) -> None:
    """Show what a model holds, and which inputs it needs."""
    write_facts(wce.load(file).describe(), as_json, output)
