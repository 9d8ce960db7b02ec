"""Trains a reranker."""

from collections.abc import Iterable
from typing import Any, Unpack

import numpy as np

from wce.base import progress
from wce.base.options import Options
from wce.io.files import FilePath
from wce.io.inputs import AnyInputs, inputs_of
from wce.io.lines import LineSource, References
from wce.lexicon import Lexicon
from wce.rerank.dataset import collect
from wce.rerank.features import Extractor, parse_groups
from wce.rerank.model import Reranker
from wce.rerank.selection import Tuning, fit


def default_groups(lexicon: object, syntax: object) -> list[str]:
    wanted = {"model1": lexicon, "pos-ngrams,chunks,fragments": syntax}
    extra = [groups for groups, given in wanted.items() if given is not None]
    return parse_groups(",".join(["decoder,length,consensus,words,columns", *extra]))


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
    **options: Unpack[Options],
) -> Reranker:
    """Trains a reranker for BLEU, with five-fold cross-validation.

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
    **options
        How to read and split the text, as for `Inputs`.

    Returns
    -------
    Reranker
        It keeps the decoder's order if there is no clear gain.

    Examples
    --------
    >>> reranker = wce.rerank.train("examples/sample.nbest", references="examples/sample.de")
    >>> reranker.describe()["training"]["learner"]
    'log-linear'
    """
    groups = default_groups(lexicon, syntax) if features is None else parse_groups(features)
    plan = Tuning(learner, groups, setting, good, bad, min_lists, always_rerank, seed)
    inputs = inputs_of(lists, options, source, references=references)
    extractor = Extractor.open(inputs, groups, lexicon, syntax, source_syntax)
    corpus, data = collect(inputs, extractor, columns)
    with corpus.naming(), progress.track("Cross-validating"):
        found = fit(data, np.arange(len(data.family), dtype=np.uint32), plan, corpus.threads)
    heaviest_first = np.argsort(-np.abs(found.effects), kind="stable")[
        : np.count_nonzero(found.weights)
    ]
    weights = {data.names[column]: float(found.weights[column]) for column in heaviest_first}
    return Reranker(weights, extractor.lexicon, corpus.text, found.facts)
