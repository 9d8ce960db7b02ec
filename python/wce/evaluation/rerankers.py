"""Compares learners and groups of features, by contiguous folds."""

from dataclasses import asdict, dataclass
from typing import Any, Unpack, cast

import numpy as np

from wce.base import progress
from wce.base.arrays import Starts
from wce.base.options import listed, takes_options
from wce.errors import InputError
from wce.evaluation.options import CompareRerankersOptions
from wce.evaluation.tables import TableFormat, render
from wce.io.inputs import AnyInputs, inputs_of
from wce.rerank.dataset import Dataset, collect
from wce.rerank.features import parse_groups
from wce.rerank.learners import LEARNERS
from wce.rerank.metrics import Quality
from wce.rerank.selection import Plan, fit
from wce.rerank.training import open_lists


@dataclass(frozen=True, repr=False)
class RerankerResults:
    """Rerankers compared by cross-validation.

    Attributes
    ----------
    first_bleu
        The corpus BLEU of the decoder's own choices.
    oracle_bleu
        The corpus BLEU of the best hypothesis of each list, which no reranker can pass.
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
        """Gives the results as plain Python values.

        Returns
        -------
        dict
            What `wce rerank evaluate --json` writes.

        Examples
        --------
        >>> dev = wce.Inputs("examples/sample.nbest", references="examples/sample.de")
        >>> found = wce.evaluation.compare_rerankers(dev, folds=2, trials=10)
        >>> len(found.to_dict()["rerankers"])
        1
        """
        return asdict(self)

    def table(self, format: TableFormat = "text") -> str:
        """Sets the rerankers side by side.

        Parameters
        ----------
        format
            `text`, `markdown`, `latex` or `html`.

        Returns
        -------
        str
            A table with a row for each reranker.

        Examples
        --------
        >>> dev = wce.Inputs("examples/sample.nbest", references="examples/sample.de")
        >>> found = wce.evaluation.compare_rerankers(dev, folds=2, trials=10)
        >>> "log-linear" in found.table("markdown")
        True
        """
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
    data: Dataset, plan: Plan, folds: int, trials: int, threads: int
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
        "p_value": data.quality._p_value(
            chosen, data.rows.list_starts[:-1], trials, plan.options["seed"]
        ),
        "folds_reranked": reranked,
    }


@takes_options
def compare_rerankers(
    lists: AnyInputs, **options: Unpack[CompareRerankersOptions]
) -> RerankerResults:
    """Compares learners and groups of features for reranking, by cross-validation.

    Each reranker is trained on all the folds but one, and chooses in the fold that was left out.

    Parameters
    ----------
    lists
        The translations of each sentence. Give the name of a file, a table, `TokenLists`, an
        iterable with a list of hypotheses for each sentence, or `Inputs`.
    **options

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
    rivals, learners = options.get("features", ()), listed(options.get("learners", "log-linear"))
    sets = [parse_groups(it) for it in ([rivals] if isinstance(rivals, str) else rivals)]
    shared = {name: value for name, value in options.items() if name != "features"}
    if sets:
        shared["features"] = [group for groups in sets for group in groups]
    corpus, extractor = open_lists(inputs_of(lists, options), shared)
    plans = [
        Plan(learner, groups, options)
        for learner in (LEARNERS if learners == ["all"] else learners)
        for groups in sets or [extractor.groups]
    ]
    data, trials = collect(corpus, extractor, options.get("columns")), options["trials"]
    quality = cast(Quality, data.quality)
    with corpus.naming():
        found = [
            _cross_validate(data, it, options["folds"], trials, corpus.threads) for it in plans
        ]
    best, _ = max(found, key=lambda it: it[1]["test_bleu"])
    rows = [
        figures | {"p_value_to_best": quality._p_value(chosen, best, trials, options["seed"])}
        for chosen, figures in found
    ]
    return RerankerResults(quality.corpus_score(), quality.corpus_score(quality.oracle()), rows)
