"""Sets each verdict beside the ratings of its text, and counts where they agree."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from wce import _core
from wce.base.arrays import Bools, Floats, Indices, Texts
from wce.errors import InputError, OptionError, warn
from wce.evaluation.verdicts import ErrorSpan, Verdict, Verdicts, spans_of
from wce.io.corpus import Corpus
from wce.io.formats.tables import wmt
from wce.io.formats.tables.reader import Table
from wce.io.inputs import inputs_of
from wce.io.settings import RAW_TEXT


class Rated(NamedTuple):
    """A text with its ratings, and the language pair that its table gives it."""

    id: int | str
    group: int | str | None
    system: str | None
    text: str
    ratings: list[_core.Rating]
    # WMT's F1 is the mean over language pairs. It leaves out a row with `None` here.
    language_pair: str | None = ""
    # In WMT's table, the cells that name its row.
    names: dict[str, str] | None = None


class Words(NamedTuple):
    """`rated` and `marked` count a word's characters once for each rating."""

    document: Indices
    doubt: Floats
    flagged: Bools
    rated: Floats
    marked: Floats


class Segments(NamedTuple):
    """`major` and `penalty` are sums over the `ratings`, and `score` is their mean, or NaN.

    `overlap` is WMT's credit, then the characters in our spans and in the raters'. `pairs` counts
    characters over pairs of raters: all, those that the first marks, and those that both mark.
    """

    document: Indices
    system: Texts
    language_pair: Texts
    size: Floats
    risk: Floats
    expected: Floats
    ratings: Floats
    major: Floats
    penalty: Floats
    score: Floats
    overlap: Floats
    pairs: Floats


def _counts(spans: list[ErrorSpan], length: int) -> Indices:
    """Counts the minor spans, and the major ones, that each character lies in."""
    counts = np.zeros((2, length), np.int64)
    for span in spans:
        counts[int(span.is_major), span.start : span.end] += 1
    return counts


def _credit(ours: Indices, theirs: Indices) -> float:
    """A match of one severity gets full credit, and a match among what is left gets half."""
    same = np.minimum(ours, theirs).sum()
    return float(same + np.minimum(ours.sum(axis=0), theirs.sum(axis=0)).sum()) / 2


def _stretches(counts: Indices) -> Floats:
    """Stands in for the words of a system that has only spans. A major one is doubted more."""
    doubts = np.where(counts[1] > 0, 1.0, (counts[0] > 0) / 2)
    starts = np.flatnonzero(np.diff(doubts, prepend=-1))
    ends = np.append(starts[1:], len(doubts))[: len(starts)]
    return np.column_stack([starts, ends, doubts[starts], doubts[starts] > 0])


def _counted(verdict: Verdict, rated: Rated, document: int) -> tuple[Words, Segments]:
    length, count = len(rated.text), len(rated.ratings)
    inked = np.fromiter((not it.isspace() for it in rated.text), bool, length)
    ours = _counts(verdict.spans or [], length)
    theirs = np.array([_counts(spans_of(it.errors), length) for it in rated.ratings])
    votes = theirs.any(axis=1).sum(axis=0) * inked
    starts, ends, doubts, flags = (_stretches(ours) if verdict.words is None else verdict.words).T
    sums = np.pad(np.cumsum([inked * count, votes], axis=1), [(0, 0), (1, 0)])
    sizes, marked = sums[:, ends.astype(int)] - sums[:, starts.astype(int)]
    scored = [it.score for it in rated.ratings if it.score is not None]
    fields: dict[str, Any] = {
        "document": document,
        "system": rated.system or "",
        "language_pair": rated.language_pair,
        "size": inked.sum(),
        "risk": float(verdict.risk),
        "expected": float(
            verdict.risk * inked.sum() if verdict.expected is None else verdict.expected
        ),
        "ratings": count,
        "major": sum(it.has_major for it in rated.ratings),
        "penalty": sum(it.penalty for it in rated.ratings),
        "score": sum(scored) / len(scored) if scored else np.nan,
        "overlap": (sum(_credit(ours, it) for it in theirs), count * ours.sum(), theirs.sum()),
        "pairs": (
            count * (count - 1) * inked.sum(),
            (count - 1) * votes.sum(),
            votes @ (votes - 1),
        ),
    }
    return Words(np.full(len(starts), document), doubts, flags > 0, sizes, marked), Segments(
        **fields
    )


