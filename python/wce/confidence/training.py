"""Trains a confidence model."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Unpack

from wce.base import progress
from wce.base.options import Classifier, Criterion, Options, Tagging, Text, choice, flag, seed_of
from wce.base.workers import Workers
from wce.confidence.adapting import adapt, starting_model
from wce.confidence.examples import Examples
from wce.confidence.heads import head_of
from wce.confidence.learners import learner
from wce.confidence.model import Model
from wce.confidence.pieces import VARIED, Kept, Piece, read_pieces
from wce.confidence.recipe import FeatureSet, Input, Recipe, open_corpus
from wce.errors import OptionError, warn
from wce.io.corpus import Corpus
from wce.io.files import FilePath
from wce.io.inputs import AnyInputs, Inputs, inputs_of, is_given
from wce.io.lines import LineSource, References, WordFeatures
from wce.lexicon import Lexicon

# The first wins a tie, as when the lists have no scores.
SCALES = (1.0, 0.3, 3.0, 0.1, 10.0, 0.03, 30.0, 0.01, 100.0)


def at_every_scale(recipe: Recipe) -> Recipe:
    return replace(recipe, scales=SCALES) if recipe.evidence["lists"] else recipe


@dataclass(frozen=True)
class Training:
    tagging: Tagging
    classifier: Classifier
    interactions: bool
    gaps: bool
    threshold_for: Criterion
    scale: float | None
    seed: int
    ratings: bool = False

    def __post_init__(self) -> None:
        learner(self.classifier)
        choice("threshold_for", self.threshold_for, Criterion)
        choice("tagging", self.tagging, Tagging)
        if self.interactions and self.classifier != "pls":
            raise OptionError("--interactions is for --classifier pls")

    def _reread(
        self, shard: Inputs, recipe: Recipe, scales: tuple[float, ...], threads: int
    ) -> Iterator[Piece]:
        corpus = Corpus(replace(shard, threads=threads), recipe.lexicon, labelled=True)
        return read_pieces(
            corpus, replace(recipe, scales=scales) if scales else None, [self.tagging], self.gaps
        )

    def run(
        self,
        shards: Sequence[Inputs],
        workers: Workers,
        lexicon: Lexicon | FilePath | None,
        features: FeatureSet | None,
        without: Collection[Input],
    ) -> Model:
        """The only shard may be a pipe, unless it goes to a cluster."""
        if self.ratings:
            unused = {
                "lexicon": lexicon,
                "features": features,
                "without": without,
                "gaps": self.gaps,
                "scale": self.scale,
            }
            unused |= {"interactions": self.interactions, "classifier": self.classifier != "pls"}
            unused |= {
                role: is_given(getattr(shards[0], role))
                for role in ("references", "tags", "word_features")
            }
            if given := [name for name, value in unused.items() if value]:
                raise OptionError(
                    f"--ratings starts from the built-in model, so it takes no {flag(given[0])}"
                )
            return adapt(shards, starting_model(shards[0]), self.threshold_for, self.seed)
        features = features or ("extended" if shards[0].lists is None else "paper")
        scale = SCALES[0] if self.scale is None else self.scale
        corpus, recipe = open_corpus(shards[0], lexicon, features, without, scale, labelled=True)
        recipe = at_every_scale(recipe) if self.scale is None else recipe
        if workers.client or len(shards) > 1:
            parts = [partial(self._reread, shard, recipe) for shard in shards]
            return self._model(Examples.of(parts, recipe, workers), corpus.text)
        kept = Kept(read_pieces(corpus, recipe, [self.tagging], self.gaps), recipe)
        with corpus.naming():
            return self._model(Examples.of([kept], recipe, workers), corpus.text)

    def _model(self, examples: Examples, text: Text) -> Model:
        learn, gaps, recipe = learner(self.classifier), None, examples.recipe
        rows = examples.to_learn(self.tagging, self.seed)
        if (
            recipe.features == "paper"
            and recipe.evidence["lists"]
            and not examples.survey[:, VARIED].any()
        ):
            message = "no list has two different hypotheses, so the paper's features say nothing"
            warn(f"{message}; give longer lists, or --features extended")
        with progress.track("Cross-validating on words"):
            fit = learn(replace(rows, interactions=bool(self.interactions)))
            words, facts = head_of(fit, self.threshold_for)
        training = {
            "classifier": self.classifier,
            "labels": "given tags" if examples.tagged else self.tagging,
            "threshold_for": self.threshold_for,
            "seed": self.seed,
            "sentences": len(examples.survey),
            **facts,
        }
        if self.gaps:
            with progress.track("Cross-validating on gaps"):
                rows = replace(examples, scales=(fit.scale,)).to_learn("gaps", self.seed)
                gaps, training["gaps"] = head_of(learn(rows), self.threshold_for)
        return Model(replace(examples.recipe, scales=(fit.scale,)), words, gaps, text, training)


def train(
    lists: AnyInputs = None,
    *,
    source: LineSource | None = None,
    translations: LineSource | None = None,
    word_features: WordFeatures = (),
    references: References | None = None,
    tags: LineSource | None = None,
    tagging: Tagging = "wer",
    lexicon: Lexicon | FilePath | None = None,
    features: FeatureSet | None = None,
    without: Collection[Input] = (),
    classifier: Classifier = "pls",
    interactions: bool = False,
    gaps: bool = False,
    threshold_for: Criterion = "mcc",
    scale: float | None = None,
    seed: int = 0,
    ratings: bool = False,
    **options: Unpack[Options],
) -> Model:
    """Trains on labels from `references`, from `tags`, or from those fields of the lists.

    Ten-fold cross-validation picks the classifier's settings, the scale and the threshold. It also
    fits the calibration.

    Parameters
    ----------
    lists
        The n-best lists: a file, an iterable with a list for each sentence, or `Inputs`.
    source
        The source sentences: a file, or a string for each.
    translations
        The sentences to judge, where they are not the best of each list.
    word_features
        Your own columns: for each, a file or a number for each word of each sentence.
    references
        A file, a string for each sentence, or several of either.
    tags
        `OK` or `BAD` for each word, in place of references.
    tagging
        How references tag the words.
    lexicon
        A `Lexicon` or its file. It adds columns, and needs the source.
    features
        Without it, the paper's unless there are no lists. Extended ones use each input that the
        data has.
    without
        Inputs to leave unused: `lists`, `source` or `logprobs`.
    classifier
        The kind of model.
    interactions
        Whether PLS-DA also gets the product of each pair of features.
    gaps
        Whether to learn where words are missing, too.
    threshold_for
        The measure that the threshold is picked for.
    scale
        Multiplies the scores. Without it, cross-validation picks.
    seed
        Seeds all random choices.
    ratings
        Whether to learn what reviewers mark, from each hypothesis's `ratings`, for `wce.review`.
    **options
        How to read and split the text, as for `Inputs`.

    Returns
    -------
    Model
        It holds the lexicon and the text options.

    Examples
    --------
    >>> model = wce.train("examples/sample.nbest", references="examples/sample.de")
    >>> len(model.feature_names)
    36
    """
    plan = Training(
        tagging, classifier, interactions, gaps, threshold_for, scale, seed_of(seed), ratings
    )
    inputs = inputs_of(lists, options, source, translations, word_features, references, tags)
    return plan.run([inputs], Workers(None, inputs.threads), lexicon, features, without)
