"""Shares an edited text out among the parts of the old one, so that each word keeps its look."""

from collections.abc import Container
from difflib import SequenceMatcher
from itertools import accumulate, chain, groupby


def _words(tokens: list[str]) -> list[tuple[str, ...]]:
    """Joins the letters of each word. In a script with no spaces, each stands alone."""
    words = list[tuple[str, ...]]()
    for is_word, run in groupby(tokens, lambda token: token.isalnum() and token < "\u0e00"):
        own = tuple(run)
        words += [own] if is_word else [(token,) for token in own]
    return words


def shared_out(
    old: list[list[str]], tokens: list[str], closed: Container[int] = ()
) -> list[list[str]]:
    """Gives each of the `old` parts its share of the new tokens, which are characters or codes.

    What is typed right after a part joins it, unless that part's number is among the `closed`.
    """
    owners = [at for at, own in enumerate(old) for _ in own]
    before, after = _words([token for own in old for token in own]), _words(tokens)
    starts, new = [0, *accumulate(map(len, before))], [list[str]() for _ in old]
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    for step, start, _, first, last in matcher.get_opcodes():
        for at, token in enumerate(chain.from_iterable(after[first:last])):
            like = starts[start] + at if step == "equal" else starts[start] - (step == "insert")
            owner = owners[like] if like >= 0 else 0
            is_barred = step == "insert" and owner in closed
            new[min(owner + is_barred, len(new) - 1)].append(token)
    return new
