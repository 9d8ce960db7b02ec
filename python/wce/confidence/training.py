"""Trains a confidence model."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Unpack

from wce import _core
from wce.base import progress
from wce.base.options import declared, flag, takes_options
from wce.base.workers import Workers
from wce.confidence.builtin import starting_model, with_judges
from wce.confidence.examples import Examples
from wce.confidence.heads import head_of
from wce.confidence.learners import learner, ratings, verdicts
from wce.confidence.learners.segments import SegmentExamples
from wce.confidence.model import Model
from wce.confidence.options import Learning, TrainOptions
from wce.confidence.pieces import Kept, Piece, read_pieces
from wce.confidence.recipe import Recipe, open_corpus
from wce.errors import OptionError, warn
from wce.io.corpus import Corpus
from wce.io.inputs import AnyInputs, Inputs, inputs_of
from wce.io.memory import with_memory
from wce.io.settings import PLAIN_TEXT, Owner, Text

# The first wins a tie, as when the lists have no scores.
SCALES = (1.0, 0.3, 3.0, 0.1, 10.0, 0.03, 30.0, 0.01, 100.0)


def at_every_scale(recipe: Recipe) -> Recipe:
    reads_scores = recipe.evidence.lists and not recipe.is_mixed
    return replace(recipe, scales=SCALES) if reads_scores else recipe


def _reviews(options: Mapping[str, Any], inputs: Inputs) -> bool:
    """Whether the model is to be one for `review`."""
    return bool(options.get("ratings")) or inputs.verdict_column is not None


def _refuse_unused(options: Mapping[str, Any], inputs: Inputs) -> None:
    reviews = _reviews(options, inputs)
    if inputs.memory is not None and not reviews:
        raise OptionError(
            "--memory is for --ratings and --verdict-column; "
            "with references or tags, give a --lexicon"
        )
    if options.get("interactions") and options["classifier"] != "pls":
        raise OptionError("--interactions is for --classifier pls")
    given = {role: getattr(inputs, role) for role in ("references", "tags", "word_features")}
    given |= {name: options.get(name) for name in (*declared(Learning), "tagging", "gaps", "scale")}
    for name, value in given.items() if reviews else ():
        if value and name != "seed" and value != declared(TrainOptions)[name].default:
            own = "--ratings" if options.get("ratings") else "--verdict-column"
            raise OptionError(f"{own} starts from the built-in model, and takes no {flag(name)}")


@dataclass(frozen=True)
class Reader:
    """Reads any shard's examples, on any machine. The `owner` fixes how its text is split."""

    recipe: Recipe
    owner: Owner | None
    labels: list[str]
    pairs: _core.PairModel | None = None

    def corpus(self, shard: Inputs) -> Corpus:
        has_ratings = "ratings" in self.labels
        return with_memory(Corpus(shard, self.owner, labelled=not has_ratings, all=has_ratings))

    def pieces(self, shard: Inputs, scales: tuple[float, ...], threads: int) -> Iterator[Piece]:
        if not scales:
            corpus = self.corpus(shard._with(threads=threads, memory=None))
            corpus.encoder = None
            return read_pieces(corpus, None, self.labels)
        corpus = self.corpus(shard._with(threads=threads))
        return read_pieces(corpus, replace(self.recipe, scales=scales), self.labels, self.pairs)


def train_on(
    shards: Sequence[Inputs],
    workers: Workers,
    options: Mapping[str, Any],
    related: Sequence[Inputs] = (),
) -> Model:
    """Turns the shards' labels into examples, and fits a model. This is the one trainer."""
    _refuse_unused(options, shards[0])
    if related and options["classifier"] != "logistic":
        raise OptionError("`related` is for --classifier logistic")
    start = None
    if _reviews(options, shards[0]):
        options = {**options, "verdict_column": shards[0].verdict_column}
        start = starting_model(shards[0]._options())
        corpus = Reader(start._recipe, start, ["ratings"]).corpus(shards[0])
        if judges := corpus.opening().judge_columns():
            start = with_judges(start, judges)
        reader = Reader(start._recipe, start, ["ratings"], start._raters and start._raters.pairs)
    else:
        corpus, recipe = open_corpus(shards[0], options, trains=True)
        labels = [options["tagging"], "gaps"] if options.get("gaps") else [options["tagging"]]
        reader = Reader(
            recipe if "scale" in options else at_every_scale(recipe), recipe.lexicon, labels
        )
    if workers.client or len(shards) > 1:
        parts = [partial(reader.pieces, shard) for shard in shards]
        return fit_model(Examples.of(parts, reader.recipe, workers), corpus.text, options, start)
    # The only shard may be a pipe, so it is read once and kept.
    kept = Kept(read_pieces(corpus, reader.recipe, reader.labels, reader.pairs), reader.recipe)
    others = [
        Kept(reader.pieces(it._with(**corpus.text), reader.recipe.scales, 1), reader.recipe)
        for it in related
    ]
    with corpus.naming():
        examples = replace(
            Examples.of([kept, *others], reader.recipe, workers), related=len(others)
        )
        return fit_model(examples, corpus.text, options, start)