def rated_corpus(options: Mapping[str, Any]) -> Corpus:
    if options.keys() & {"references", "tags", "threshold_for"}:
        raise OptionError("--ratings takes no --references, --tags or --threshold-for")
    inputs = inputs_of(options["ratings"], {**RAW_TEXT, **options})
    return Corpus(inputs._with(meaning=None, encoder=None), all=True)


def read_rated(pools: Corpus) -> list[Rated]:
    texts = (it for batch in pools.map(_core.Batch.rated) for it in batch)
    found = [Rated(it.id, it.group, it.system, it.text, it.ratings) for it in texts]
    if not (isinstance(table := pools.document, Table) and table.is_long):
        return found
    rows = [table.row(it.id, it.system) for it in found]
    sets = [table.cell(row, "set_id") for row in rows]
    wanted = "official" if "official" in sets else None
    pairs = (f"{table.cell(row, 'source_lang')}-{table.cell(row, 'target_lang')}" for row in rows)
    columns = [name for name in wmt.ROW_KEYS if name in table.header]
    return [
        it._replace(
            language_pair=pair if wanted in (own, None) else None,
            names={name: table.cell(row, name).strip() for name in columns},
        )
        for it, row, pair, own in zip(found, rows, pairs, sets, strict=True)
    ]


def _joined(verdicts: Verdicts, rated: list[Rated], file: str) -> Verdicts:
    """Gives each row of a submission without texts the rated row that its other cells name."""
    if (named := verdicts.all[0].names) is None:
        return verdicts
    columns = [name for name in named if rated and name in (rated[0].names or ())]
    rows = {tuple((it.names or {})[name] for name in columns): it for it in rated}
    if not columns or len(rows) < len(rated):
        cause = f"it has no texts, and its other columns do not tell the rows of {file} apart"
        raise InputError(f"{cause}; it needs {', '.join(wmt.ROW_KEYS)}", verdicts.name)

    def with_text(verdict: Verdict) -> Verdict:
        row = rows.get(tuple((verdict.names or {})[name] for name in columns))
        return verdict._replace(id=row.id, system=row.system, text=row.text) if row else verdict

    return verdicts._replace(all=list(map(with_text, verdicts.all)))


def matched(verdicts: Verdicts, rated: list[Rated], file: str) -> dict[int, Verdict]:
    """Gives the verdict on each rated output that has one, by that output's place.

    A verdict is matched by its text, and where that is not enough or missing, by id and engine.
    """
    verdicts = _joined(verdicts, rated, file)
    places, found = defaultdict[object, list[int]](list), dict[int, Verdict]()
    for at, it in enumerate(rated):
        for key in (it.text, (str(it.id), it.system), (str(it.id), it.system, it.text)):
            places[key].append(at)
    strays = 0
    for verdict in verdicts.all:
        name = (str(verdict.id), verdict.system)
        keys = [name] if verdict.text is None else [(*name, verdict.text), verdict.text]
        free = next(
            filter(None, ([at for at in places[key] if at not in found] for key in keys)), []
        )
        fits = {
            at: (
                rated[at].id == verdict.id,
                rated[at].system == verdict.system,
                bool(rated[at].ratings),
            )
            for at in free
        }
        if fits:
            found[max(fits, key=fits.__getitem__)] = verdict
        strays += not fits
    found = {at: verdict for at, verdict in found.items() if rated[at].ratings}
    if not any(rated[at].text.strip() for at in found):
        raise InputError(f'none of its texts has "ratings" in {file}', verdicts.name)
    if strays:
        count = f"{strays:,} of its {len(verdicts.all):,} texts"
        warn(f"{verdicts.name}: {count} are not in {file}, and are left out")
    if unjudged := sum(
        bool(it.language_pair and it.ratings) for at, it in enumerate(rated) if at not in found
    ):
        warn(f"{verdicts.name}: it lacks {unjudged:,} rows of {file}, which are left out")
    return found


def counted(verdicts: dict[int, Verdict], rated: list[Rated], file: str) -> tuple[Words, Segments]:
    documents, found = dict[object, int](), []
    for at, verdict in verdicts.items():
        group = rated[at].id if rated[at].group is None else rated[at].group
        try:
            found.append(_counted(verdict, rated[at], documents.setdefault(group, len(documents))))
        except IndexError:
            raise InputError("a word lies outside the text", file, verdict.line) from None
    words, segments = (zip(*it, strict=True) for it in zip(*found, strict=True))
    return Words(*map(np.concatenate, words)), Segments(*map(np.array, segments))


def pair(verdicts: Verdicts, pools: Corpus) -> tuple[Words, Segments]:
    rated = read_rated(pools)
    return counted(matched(verdicts, rated, pools.name), rated, verdicts.name)
