"""Compares learners and groups of features, by contiguous folds."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Unpack

import numpy as np

from wce.base import progress
from wce.base.arrays import Starts
from wce.base.options import Options, listed, whole
from wce.errors import InputError
from wce.evaluation.tables import TableFormat, render
from wce.io.files import FilePath
from wce.io.inputs import AnyInputs, inputs_of
from wce.io.lines import LineSource, References
from wce.lexicon import Lexicon
from wce.rerank.dataset import Dataset, collect
from wce.rerank.features import Extractor, parse_groups
from wce.rerank.quality import Quality
from wce.rerank.selection import Tuning, fit
from wce.rerank.syntax import open_syntax
from wce.rerank.training import default_groups, open_lists


@dataclass(frozen=True, repr=False)
class RerankerResults:
    """Rerankers compared by cross-validation.

    Attributes
    ----------
    first_bleu
        Of the decoder's choices.
    oracle_bleu
        Of the best choices.
    rerankers
        `test_bleu` is that of all the held-out choices, and `training_bleu` a mean over folds.
        `p_value` is of the difference from the first hypotheses, and `p_value_to_best` of that from
        the best reranker.

    Examples
    --------
    >>> dev = wce.Inputs("examples/sample.nbest", references="examples/sample.de")
    >>> found = wce.evaluation.compare_rerankers(dev, folds=2, trials=10)
    >>> found.oracle_bleu > found.first_bleu
    True
    """

    first_bleu: float
    oracle_bleu: float
    rerankers: list[dict[str, Any]]

    def __repr__(self) -> str:
        return self.table()

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def table(self, format: TableFormat = "text") -> str:
        head = "Learner,Features,Columns,Active,Training BLEU,Test BLEU,Gain,p,p to best"
        head += ",Folds reranked"
        cells = "{learner};{groups};{columns};{active:.1f};{training_bleu:.2f};{test_bleu:.2f};"
        cells += "{gain:+.2f};{p_value:.2g};{p_value_to_best:.2g};{folds_reranked}"
        rows = [
            cells.format(**it, groups=",".join(it["features"])).split(";") for it in self.rerankers
        ]
        first, oracle = (
            [name, "", "", "", "", f"{bleu:.2f}", "", "", "", ""]
            for name, bleu in (("First hypothesis", self.first_bleu), ("Oracle", self.oracle_bleu))
        )
        return render([head.split(","), first, *rows, oracle], format)


def _cross_validate(
    data: Dataset, plan: Tuning, folds: int, trials: int, threads: int
) -> tuple[Starts, dict[str, Any]]:
    """The held-out choices, and their figures."""
    every = np.arange(len(data.family), dtype=np.uint32)
    # A family goes where its first sentence lies.
    _, first, inverse = np.unique(data.family, return_index=True, return_inverse=True)
    fold_of = (first * folds // len(every))[inverse]
    if not fold_of.any():
        raise InputError("cross-validation needs sentences of different groups")
    chosen, training, reranked = np.empty(len(every), np.uint64), [], 0
    with progress.track(f"Cross-validating {plan.learner}", folds) as report:
        for fold in np.unique(fold_of):
            own, held = every[fold_of != fold], every[fold_of == fold]
            tuned = fit(data, own, plan, threads)
            weights = tuned.weights
            chosen[held] = data.choose(held, weights)
            training.append(data.quality._score(data.choose(own, weights)))
            reranked += tuned.reranks
            report(len(training))
    wanted, bleu = data.columns_of(plan.groups), data.quality._score(chosen)
    return chosen, {
        "learner": plan.learner,
        "features": plan.groups,
        "columns": int(wanted.sum()),
        "active": int(wanted[data.rows.columns].sum()) / len(data.is_empty),
        "training_bleu": float(np.mean(training)),
        "test_bleu": bleu,
        "gain": bleu - data.quality._score(data.rows.list_starts[:-1]),
        "p_value": data.quality._p_value(chosen, data.rows.list_starts[:-1], trials, plan.seed),
        "folds_reranked": reranked,
    }


def compare_rerankers(
    lists: AnyInputs,
    *,
    references: References | None = None,
    source: LineSource | None = None,
    lexicon: Lexicon | FilePath | None = None,
    syntax: Any = None,
    source_syntax: Any = None,
    columns: LineSource | None = None,
    learners: str | Sequence[str] = ("log-linear",),
    features: Sequence[str | Iterable[str]] = (),
    setting: float | None = None,
    good: float = 0.3,
    bad: float = 0.3,
    min_lists: int = 2,
    always_rerank: bool = False,
    folds: int = 5,
    trials: int = 10_000,
    seed: int = 0,
    **options: Unpack[Options],
) -> RerankerResults:
    """Runs `wce.rerank.train` on all but each fold.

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
    learners
        Their names.
    features
        Each item is a rival set of groups.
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
    folds
        The number of contiguous folds.
    trials
        Of the randomization test.
    seed
        Seeds all random choices.
    **options
        How to read and split the text, as for `Inputs`.

    Returns
    -------
    RerankerResults
        A row for each learner and set of features.

    Examples
    --------
    >>> dev = wce.Inputs("examples/sample.nbest", references="examples/sample.de")
    >>> found = wce.evaluation.compare_rerankers(dev, folds=2, trials=10)
    >>> found.rerankers[0]["learner"]
    'log-linear'
    """
    folds, trials = whole("folds", folds, 2, 100), whole("trials", trials, 1)
    sets = [parse_groups(it) for it in ([features] if isinstance(features, str) else features)]
    corpus, opened = open_lists(inputs_of(lists, options, source, references=references), lexicon)
    plans = [
        Tuning(learner, groups, setting, good, bad, min_lists, always_rerank, seed)
        for learner in listed(learners)
        for groups in sets or [default_groups(corpus, lexicon, syntax)]
    ]
    union = parse_groups({group for plan in plans for group in plan.groups})
    extractor = Extractor(union, opened, open_syntax(syntax), open_syntax(source_syntax))
    data = collect(corpus, extractor, columns)
    assert isinstance(data.quality, Quality)
    with corpus.naming():
        found = [_cross_validate(data, plan, folds, trials, corpus.threads) for plan in plans]
    best, _ = max(found, key=lambda it: it[1]["test_bleu"])
    rows = [
        figures | {"p_value_to_best": data.quality._p_value(chosen, best, trials, seed)}
        for chosen, figures in found
    ]
    return RerankerResults(
        data.quality.corpus_score(), data.quality.corpus_score(data.quality.oracle()), rows
    )
