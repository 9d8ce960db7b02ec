"""The commands that choose among a list's hypotheses."""

from typing import Annotated, Any

from typer import Typer

import wce
from wce import _core
from wce.base.options import only
from wce.cli.app import app, command
from wce.cli.console import say, write_facts, write_text
from wce.cli.help import CommandGroup, with_examples
from wce.cli.options import Json, Lists, ModelOutput, Output, Shards, file_option
from wce.cli.sharding import first, report, shards_of
from wce.evaluation.options import CompareRerankersOptions
from wce.io.corpus import Corpus
from wce.io.files import write_blocks
from wce.io.inputs import inputs_of
from wce.io.options import Pooling, Reading, Source
from wce.rerank.consensus import consensus_of
from wce.rerank.options import ApplyOptions, RankingOutput, RerankTrainOptions
from wce.shards.options import ShardMbrOptions

group = Typer(
    cls=CommandGroup,
    help=with_examples(
        "Choose the best of several translations of each sentence.\n\n"
        "mbr needs no training. With references, train learns a reranker, and apply uses it.",
        ["wce rerank mbr samples.parquet --list-column source_id -o best.parquet"],
    ),
    no_args_is_help=True,
    rich_markup_mode=None,
)
app.add_typer(group, name="rerank")


@command(
    RerankTrainOptions,
    within=group,
    examples=["wce rerank train dev.nbest.gz --references dev.de -o de.reranker"],
    main_options="output references source features learner",
)
def train(lists: Lists, output: ModelOutput, **options: Any) -> None:
    """Learn from references which hypothesis to prefer.

    Unless cross-validation shows a gain, the reranker keeps the decoder's order.
    """
    model = wce.rerank.train(lists, **options)
    model.save(output)
    facts = model.describe()["training"]
    baseline = facts.get("best_engine", "the first hypotheses")
    if "held_out_penalty" in facts:
        say(
            f"Held-out penalty {facts['held_out_penalty']:.3f}, against "
            f"{facts['baseline_penalty']:.3f} for {baseline} (p = {facts['p_value']:.2g})."
        )
    if "held_out_bleu" in facts:
        before, after = facts["first_bleu"], facts["held_out_bleu"]
        say(
            f"Held-out BLEU {after:.2f}, against {before:.2f} for {baseline}: "
            f"a gain of {after - before:+.2f} (p = {facts['p_value']:.2g})."
        )
    if "keeps_best_engine" in facts:
        say(f"There is no clear gain with these features, so the model takes {baseline}.")
    elif not model.weights:
        say("There is no clear gain with these features, so the model keeps the decoder's order.")


@command(
    ApplyOptions,
    RankingOutput,
    Pooling,
    within=group,
    picks_format=True,
    examples=["wce rerank apply test.nbest.gz --model de.reranker -o best.de"],
    main_options="model output source top",
)
def apply(
    lists: Lists,
    model: Annotated[str, file_option("A reranker that wce rerank train has made.", "--model")],
    output: Output = None,
    **options: Any,
) -> None:
    """Choose from each list with a reranker that you have trained.

    It writes the best hypothesis of each list, or to a name in .jsonl, the lists in their new
    order.
    """
    opened, inputs = wce.rerank.Reranker.load(model), inputs_of(lists, options)
    opened.rerank_corpus(inputs, **only(ApplyOptions, options))._write(
        output, options.get("format")
    )


@command(
    ShardMbrOptions,
    Source,
    Pooling,
    within=group,
    picks_format=True,
    examples=[
        "wce rerank mbr samples.parquet --list-column source_id -o best.parquet",
        "wce rerank mbr beam.nbest -o best.de",
    ],
    main_options="output list_column target_column top metric weights fail_on",
)
def mbr(lists: Shards, output: Output = None, **options: Any) -> None:
    """Choose the translation that is most like the others.

    This is minimum Bayes risk (MBR) decoding, and needs no training. From a table with a row for
    each sample, the chosen rows come back with all their columns and a rerank_score.
    """
    if shards := shards_of(lists, options, output=output):
        report(wce.shards.mbr(shards, **options), shards)
    else:
        consensus_of(inputs_of(first(lists), options), options)._write(
            output, options.get("format")
        )


@command(
    CompareRerankersOptions,
    within=group,
    examples=[
        "wce rerank evaluate dev.nbest.gz --references dev.de \\",
        "    --learner svm --learner ordinal",
    ],
    main_options="references learners features folds",
)
def evaluate(lists: Lists, as_json: Json = False, output: Output = None, **options: Any) -> None:
    """Compare learners and groups of features by cross-validation."""
    found = wce.evaluation.compare_rerankers(lists, **options)
    if as_json:
        write_facts(found.to_dict(), True, output)
    else:
        write_text(found.table(), output)


@command(
    Reading,
    within=group,
    examples=["wce rerank texts dev.nbest.gz -o to-parse.txt"],
    main_options="output",
)
def texts(lists: Lists, output: Output = None, **options: Any) -> None:
    """Write the distinct hypotheses, for a parser to read.

    Give the parser's output to train or apply as --syntax.
    """

    def lines(batch: _core.Batch) -> bytes:
        texts = [" ".join(words) for words in batch.distinct_texts(False) if words]
        return _core.PlainLines(texts).content

    write_blocks(Corpus(inputs_of(lists, options)).map(lines), output)
