"""The commands that choose among a list's hypotheses."""

from typing import Annotated, Any

from typer import Typer

import wce
from wce import _core
from wce.base.options import only
from wce.cli.app import app, command
from wce.cli.console import say, write_facts, write_text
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

group = Typer(no_args_is_help=True, rich_markup_mode=None, help="Choose among the hypotheses.")
app.add_typer(group, name="rerank")


@command(
    RerankTrainOptions,
    within=group,
    example="wce rerank train dev.nbest.gz --references dev.de -o de.reranker",
)
def train(lists: Lists, output: ModelOutput, **options: Any) -> None:
    """Train a reranker. It keeps the decoder's order unless cross-validation shows a gain."""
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
    example="wce rerank apply test.nbest.gz --model de.reranker",
)
def apply(
    lists: Lists,
    model: Annotated[str, file_option("A reranker.", "--model")],
    output: Output = None,
    **options: Any,
) -> None:
    """Write the best hypothesis of each list, or the lists in their new order."""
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
    example="wce rerank mbr samples.parquet --list-column source_id -o best.parquet",
)
def mbr(lists: Shards, output: Output = None, **options: Any) -> None:
    """Choose the hypothesis that is most like the others. It needs no training."""
    if shards := shards_of(lists, options, output=output):
        report(wce.shards.mbr(shards, **options), shards)
    else:
        consensus_of(inputs_of(first(lists), options), options)._write(
            output, options.get("format")
        )


@command(
    CompareRerankersOptions,
    within=group,
    example="wce rerank evaluate dev.nbest.gz --references dev.de --learner svm --learner ordinal",
)
def evaluate(lists: Lists, as_json: Json = False, output: Output = None, **options: Any) -> None:
    """Compare learners and groups of features by cross-validation."""
    found = wce.evaluation.compare_rerankers(lists, **options)
    if as_json:
        write_facts(found.to_dict(), True, output)
    else:
        write_text(found.table(), output)


@command(Reading, within=group, example="wce rerank texts dev.nbest.gz -o to-parse.txt")
def texts(lists: Lists, output: Output = None, **options: Any) -> None:
    """Write the distinct hypotheses, split into words, for a parser to read."""

    def lines(batch: _core.Batch) -> bytes:
        texts = [" ".join(words) for words in batch.distinct_texts(False) if words]
        return _core.PlainLines(texts).content

    write_blocks(Corpus(inputs_of(lists, options)).map(lines), output)
