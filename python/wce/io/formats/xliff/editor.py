"""Writes edits into an XLIFF file. Only text that differs is touched. Codes keep their bytes."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from wce.io.formats.document import INLINE_CODE, Edit, Refuse
from wce.io.formats.inline import Code, Inline, Shown, Text, is_wrapping
from wce.io.formats.markup import XML_SPACE, Element, name
from wce.io.formats.original import Original, Splice
from wce.io.formats.parts import shared_out
from wce.io.formats.xliff import states
from wce.io.formats.xliff.units import UnitPart, child, inlines, parts_of

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Without `xml:space`, a reader may fold any of these into one space.
_FOLDED_SPACE = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
_PRESERVED = ' xml:space="preserve"'
_ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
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

    def attribute(self, element: Element, wanted: str) -> re.Match[str] | None:
        tag = self.tags[element].start
        found = _ATTRIBUTE.finditer(self.original.text, tag.start, tag.stop)
        return next((it for it in found if it[1] == wanted), None)

    def setting(self, element: Element, attribute: str, value: str) -> Splice:
        if found := self.attribute(element, attribute):
            return Splice(*found.span(2 if found[3] is None else 3), value)
        after_name = self.tags[element].start.start + 1 + len(_tag_like(element, name(element)))
        return Splice(after_name, after_name, f' {attribute}="{value}"')


def _tag_like(element: Element, local: str) -> str:
    """A name as the file writes it in the `element`'s namespace."""
    return ":".join(filter(None, [element.prefix, local]))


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


def _splices(target: Inline, text: str, codes: dict[str, str], layout: _Layout) -> Iterator[Splice]:
    old = [_tokens(it.text, codes) for it in target.shown]
    # What is typed after protected text must not become a part of it.
    protected = {at for at, it in enumerate(target.shown) if it.is_fixed()}
    new = shared_out(old, _tokens(text, codes), protected)
    for (_, piece), before, after in zip(target.shown, old, new, strict=True):
        if before == after:
            continue
        place = layout.place(piece)
        xml = "".join(_as_xml(after, codes, layout.written(piece), layout.original.newline))
        if isinstance(piece, Text) and piece.side == "text" and not layout.tags[piece.element].end:
            tag = _tag_like(piece.element, name(piece.element))
            yield Splice(place.start - len("/>"), place.start, f">{xml}</{tag}>")
        else:
            yield Splice(place.start, place.stop, xml)


def _needs_preserving(element: Element, edit: Edit) -> bool:
    """Whether the edit brings white space that would be folded in this element."""
    said = (it.get(XML_SPACE) for it in [element, *element.iterancestors()])
    old, new = (len(_FOLDED_SPACE.findall(it or "")) for it in (edit.segment.target, edit.text))
    return new > old and next(filter(None, said), None) != "preserve"


def _new_target(part: UnitPart, edit: Edit, codes: dict[str, str], layout: _Layout) -> Splice:
    """It comes after the source, on a line of its own if that has one."""
    assert part.source is not None
    holder, text = part.source.getparent(), layout.original.text
    last = part.source if (cut := child(holder, "seg-source")) is None else cut
    start, end = layout.tags[part.source].start.start, layout.tags[last].end.stop
    indent = text[text.rfind(">", 0, start) + 1 : start]
    xml = "".join(_as_xml(_tokens(edit.text, codes), codes, "", layout.original.newline))
    tag, space = _tag_like(part.source, "target"), _PRESERVED * _needs_preserving(holder, edit)
    return Splice(end, end, f"{indent}<{tag}{space}>{xml}</{tag}>")


def _fault(edit: Edit, source: Inline, target: Inline) -> str | None:
    """An edit may have each code as often as the translation or its source does, and no other."""
    part, text = edit.segment.place, edit.text
    # XLIFF 2 has an element for each such character, which an edit may keep.
    if new := Counter(_NOT_IN_XML.findall(text)) - Counter(_NOT_IN_XML.findall(target.text)):
        return f"the character {next(iter(new))!a} would spoil the file"
    if part.target is None and name(part.source) != "source":
        return (
            "its unit is cut into segments, and has no target for this one; open it in a CAT tool"
        )
    for code in sorted(set(re.findall(INLINE_CODE, source.text + target.text + text))):
        fewest, most = sorted([source.text.count(code), target.text.count(code)])
        if most and source.has_choices():
            fewest, most = min(fewest, 1), len(text)
        if not fewest <= text.count(code) <= most:
            return f"the edit {'loses' if text.count(code) < fewest else 'adds'} the code {code}"
    if _is_nested(target.text) and not _is_nested(text):
        return "the order of its codes would spoil the file"
    return None


def _is_nested(text: str) -> bool:
    codes, open_codes = re.findall(INLINE_CODE, text), list[str]()
    present = set(codes)
    for code in codes:
        if code.replace("<", "</") in present:
            open_codes.append(code)
        elif code.startswith("</") and (opening := code.replace("/", "")) in present:
            last_opened = open_codes.pop() if open_codes else None
            if last_opened != opening:
                return False
    return True


def _states(parts: list[UnitPart], layout: _Layout) -> Iterator[Splice]:
    """A person has dealt with these. A state that several segments share waits for all of them."""
    waiting = [part for part in parts if states.awaits_review(part)]
    done, units = Counter(map(states.holder, waiting)), dict.fromkeys(it.unit for it in waiting)
    sharing = Counter(states.holder(part) for unit in units for part in parts_of(unit))
    for holder, count in done.items():
        if count == sharing[holder]:
            yield layout.setting(holder, "state", "translated")
            # It said more of the state that was.
            if finer := layout.attribute(holder, "subState"):
                yield Splice(*finer.span(), "")


def edited(original: Original, root: Element, edits: list[Edit], refuse: Refuse) -> bytes:
    layout, splices, done = _Layout(original, root), list[Splice](), list[UnitPart]()
    preserved = set[Element]()
    for edit in edits:
        part = edit.segment.place
        source, target = inlines(part.pieces())
        if edit.changes_text() and (cause := _fault(edit, source, target)):
            refuse(edit.segment, cause)
            continue
        done.append(part)
        codes = _codes(source, layout) | _codes(target, layout)
        if part.target is None:
            splices.append(_new_target(part, edit, codes, layout))
            continue
        splices += _splices(target, edit.text, codes, layout)
        if _needs_preserving(part.target, edit):
            preserved.add(next(part.target.iterancestors("{*}target"), part.target))
    splices += (layout.setting(it, "xml:space", "preserve") for it in preserved)
    return original.spliced([*splices, *_states(done, layout)], "xmlcharrefreplace")