def fit_model(
    examples: Examples, text: Text | None, options: Mapping[str, Any], start: Model | None
) -> Model:
    """Learns the words, and then any verdicts on pairs. Those alone leave the `start`'s words."""
    has_verdicts, segments = options.get("verdict_column") is not None, None
    if has_verdicts or options.get("ratings"):
        by_team = options.get("by_team", False)
        segments = SegmentExamples(replace(examples, seed=options["seed"]), by_team)
    if has_verdicts and not options.get("ratings"):
        assert start
        model = Model(start._recipe, start._words, None, text, start._training, start._raters)
    else:
        model = _fit_words(examples, segments, text, options, start)
    if segments is None or not has_verdicts:
        return model
    with progress.track("Cross-validating on pairs"):
        return verdicts.learn(segments, model)


def _fit_words(
    examples: Examples,
    segments: SegmentExamples | None,
    text: Text | None,
    options: Mapping[str, Any],
    start: Model | None,
) -> Model:
    """Runs the learner, then calibrates its outputs and picks a threshold."""
    recipe, seed, criterion = examples.recipe, options["seed"], options["threshold_for"]
    learn, gaps = learner(options["classifier"]), None
    is_paper = recipe.features == "paper" and recipe.evidence.lists
    with progress.track("Cross-validating on words"):
        if segments:
            labels, fit = "ratings", ratings.learn(segments, start, options.get("by_team", False))
        else:
            labels = "given tags" if examples.tagged else options["tagging"]
            rows = examples.to_learn(options["tagging"], seed)
            if is_paper and not examples.survey.varied.any():
                cause = "no list has two different hypotheses, so the paper's features say nothing"
                warn(f"{cause}; give longer lists, or --features extended")
            fit = learn(replace(rows, interactions=options.get("interactions", False)))
        words, facts = head_of(fit, criterion)
    training = {"classifier": options["classifier"], "labels": labels, "threshold_for": criterion}
    training |= {"seed": seed, "sentences": len(examples.survey), **facts}
    if options.get("gaps"):
        with progress.track("Cross-validating on gaps"):
            rows = replace(examples, scales=(fit.scale,)).to_learn("gaps", seed)
            gaps, training["gaps"] = head_of(learn(rows), criterion)
    # A model that knows no words, and got no text options, takes text however it is split.
    knows_words = not recipe.is_mixed or recipe.lexicon or options["classifier"] != "logistic"
    text = text if knows_words or text != PLAIN_TEXT else None
    return Model(replace(recipe, scales=(fit.scale,)), words, gaps, text, training, fit.raters)


@takes_options
def train(
    lists: AnyInputs = None, *, related: Sequence[AnyInputs] = (), **options: Unpack[TrainOptions]
) -> Model:
    """Trains a model that gives each word a confidence.

    It learns which words are right from `references`, from `tags`, or from those fields of the
    lists. With `ratings` or a `verdict_column`, it learns what your reviewers find, and makes a
    model for `review` and `filter`. Cross-validation picks the classifier's settings and the
    threshold, and calibrates the confidences.

    Parameters
    ----------
    lists
        The translations of each sentence. Give the name of a file, a table, `TokenLists`, an
        iterable with a list of hypotheses for each sentence, or `Inputs`.
    related
        More corpora with labels, for the `logistic` classifier. Each gets an intercept of its own,
        so it teaches which words are worse, and only `lists` says how many are wrong.
    **options

    Returns
    -------
    Model
        The trained model. It holds any lexicon, and remembers how its text was split into words.

    Examples
    --------
    >>> model = wce.train("examples/sample.nbest", references="examples/sample.de")
    >>> len(model.feature_names)
    36
    """
    inputs = inputs_of(lists, options)
    others = [inputs_of(it, {}) for it in related]
    return train_on([inputs], Workers(None, inputs.threads), options, others)
