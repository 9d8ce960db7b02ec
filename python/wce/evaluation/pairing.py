"""Sets each reviewed segment beside the ratings of its text, and counts where they agree."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from wce import _core
from wce.base.arrays import Bools, Floats, Indices, Texts
from wce.errors import InputError, warn
from wce.evaluation.score_files import ScoreLine, Scores
from wce.io.corpus import Corpus

_LEVELS = {None: 1, "minor": 1, "major": 2}


class Words(NamedTuple):
    """`rated` and `marked` count a word's characters once for each rating."""

    document: Indices
    doubt: Floats
    flagged: Bools
    rated: Floats
    marked: Floats


class Segments(NamedTuple):
    """`major` and `penalty` are sums over the `ratings`.

    `overlap` is WMT's credit, then the characters in our spans and in the raters'. `pairs` counts
    characters over pairs of raters: all, those that the first marks, and those that both mark.
    """

    document: Indices
    system: Texts
    size: Floats
    risk: Floats
    expected: Floats
    ratings: Floats
    major: Floats
    penalty: Floats
    overlap: Floats
    pairs: Floats


def _field(item: Any, name: str) -> Any:
    return item.get(name) if isinstance(item, Mapping) else getattr(item, name)


def _levels(spans: list[Any], length: int) -> Indices:
    """For each character: 0, or 1 in a minor span, or 2 in a major one."""
    levels = np.zeros(length, np.int64)
    for span in spans:
        own = levels[_field(span, "start") : _field(span, "end")]
        np.maximum(own, _LEVELS[_field(span, "severity")], out=own)
    return levels


def _counted(line: ScoreLine, document: int, rated: Any) -> tuple[Any, Any]:
    *_, system, text, ratings = rated
    majors, penalties, errors = zip(*ratings, strict=True)
    inked = np.fromiter((not it.isspace() for it in text), bool, len(text))
    ours = _levels(_field(line.item, "spans"), len(text))
    theirs = np.array([_levels(it, len(text)) for it in errors])
    votes, count = (theirs > 0).sum(axis=0) * inked, len(ratings)
    credit = ((ours * theirs > 0) * (1 + (ours == theirs))).sum() / 2
    overlap = credit, count * (ours > 0).sum(), (theirs > 0).sum()
    pairs = count * (count - 1) * inked.sum(), (count - 1) * votes.sum(), votes @ (votes - 1)

    places = [(_field(it, "start"), _field(it, "end")) for it in _field(line.item, "words")]
    starts, ends = np.array(places, np.int64).reshape(-1, 2).T
    sums = np.pad(np.cumsum([inked * count, votes], axis=1), [(0, 0), (1, 0)])
    words = [np.full(len(starts), document), 1 - line.confidences, ~line.ok]
    # What `score` writes has no risk, and its expected error stands in.
    error, risk, expected = (
        _field(line.item, it) for it in ("expected_error", "risk", "expected_penalty")
    )
    guesses = (error, error * inked.sum()) if risk is None else (risk, expected)
    return [*words, *(sums[:, ends] - sums[:, starts])], [
        *(document, system or "", inked.sum(), *map(float, guesses)),
        *(count, sum(majors), sum(penalties), overlap, pairs),
    ]


def pair(scores: Scores, pools: Corpus) -> tuple[Words, Segments]:
    """By text, and where that is not enough, by id and engine. Segments with no rating are left."""
    by_text = defaultdict[str | None, list[Any]](list)
    for batch in pools.map(_core.Batch.rated):
        for rated in batch:
            by_text[rated[3]].append(rated)
    documents, found = dict[object, int](), []
    strays = list[ScoreLine]()
    for line in scores.lines:
        if line.item is None:
            raise InputError(
                "plain numbers have no places; give what `wce review` writes", scores.name
            )
        if isinstance(line.item, Mapping) and line.item.get("offsets") == "utf-16":
            cause = (
                "its offsets are UTF-16 units, and ratings count characters; leave out --offsets"
            )
            raise InputError(cause, scores.name, line.line)
        same, system = by_text[line.text], _field(line.item, "system")
        if not same:
            strays.append(line)
            continue
        rated = max(same, key=lambda it: (it[0] == line.id, it[2] == system, bool(it[4])))
        same.remove(rated)
        if not rated[4]:
            continue
        document = documents.setdefault(rated[0] if rated[1] is None else rated[1], len(documents))
        try:
            found.append(_counted(line, document, rated))
        except (ValueError, TypeError, LookupError, AttributeError):
            raise InputError("expected what `wce review` writes", scores.name, line.line) from None
    if not any(len(words[0]) for words, _ in found):
        raise InputError(f'none of its texts has "ratings" in {pools.name}', scores.name)
    if strays:
        count = f"{len(strays):,} of its {len(scores.lines):,} texts"
        message = f"{scores.name}: {count} are not in {pools.name}, and are left out"
        warn(message)
    words, segments = (zip(*it, strict=True) for it in zip(*found, strict=True))
    return Words(*map(np.concatenate, words)), Segments(*map(np.array, segments))
