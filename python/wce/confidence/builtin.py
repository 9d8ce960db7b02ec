"""The model that needs no training."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import as_file, files
from typing import Any, Literal, TypeAlias, Unpack, cast, get_args

from wce import _core
from wce.base.options import choice, takes_options
from wce.confidence.model import Model
from wce.confidence.options import ScoreCorpusOptions, ScoreOptions
from wce.confidence.recipe import Recipe
from wce.confidence.results import ScoredSentence
from wce.confidence.streams import SentenceStream
from wce.io.encoder import Encoder, open_encoder, wants_meaning
from wce.io.inputs import AnyInputs, inputs_of
from wce.io.nbest import ListLike

Builtin: TypeAlias = Literal["reference", "errors", "meaning"]


@cache
def builtin_model(name: Builtin = "reference") -> Model:
    """Gives one of the models that come with wce, and need no training.

    Parameters
    ----------
    name
        `reference` is behind `wce.score`, and says whether a post-editor would leave a word alone.
        `errors` is behind `wce.review`, and says whether a reviewer would leave it unmarked.
        `meaning` says the same with the help of an encoder.

    Returns
    -------
    Model
        The model. It is loaded once, and later calls give the same object.

    Examples
    --------
    >>> round(wce.builtin_model().threshold, 2)
    0.7
    """
    choice("name", name, Builtin)
    with as_file(files("wce.confidence").joinpath(f"{name}.wce")) as path:
        return Model.load(path)


@takes_options
def score(
    hypotheses: ListLike | None = None,
    scores: Sequence[float] | None = None,
    **options: Unpack[ScoreOptions],
) -> ScoredSentence:
    """Gives each word of one translation a confidence, with the built-in model.

    The best of the `hypotheses` is judged, unless you give another `translation`. A confidence is
    the probability that a post-editor would leave the word alone.

    Parameters
    ----------
    hypotheses
        The translations of one sentence, as strings with the best first, or as an `NBestList`.
    scores
        The decoder's log-probability of each hypothesis. With them, the list need not be sorted.
    **options

    Returns
    -------
    ScoredSentence
        The text that was judged, with a confidence for each word and the `spans` that are doubtful.

    Examples
    --------
    >>> beam = [f"Der Zug {verb} heute nicht" for verb in ("hält", "stoppt", "fährt")]
    >>> [word.word for word in wce.score(beam).words if not word.ok]
    ['hält']
    """
    return open_model(options).score(hypotheses, scores, **options)


@takes_options
def score_corpus(lists: AnyInputs = None, **options: Unpack[ScoreCorpusOptions]) -> SentenceStream:
    """Gives each word of many translations a confidence, with the built-in model.

    The results come in order, and are computed as you take them, so a corpus of any size fits in
    memory.

    Parameters
    ----------
    lists
        The translations of each sentence. Give the name of a file, a table, `TokenLists`, an
        iterable with a list of hypotheses for each sentence, or `Inputs`.
    **options

    Returns
    -------
    Iterator[ScoredSentence]
        A result for each sentence. A library that reads Arrow, such as polars, takes them all as a
        table.

    Examples
    --------
    >>> sum(1 for _ in wce.score_corpus("examples/sample.nbest"))
    40
    """
    return open_model(inputs_of(lists, options)._options()).score_corpus(lists, **options)


def open_model(options: Mapping[str, Any], default: Builtin = "reference") -> Model:
    """Opens the options' `model`. A built-in model's name stands for it, unless a file has it."""
    given = options.get("model")
    if isinstance(given, Model):
        return given
    if given is None or (given in get_args(Builtin) and not os.path.isfile(given)):
        default = "meaning" if wants_meaning(options) else default
        return builtin_model(cast(Builtin, given or default))
    return Model.load(given)


def reviewer_for(encoder: Encoder | None) -> Model:
    """Picks the best built-in model that works beside this encoder."""
    own = builtin_model("meaning")._encoder if encoder else None
    is_own = encoder and own and own["weights"] == encoder.record["weights"]
    return builtin_model("meaning" if is_own else "errors")


def with_pair_model(model: Model) -> Model:
    """A stored reviewer may have no model of pairs. The built-in one then finds its mismatches."""
    raters = model._raters
    if not raters or raters.pairs:
        return model
    builtin = builtin_model("errors")._raters
    assert builtin
    lines = raters.risk, raters.penalty
    raters = _core.Raters(
        raters.severity, raters.engines, *lines, raters.needs_evidence, builtin.pairs
    )
    return Model(model._recipe, model._words, model._gaps, model._text, model._training, raters)


def starting_model(options: Mapping[str, Any]) -> Model:
    """Gives the model that ratings add to. Another encoder's columns start with no weight."""
    encoder = open_encoder(options)
    start = reviewer_for(encoder)
    return with_encoder(start, encoder) if encoder and not start._encoder else start


def with_encoder(model: Model, encoder: Encoder) -> Model:
    """Adds the columns that the encoder's vectors give, with no weight."""
    evidence = model._recipe.evidence.with_meaning()
    recipe = replace(model._recipe, evidence=evidence, encoder=encoder.record)
    return _with_columns(model, recipe, _core.Columns.allowed("paper", evidence, False))


def with_judges(model: Model, columns: list[str]) -> Model:
    """Adds these columns of other models' judgments, with no weight."""
    recipe = replace(model._recipe, evidence=model._recipe.evidence.with_judges())
    return _with_columns(model, recipe, columns)


def _with_columns(model: Model, recipe: Recipe, columns: list[str]) -> Model:
    """Gives a built-in reviewer this recipe, with those of the columns that it lacks."""
    added = [name for name in columns if name not in recipe.names]
    head, scorer, raters = model._words, model._words.scorer, model._raters
    assert isinstance(scorer, _core.Boosted)
    assert raters

    def widened(line: _core.Linear) -> _core.Linear:
        return _core.Linear(line.weights + [0.0] * len(added), line.intercept, line.interactions)

    # The trees read a word's rates after its columns, so splits on those move along.
    trees = scorer.forest
    nodes = trees.nodes
    nodes[nodes[:, 0] >= len(recipe.names), 0] += len(added)
    trees = _core.Forest(nodes, trees.roots, trees.width + len(added))
    scorer = _core.Boosted(widened(scorer.linear), trees, scorer.rates)
    head = _core.Head(
        scorer, head.calibration, head.threshold, head.percentiles, head.wrong_percentiles
    )
    raters = _core.Raters(
        widened(raters.severity),
        raters.engines,
        raters.risk,
        raters.penalty,
        raters.needs_evidence,
        raters.pairs,
    )
    recipe = replace(recipe, names=recipe.names + added)
    return Model(recipe, head, model._gaps, model._text, model._training, raters)
