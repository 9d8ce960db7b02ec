"""Trains a reranker."""

from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np

from wce.base import progress
from wce.base.options import takes_options
from wce.confidence.builtin import reviewer_for
from wce.errors import OptionError
from wce.io.corpus import Corpus
from wce.io.inputs import AnyInputs, Inputs, inputs_of
from wce.io.settings import RAW_TEXT
from wce.lexicon import open_lexicon
from wce.rerank.dataset import collect
from wce.rerank.features import Extractor, parse_groups
from wce.rerank.model import Reranker
from wce.rerank.options import RerankTrainOptions
from wce.rerank.selection import Plan, fit
from wce.rerank.syntax import open_syntax


def open_lists(inputs: Inputs, options: Mapping[str, Any]) -> tuple[Corpus, Extractor]:
    """Opens the corpus, and makes the extractor for the groups of features that suit it."""
    lexicon, ratings = (
        open_lexicon(options.get("lexicon"), inputs._options()),
        options.get("ratings"),
    )
    if ratings and inputs.references is not None:
        raise OptionError("give --ratings or --references, not both")
    if ratings and not lexicon:
        inputs = inputs._with(**RAW_TEXT | inputs._options())
    corpus = Corpus(inputs, lexicon, labelled=not ratings, reranks=True)
    syntax, source_syntax = (open_syntax(options.get(it)) for it in ("syntax", "source_syntax"))
    suited = {
        "columns": True,
        # Ratings are too few and too noisy for a weight on each word.
        "decoder,length,consensus,words": not ratings,
        "meaning": corpus.encoder,
        "model1": lexicon,
        "pos-ngrams,chunks,fragments": syntax,
        "systems": ratings or corpus.opening(True).has_systems(),
    }
    groups = parse_groups(options.get("features", [it for it, is_on in suited.items() if is_on]))
    reviewer = reviewer_for(corpus.encoder) if "systems" in groups else None
    return corpus, Extractor(groups, lexicon, syntax, source_syntax, reviewer)


@takes_options
def train(lists: AnyInputs, **options: Unpack[RerankTrainOptions]) -> Reranker:
    """Trains a reranker for BLEU or for people's penalties, with five-fold cross-validation.

    Parameters
    ----------
    lists
        The translations of each sentence. Give the name of a file, a table, `TokenLists`, an
        iterable with a list of hypotheses for each sentence, or `Inputs`.
    **options

    Returns
    -------
    Reranker
        The trained reranker. If there is no clear gain, it keeps the decoder's order, or takes the
        best engine.

    Examples
    --------
    >>> reranker = wce.rerank.train("examples/sample.nbest", references="examples/sample.de")
    >>> reranker.describe()["training"]["learner"]
    'log-linear'
    """
    corpus, extractor = open_lists(inputs_of(lists, options), options)
    plan = Plan(options["learner"], extractor.groups, options)
    data = collect(corpus, extractor, options.get("columns"), bool(options.get("ratings")))
    with corpus.naming(), progress.track("Cross-validating"):
        found = fit(data, np.arange(len(data.family), dtype=np.uint32), plan, corpus.threads)
    heaviest_first = np.argsort(-np.abs(found.effects), kind="stable")
    used = heaviest_first[: np.count_nonzero(found.weights)]
    weights = {data.names[column]: float(found.weights[column]) for column in used}
    encoder = corpus.encoder.record if corpus.encoder else None
    return Reranker(
        weights, extractor.lexicon, corpus.text, found.facts, extractor.reviewer, encoder
    )
