"""The confidence paper's whole comparison, on the user's data."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count
from typing import Any, Unpack

from wce import _core
from wce.base import progress
from wce.base.options import is_given, listed, only, takes_options
from wce.base.workers import Workers
from wce.confidence.examples import Examples
from wce.confidence.pieces import Kept, Piece, read_pieces
from wce.confidence.recipe import open_corpus
from wce.confidence.training import at_every_scale
from wce.errors import InputError, OptionError
from wce.evaluation.methods import covering
from wce.evaluation.options import ExperimentOptions, TestPart
from wce.evaluation.results import Results, prepare_folder
from wce.evaluation.score_files import read_scores
from wce.evaluation.study import Contest, study
from wce.io.corpus import Corpus
from wce.io.files import is_path
from wce.io.inputs import ROLES, AnyInputs, Inputs, inputs_of

TEST_SHARE = 0.2


def _checksums(inputs: Mapping[str, object]) -> list[dict[str, str | None]]:
    """An input in memory or on a pipe has no path or checksum."""
    found = []
    for role, given in inputs.items():
        several = isinstance(given, list | tuple) and given and isinstance(given[0], os.PathLike)
        for item in given if several and isinstance(given, list | tuple) else [given]:
            path = digest = None
            if is_path(item) and os.path.isfile(item):
                with open(path := os.fspath(item), "rb") as file:
                    digest = hashlib.file_digest(file, "sha256").hexdigest()
            if is_given(item):
                found.append({"role": role, "path": path, "sha256": digest})
    return found


def _split(pieces: list[Piece], test_share: float) -> tuple[list[Piece], list[Piece]]:
    left = sum(len(it.survey) for it in pieces)
    left -= round(test_share * left)
    train, test = list[Piece](), list[Piece]()
    for survey, values, words, labels in pieces:
        row = survey.length[:left].sum()
        for part, own, rows in (
            (train, slice(left), slice(row)),
            (test, slice(left, None), slice(row, None)),
        ):
            own_labels = {name: it[rows] for name, it in labels.items()}
            part.append(Piece(survey[own], values[rows], words[rows], own_labels))
        left = max(0, left - len(survey))
    return train, test


def _test_inputs(inputs: Inputs, options: Mapping[str, Any]) -> Inputs | None:
    """Gives the separate test part, if there is one."""
    files = {name.removeprefix("test_"): it for name, it in only(TestPart, options).items()}
    if not files:
        return None
    others = inputs_of(files.get("lists"), inputs._options() | files)
    if others.lists is None and others.translations is None:
        raise OptionError("the other test files need --test-lists")
    if "test_share" in options:
        raise OptionError("give --test-share or --test-lists, not both")
    return others


@takes_options
def experiment(lists: AnyInputs = None, **options: Unpack[ExperimentOptions]) -> Results:
    """Benchmarks methods of word confidence: the best single feature, naive Bayes and PLS-DA.

    Each is trained on the first part of the corpus, and tested on the rest. Your own `estimators`
    or `scores` add rows to the table, and so do extended `features`, `word_features` and the
    boosted `classifier`.

    Parameters
    ----------
    lists
        The translations of each sentence. Give the name of a file, a table, `TokenLists`, an
        iterable with a list of hypotheses for each sentence, or `Inputs`.
    **options

    Returns
    -------
    Results
        All the measures. Its `table` method gives the paper's table, and `save` writes the report.

    Examples
    --------
    >>> dev = wce.Inputs("examples/sample.nbest", references="examples/sample.de")
    >>> results = wce.evaluation.experiment(dev, tagging="wer", trials=10)
    >>> results.taggings["wer"]["methods"][0]["name"]
    'Best single feature'
    """
    inputs, output, scores = (
        inputs_of(lists, options),
        options.get("output"),
        options.get("scores", {}),
    )
    others = _test_inputs(inputs, options)
    share = None if others else options.get("test_share")
    share = TEST_SHARE if share is None and not others else share
    if output is not None:
        prepare_folder(output, options["figure_format"])
    read = {name: read_scores(it, name) for name, it in scores.items()}
    taggings = [tagging] if (tagging := options.get("tagging")) else ["wer", "per", "perr"]
    corpus, recipe = open_corpus(inputs, {"features": "paper", **options}, trains=True)
    recipe, workers = at_every_scale(recipe), Workers(None, corpus.threads)
    pieces = read_pieces(corpus, recipe, taggings)
    parts: Iterable[Iterable[Piece]]
    if others:
        parts = pieces, read_pieces(Corpus(others, recipe.lexicon, labelled=True), recipe, taggings)
    else:
        parts = _split(list(pieces), share or 0)
    train, test = (Examples.of([Kept(it, recipe)], recipe, workers) for it in parts)
    if not test.lengths.any():
        raise InputError("the test part has no words", corpus.name)
    given = {name: covering(it, train, test) for name, it in read.items()}
    contest, studies = Contest(recipe.paper_names() or recipe.names, given, options), {}
    with corpus.naming(), progress.track("Comparing methods") as report:
        steps = map(report, count(1))
        for name in taggings[:1] if train.tagged else taggings:
            both = train.to_learn(name, options["seed"]), replace(test, label=name)
            studies["tags" if train.tagged else name] = study(contest, *both, steps.__next__)
    files = {role: getattr(inputs, role) for role in ROLES} | {"lexicon": options.get("lexicon")}
    files |= {f"test_{role}": getattr(others, role, None) for role in ROLES}
    files |= {f"scores of {name}": it for name, it in scores.items()}
    settings = {
        name: options.get(name) for name in ("classifier", "threshold_for", "trials", "seed")
    }
    settings |= {"test_share": share, "interactions": bool(options.get("interactions"))}
    settings |= {"features": recipe.features, "without": listed(options.get("without", ()))}
    sizes = {
        name: {"sentences": len(it.lengths), "words": int(it.lengths.sum())}
        for name, it in {"train": train, "test": test}.items()
    }
    settings |= inputs._options() | corpus.text
    results = Results(_core.VERSION, settings, _checksums(files), sizes, studies)
    if output is not None:
        results.save(output, options["figure_format"])
    return results
