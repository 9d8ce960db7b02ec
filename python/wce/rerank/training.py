"""Trains a reranker."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from wce.base import progress
from wce.base.options import RAW_TEXT, Options
from wce.confidence.builtin import reviewer_for
from wce.errors import OptionError
from wce.io.corpus import Corpus
from wce.io.files import FilePath
from wce.io.inputs import AnyInputs, Inputs, inputs_of, is_given
from wce.io.lines import LineSource, References
from wce.lexicon import Lexicon, open_lexicon
from wce.rerank.dataset import collect
from wce.rerank.features import Extractor, parse_groups
from wce.rerank.model import Reranker
from wce.rerank.selection import Tuning, fit
from wce.rerank.syntax import open_syntax


def open_lists(
    inputs: Inputs, lexicon: Lexicon | FilePath | None, ratings: bool = False
) -> tuple[Corpus, Lexicon | None]:
    opened = open_lexicon(lexicon, inputs._options())
    if ratings and not opened:
        inputs = replace(inputs, **RAW_TEXT | inputs._options())
    return Corpus(inputs, opened, labelled=not ratings, whole_lists=True), opened


def default_groups(
    corpus: Corpus, lexicon: object, syntax: object, ratings: bool = False
) -> list[str]:
    """Ratings are too few and too noisy for a weight on each word."""
    wanted = {
        "columns": True,
        "decoder,length,consensus,words": not ratings,
        "meaning": corpus.encoder is not None,
        "model1": lexicon is not None,
        "pos-ngrams,chunks,fragments": syntax is not None,
        "systems": ratings or corpus.opening(True).has_systems(),
    }
    return parse_groups(",".join(groups for groups, is_on in wanted.items() if is_on))


def train(
    lists: AnyInputs,
    *,
    references: References | None = None,
    source: LineSource | None = None,
    lexicon: Lexicon | FilePath | None = None,
    syntax: Any = None,
    source_syntax: Any = None,
    columns: LineSource | None = None,
    learner: str = "log-linear",
    features: str | Iterable[str] | None = None,
    setting: float | None = None,
    good: float = 0.3,
    bad: float = 0.3,
    min_lists: int = 2,
    always_rerank: bool = False,
    seed: int = 0,
    ratings: bool = False,
    **options: Unpack[Options],
) -> Reranker:
    """Trains a reranker for BLEU or for people's penalties, with five-fold cross-validation.

    Parameters
    ----------
    lists
        The n-best lists: a file, an iterable with a list for each sentence, or `Inputs`.
    references
        A file, a string for each sentence, or several of either.
    source
        The source sentences: a file, or a string for each.
    lexicon
        A `Lexicon` or its file. It adds columns, and needs the source.
    syntax
        Parses of the hypotheses: a file, `spacy:NAME`, or a spaCy pipeline.
    source_syntax
        Parses of the source, likewise.
    columns
        Your own features, with a line for each hypothesis.
    learner
        How to learn.
    features
        Groups of features, as a sequence or with commas between.
    setting
        The learner's penalty, epochs or rounds. Without it, cross-validation picks.
    good
        The share or number of each list that counts as good.
    bad
        The share or number that counts as bad.
    min_lists
        A feature that tells hypotheses apart in fewer lists is pruned.
    always_rerank
        Whether to rerank even if cross-validation shows no clear gain.
    seed
        Seeds all random choices.
    ratings
        Whether to learn from each hypothesis's `ratings`, in place of references.
    **options
        How to read and split the text, as for `Inputs`.

    Returns
    -------
    Reranker
        If there is no clear gain, it keeps the decoder's order, or takes the best engine.

    Examples
    --------
    >>> reranker = wce.rerank.train("examples/sample.nbest", references="examples/sample.de")
    >>> reranker.describe()["training"]["learner"]
    'log-linear'
    """
    inputs = inputs_of(lists, options, source, references=references)
    if ratings and is_given(inputs.references):
        raise OptionError("give --ratings or --references, not both")
    corpus, opened = open_lists(inputs, lexicon, ratings)
    groups = (
        default_groups(corpus, lexicon, syntax, ratings)
        if features is None
        else parse_groups(features)
    )
    plan = Tuning(learner, groups, setting, good, bad, min_lists, always_rerank, seed)
    reviewer = reviewer_for(corpus.encoder) if "systems" in groups else None
    extractor = Extractor(groups, opened, open_syntax(syntax), open_syntax(source_syntax), reviewer)
    data = collect(corpus, extractor, columns, ratings)
    with corpus.naming(), progress.track("Cross-validating"):
        found = fit(data, np.arange(len(data.family), dtype=np.uint32), plan, corpus.threads)
    heaviest_first = np.argsort(-np.abs(found.effects), kind="stable")[
        : np.count_nonzero(found.weights)
    ]
    weights = {data.names[column]: float(found.weights[column]) for column in heaviest_first}
    encoder = corpus.encoder.record if corpus.encoder else None
    return Reranker(weights, extractor.lexicon, corpus.text, found.facts, reviewer, encoder)
