"""The commands that make a lexicon or tags, and that look into a stored file."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import wce
from wce.cli import options as shared
from wce.cli.app import command
from wce.cli.console import say, write_facts
from wce.cli.sharding import shards_of
from wce.confidence.labels import tag_lines
from wce.io.files import writing
from wce.io.inputs import Inputs
from wce.io.word_tables import Writer


@command(shared.Threads, shared.Splitting, example="wce lexicon train.en train.de -o en-de.lex")
def lexicon(
    sources: Annotated[
        list[str],
        Argument(
            metavar="SOURCE...", help="Source sentences, a line each. Several files are shards."
        ),
    ],
    target: Annotated[
        str,
        Argument(metavar="TARGET", help="Their translations. For shards, use {dir} and {name}."),
    ],
    output: shared.ModelOutput,
    iterations: Annotated[int, Option(help="Rounds of EM.")] = 5,
    scheduler: shared.Scheduler = None,
    **options: Any,
) -> None:
    """Train IBM Model 1 on parallel text, in both directions."""
    options["iterations"] = iterations
    if shards := shards_of(sources, scheduler, options, "source", references=target):
        trained = wce.shards.train_lexicon(shards, client=scheduler, **options)
    else:
        trained = wce.Lexicon.train(sources[0], target, **options)
    trained.save(output)
    facts = trained.describe()
    say(f"Trained on {facts['sentence_pairs']} sentence pairs; kept {facts['pairs']} word pairs.")


class TableOptions:
    reverse: Annotated[str | None, shared.file_option("The table of p(source | target).")]
    writer: Annotated[
        Writer | None,
        Option(help="The program that wrote it. Only needed if it is not recognized."),
    ]
    source_vocabulary: Annotated[str | None, shared.file_option("GIZA++'s source .vcb.")]
    target_vocabulary: Annotated[str | None, shared.file_option("GIZA++'s target .vcb.")]


@command(TableOptions, example="wce import-lexicon lex.f2e --reverse lex.e2f -o en-de.lex")
def import_lexicon(
    table: Annotated[str, Argument(metavar="TABLE", help="The table of p(target | source).")],
    output: shared.ModelOutput,
    **options: Any,
) -> None:
    """Convert a table of Moses, GIZA++ or fast_align. --lexicon also reads most as they are."""
    wce.Lexicon.from_table(table, **options).save(output)


@command(shared.Splitting, example="wce tag test.mt test.de --tagging wmt")
def tag(
    translations: Annotated[str, Argument(metavar="TRANSLATIONS", help="A line each.")],
    references: Annotated[list[str], Argument(metavar="REFERENCES...", help="One file or more.")],
    tagging: shared.TaggingName = "wer",
    gaps: Annotated[bool, Option("--gaps", help="Tag the gaps too: 2N + 1 tags a line.")] = False,
    output: shared.Output = None,
    **options: Any,
) -> None:
    """Tag each word OK or BAD against references."""
    inputs = Inputs(translations=translations, references=list(map(Path, references)), **options)
    with writing(output) as file:
        file.writelines(f"{line}\n".encode() for line in tag_lines(inputs, tagging, gaps))


@command(example="wce inspect de.wce")
def inspect(
    file: Annotated[str, Argument(metavar="FILE", help="A model or a lexicon.")],
    as_json: shared.Json = False,
    output: shared.Output = None,
) -> None:
    """Show what a model or lexicon holds, and which inputs it needs."""
    write_facts(wce.load(file).describe(), as_json, output)
