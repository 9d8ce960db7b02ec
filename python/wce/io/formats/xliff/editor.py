"""Writes edits into an XLIFF file. Only text that differs is touched. Codes keep their bytes."""

import html
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate, chain, groupby
from typing import NamedTuple

from wce.errors import InputError
from wce.io.formats.document import INLINE_CODE, Edit
from wce.io.formats.inline import Code, Inline, Shown, Text, is_wrapping
from wce.io.formats.markup import Element, name
from wce.io.formats.original import Original, Splice, decoded
from wce.io.formats.xliff.reader import Xliff, inlines

# The file has been parsed, so it is well-formed, and a `<` outside these can only start a tag.
_MARKUP = re.compile(
    r"""<!\[CDATA\[.*?]]>|(?P<whole><!--.*?-->|<\?.*?\?>)|(?P<end></[^>]*>)"""
    r"""|(?P<start><[^!](?:[^>"']|"[^"]*"|'[^']*')*>)""",
    re.DOTALL,
)


class _Tags(NamedTuple):
    """Where a node's start and end tags lie. An empty element or a comment has no end tag."""

    start: range
    end: range


class _Layout:
    """Where each node lies in the file's text, which lxml does not say."""

    def __init__(self, original: Original, root: Element) -> None:
        self.original, self.tags = original, dict[Element, _Tags]()
        nodes, parents = root.iter(), list[tuple[Element, range]]()
        for found in _MARKUP.finditer(original.text):
            here = range(*found.span())
            if found["end"]:
                node, start = parents.pop()
                self.tags[node] = _Tags(start, here)
            elif found["start"] and not found[0].endswith("/>"):
                parents.append((next(nodes), here))
            elif found["start"] or (found["whole"] and parents):
                self.tags[next(nodes)] = _Tags(here, range(here.stop, here.stop))

    def place(self, piece: Text | Code) -> range:
        node, (start, end) = piece.element, self.tags[piece.element]
        if isinstance(piece, Code) and is_wrapping(node):
            return start if piece.shape == "opening" else end
        if isinstance(piece, Code) or piece.side == "cp":
            return range(start.start, end.stop)
        if piece.side == "text":
            return range(start.stop, self.tags[node[0]].start.start if len(node) else end.start)
        if (after := node.getnext()) is not None:
            return range(end.stop, self.tags[after].start.start)
        return range(end.stop, self.tags[node.getparent()].end.start)

    def written(self, piece: Text | Code) -> str:
        place = self.place(piece)
        return self.original.text[place.start : place.stop]


def _tokens(text: str, codes: dict[str, str]) -> list[str]:
    """Its codes, and the characters between them."""
    parts = re.split(f"({INLINE_CODE})", text)
    return [token for part in parts for token in ([part] if part in codes else part)]


def _codes(inline: Inline, layout: _Layout) -> dict[str, str]:
    """For each code as it is shown, how the file writes it."""
    fixed = filter(Shown.is_fixed, inline.shown)
    codes = {it.text: layout.written(it.piece) for it in inline.shown if isinstance(it.piece, Code)}
    # A copy that is not shown stays where it is.
    codes.pop("", None)
    return codes | {it.text.strip(): layout.written(it.piece).strip() for it in fixed}


def _as_xml(tokens: list[str], codes: dict[str, str], old: str, newline: str) -> Iterator[str]:
    """Writes text in the manner of the `old`: in CDATA if that is, and with its entities."""
    spellings = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;", "\n": newline}
    spellings |= {html.unescape(entity): entity for entity in re.findall(r"&#?\w+;", old)}
    for is_code, run in groupby(tokens, codes.__contains__):
        if is_code:
            yield from (codes[token] for token in run)
        elif "<![CDATA[" in old:
            text = "".join(run).replace("]]>", "]]]]><![CDATA[>")
            yield f"<![CDATA[{text}]]>".replace("\n", newline)
        else:
            yield from (spellings.get(character, character) for character in run)


def _words(tokens: list[str]) -> list[tuple[str, ...]]:
    """Joins the letters of each word. In a script with no spaces, each stands alone."""
    words = list[tuple[str, ...]]()
    for is_word, run in groupby(tokens, lambda token: token.isalnum() and token < "\u0e00"):
        own = tuple(run)
        words += [own] if is_word else [(token,) for token in own]
    return words


def _shared_out(target: Inline, old: list[list[str]], tokens: list[str]) -> list[list[str]]:
    """Gives each of the target's pieces its part of the new tokens, so marks keep their words."""
    owners = [at for at, own in enumerate(old) for _ in own]
    before, after = _words([token for own in old for token in own]), _words(tokens)
    starts, new = [0, *accumulate(map(len, before))], [list[str]() for _ in old]
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    for step, start, _, first, last in matcher.get_opcodes():
        for at, token in enumerate(chain.from_iterable(after[first:last])):
            like = starts[start] + at if step == "equal" else starts[start] - (step == "insert")
            owner = owners[like] if like >= 0 else 0
            # What is typed after protected text must not become a part of it.
            is_barred = step == "insert" and target.shown[owner].is_fixed()
            new[min(owner + is_barred, len(new) - 1)].append(token)
    return new


def _splices(target: Inline, text: str, codes: dict[str, str], layout: _Layout) -> Iterator[Splice]:
    old = [_tokens(it.text, codes) for it in target.shown]
    new = _shared_out(target, old, _tokens(text, codes))
    for (_, piece), before, after in zip(target.shown, old, new, strict=True):
        if before == after:
            continue
        place = layout.place(piece)
        xml = "".join(_as_xml(after, codes, layout.written(piece), layout.original.newline))
        if isinstance(piece, Text) and piece.side == "text" and not layout.tags[piece.element].end:
            tag = ":".join(filter(None, [piece.element.prefix, name(piece.element)]))
            yield Splice(place.start - len("/>"), place.start, f">{xml}</{tag}>")
        else:
            yield Splice(place.start, place.stop, xml)


def edited(document: Xliff, content: bytes, edits: list[Edit]) -> bytes:
    """An edit may have each code as often as the translation or its source does, and no other."""
    original = decoded(content, document.name, document.root.getroottree().docinfo.encoding)
    layout, splices = _Layout(original, document.root), list[Splice]()
    for segment, text in edits:
        source, target = inlines(segment.place.pieces())
        for code in sorted(set(re.findall(INLINE_CODE, source.text + target.text + text))):
            fewest, most = sorted([source.text.count(code), target.text.count(code)])
            if not fewest <= text.count(code) <= most:
                verb = "loses" if text.count(code) < fewest else "adds"
                raise InputError(f"the edit {verb} the code {code}", document.name, segment.line)
        splices += _splices(target, text, _codes(source, layout) | _codes(target, layout), layout)
    return original.spliced(splices, "xmlcharrefreplace")
