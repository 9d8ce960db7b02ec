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
    """Trains a reranker for BLEU.

    Five-fold cross-validation picks the learner's one `setting`: its penalty, epochs or rounds.
    If that shows no clear gain, the model keeps the decoder's order, unless `always_rerank`.
    `good` and `bad` are the sizes of those sets, as shares or counts. A feature that tells
    hypotheses apart in fewer than `min_lists` lists is pruned.
    """
    groups = default_groups(lexicon, syntax) if features is None else parse_groups(features)
    plan = Tuning(learner, groups, setting, good, bad, min_lists, always_rerank, seed)
    extractor = Extractor.open(groups, lexicon, syntax, source_syntax)
    corpus, data = collect(
        inputs_of(lists, options, source, references=references), extractor, columns
    )
    with corpus.naming(), progress.track("Cross-validating"):
        found = fit(data, np.arange(len(data.family), dtype=np.uint32), plan, corpus.threads)
    heaviest_first = np.argsort(-np.abs(found.effects), kind="stable")[
        : np.count_nonzero(found.weights)
    ]
    weights = {data.names[column]: float(found.weights[column]) for column in heaviest_first}
    return Reranker(weights, extractor.lexicon, corpus.text, found.facts)
