"""The commands that choose among a list's hypotheses."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any, Literal, get_args

from typer import Option, Typer

import wce
from wce import _core
from wce.base.arrays import Floats
from wce.base.options import Metric
from wce.cli import options as shared
from wce.cli.app import app, command
from wce.cli.console import say, write_blocks, write_facts, write_text
from wce.cli.options import file_option
from wce.io.corpus import Corpus
from wce.io.files import contents
from wce.io.inputs import Inputs
from wce.rerank.consensus import utilities
from wce.rerank.features import Group
from wce.rerank.learners import LEARNERS

group = Typer(no_args_is_help=True, rich_markup_mode=None, help="Choose among the hypotheses.")
app.add_typer(group, name="rerank")

_PARSES = "CoNLL-U, bracketed trees, or spacy:NAME"
_GROUPS = f"Groups, with commas between: {', '.join(get_args(Group))}."


class Evidence:
    source: shared.Source
    syntax: Annotated[str | None, file_option(f"Parses of the hypotheses: {_PARSES}.")]
    source_syntax: Annotated[str | None, file_option(f"Parses of the source: {_PARSES}.")]
    columns: Annotated[str | None, file_option("Your own features, a line a hypothesis.")]


class TuningOptions:
    references: shared.References
    lexicon: shared.LexiconPath
    setting: Annotated[
        float | None,
        Option(help="The learner's penalty, epochs or rounds. Cross-validated unless given."),
    ]
    good: Annotated[float | None, Option(help="The share (0.3) or number that count as good.")]
    bad: Annotated[float | None, Option(help="The share (0.3) or number that count as bad.")]
    min_lists: Annotated[int | None, Option(help="Prune features that vary in fewer lists (2).")]
    always_rerank: Annotated[
        bool | None, Option("--always-rerank", help="Even if cross-validation shows no gain.")
    ]
    seed: Annotated[int | None, Option(help="Seeds all random choices.")]


Format = Annotated[
    Literal["text", "jsonl"], Option(help="The best of each list, or the lists in their new order.")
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
    *(Evidence, TuningOptions, shared.Meaning, *shared.INPUT),
    within=group,
    example="wce rerank train dev.nbest.gz --references dev.de -o de.reranker",
)
def train(
    lists: shared.Lists,
    output: shared.ModelOutput,
    learner: Annotated[Literal[*LEARNERS], Option(help="How to learn.")] = "log-linear",  # type: ignore[valid-type]
    features: Annotated[list[str] | None, Option(help=_GROUPS)] = None,
    ratings: Annotated[
        bool, Option("--ratings", help="Learn from people's penalties, in place of references.")
    ] = False,
    **options: Any,
) -> None:
    """Train a reranker. It keeps the decoder's order unless cross-validation shows a gain."""
    model = wce.rerank.train(
        lists,
        learner=learner,
        features=",".join(features or ()) or None,
        ratings=ratings,
        **options,
    )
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
    *(Evidence, shared.Pooling, shared.TableColumns, shared.Meaning, *shared.INPUT),
    within=group,
    example="wce rerank apply test.nbest.gz --model de.reranker",
)
def apply(
    lists: shared.Lists,
    model: Annotated[str, file_option("A reranker.", "--model")],
    format: Format = "text",
    output: shared.Output = None,
    **options: Any,
) -> None:
    """Write the best hypothesis of each list, or the lists in their new order."""
    evidence = [options.pop(name, None) for name in ("syntax", "source_syntax", "columns")]
    opened = wce.rerank.Reranker.load(model)
    inputs = Inputs(lists, **options)
    _write_rankings(lambda write: opened._map(write, inputs, *evidence), format, output)


@command(
    *(shared.Pooling, shared.TableColumns, shared.Meaning, *shared.INPUT),
    within=group,
    example="wce rerank mbr test.nbest.gz --metric bleu",
)
def mbr(
    lists: shared.Lists,
    metric: Annotated[Metric, Option(help="How to compare two hypotheses.")] = "chrf",
    scale: Annotated[float, Option(help="A reference weighs exp(scale * score).")] = 0.0,
    format: Format = "text",
    source: shared.Source = None,
    output: shared.Output = None,
    **options: Any,
) -> None:
    """Choose the hypothesis that is most like the others. It needs no training."""
    score, corpus = (
        utilities(metric, scale),
        Corpus(Inputs(lists, source=source, **options), whole_lists=True),
    )
    _write_rankings(lambda write: corpus.map(lambda it: write(it, score(it))), format, output)


@command(
    *(Evidence, TuningOptions, shared.Meaning, *shared.INPUT),
    within=group,
    example="wce rerank evaluate dev.nbest.gz --references dev.de --learner svm --learner ordinal",
)
def evaluate(
    lists: shared.Lists,
    learner: Annotated[
        list[str] | None,
        Option(help=f"Repeatable, or with commas between: all, {', '.join(LEARNERS)}."),
    ] = None,
    features: Annotated[
        list[str] | None, Option(help=f"{_GROUPS} Repeat it for each rival.")
    ] = None,
    folds: Annotated[int, Option(help="The number of contiguous folds.")] = 5,
    trials: shared.Trials = 10_000,
    as_json: shared.Json = False,
    output: shared.Output = None,
    **options: Any,
) -> None:
    """Compare learners and groups of features by cross-validation."""
    learners = list(LEARNERS) if learner == ["all"] else ",".join(learner or ["log-linear"])
    options |= {"learners": learners, "features": features or (), "folds": folds, "trials": trials}
    found = wce.evaluation.compare_rerankers(lists, **options)
    if as_json:
        write_facts(found.to_dict(), True, output)
    else:
        write_text(found.table(), output)


@command(*shared.INPUT, within=group, example="wce rerank texts dev.nbest.gz -o to-parse.txt")
def texts(lists: shared.Lists, output: shared.Output = None, **options: Any) -> None:
    """Write the distinct hypotheses, split into words, for a parser to read."""

    def lines(batch: _core.Batch) -> bytes:
        texts = [" ".join(words) for words in batch.distinct_texts(False) if words]
        return _core.PlainLines(texts).content

    write_blocks(Corpus(Inputs(lists, **options)).map(lines), output)
