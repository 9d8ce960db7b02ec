"""The commands that choose among a list's hypotheses."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any, Literal

import typer
from typer import Typer

import wce
from wce import _core
from wce.base.arrays import Floats
from wce.cli.app import app, command
from wce.cli.console import say, write_facts, write_text
from wce.cli.options import Json, Lists, ModelOutput, Output, file_option
from wce.evaluation.options import CompareRerankersOptions
from wce.io.corpus import Corpus
from wce.io.files import contents, write_blocks
from wce.io.inputs import inputs_of
from wce.io.options import Pooling, Reading
from wce.rerank.consensus import map_consensus
from wce.rerank.options import ApplyOptions, MbrCorpusOptions, RerankTrainOptions

group = Typer(no_args_is_help=True, rich_markup_mode=None, help="Choose among the hypotheses.")
app.add_typer(group, name="rerank")

Format = Annotated[
    Literal["text", "jsonl"],
    typer.Option(help="The best of each list, or the lists in their new order."),
]


def _write_rankings(
    ranked: Callable[[Callable[[_core.Batch, Floats | None], Any]], Iterator[Any]],
    format: str,
    output: str | None,
) -> None:
    """`ranked` applies a writer to each batch and its new scores."""
    is_text = format == "text"
    write_blocks(
        contents(ranked(_core.best_lines)) if is_text else ranked(_core.ranking_lines), output
    )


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
    Pooling,
    within=group,
    example="wce rerank apply test.nbest.gz --model de.reranker",
)
def apply(
    lists: Lists,
    model: Annotated[str, file_option("A reranker.", "--model")],
    format: Format = "text",
    output: Output = None,
    **options: Any,
) -> None:
    """Write the best hypothesis of each list, or the lists in their new order."""
    opened, inputs = wce.rerank.Reranker.load(model), inputs_of(lists, options)
    _write_rankings(lambda write: opened._map(write, inputs, options), format, output)


@command(
    MbrCorpusOptions,
    Pooling,
    within=group,
    example="wce rerank mbr test.nbest.gz --metric bleu",
)
def mbr(lists: Lists, format: Format = "text", output: Output = None, **options: Any) -> None:
    """Choose the hypothesis that is most like the others. It needs no training."""
    inputs = inputs_of(lists, options)
    _write_rankings(lambda write: map_consensus(write, inputs, options), format, output)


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
