"""Writes findings back into an XLIFF file, as notes and ITS quality marks."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import count

from lxml import etree

from wce._core import Findings, Mark
from wce.io.formats.document import Segment, note_lines
from wce.io.formats.markup import Element, name, own_tag
from wce.io.formats.xliff.reader import AUTHOR, Xliff, is_ours
from wce.io.formats.xliff.units import inlines, is_second_version

ITS = "http://www.w3.org/2005/11/its"
# This tells our marks from anyone else's.
_ANNOTATOR = "localization-quality-issue|wce"
# The ITS standard's type for each kind of issue. Any other mark is `uncategorized`.
_TYPES: dict[str | None, str] = {
    "omission": "omission",
    "addition": "addition",
    "untranslated": "untranslated",
    "garbled": "characters",
    "repetition": "duplication",
    "number": "numbers",
    "negation": "mistranslation",
    "placeholder": "markup",
    "glossary": "terminology",
    "mismatch": "mistranslation",
}
_SEVERITIES = {"minor": "25", "major": "75"}


def _remove_ours(root: Element) -> None:
    for mark in list(root.iter(own_tag(root, "mrk"))):
        if mark.get(f"{{{ITS}}}annotatorsRef") == _ANNOTATOR:
            # Its attributes would keep their namespace declared.
            mark.attrib.clear()
            mark.tag = "outdated-mark"
    etree.strip_tags(root, "outdated-mark")
    for note in list(root.iter(own_tag(root, "note"))):
        if is_ours(note):
            (parent := note.getparent()).remove(note)
            if name(parent) == "notes" and parent.find(note.tag) is None:
                parent.getparent().remove(parent)


class _Annotator:
    def __init__(self, root: Element) -> None:
        self.root, self.is_second = root, is_second_version(root)
        taken = {it.get("id") for it in root.iter(etree.Element)}
        self.ids: Iterator[str] = (id for k in count(1) if (id := f"wce{k}") not in taken)

    def mark(self, mark: Mark) -> Element:
        own = (
            {"id": next(self.ids), "type": "its:generic"} if self.is_second else {"mtype": "x-its"}
        )
        quality = {
            "locQualityIssueType": _TYPES.get(mark.kind, "uncategorized"),
            "locQualityIssueComment": _writable(mark.message),
            "locQualityIssueSeverity": _SEVERITIES[mark.severity],
            "annotatorsRef": _ANNOTATOR,
        }
        own |= {f"{{{ITS}}}{key}": str(value) for key, value in quality.items()}
        return self.root.makeelement(own_tag(self.root, "mrk"), own, {"its": ITS})

    def add_marks(self, segment: Segment, result: Findings) -> None:
        """A mark stays within one run of text, so no code moves or changes its parent."""
        part = segment.place
        inline = inlines(part.pieces())[1]
        # Options such as --unescape change the text, and then its places are not the file's.
        marks = result.marks if result.text == inline.text else []
        for first, (element, side, _) in inline.runs:
            for finding in reversed(marks):
                text = getattr(element, side)
                start, end = max(0, finding.start - first), max(0, finding.end - first)
                if words := text[start:end].strip():
                    end = (start := text.index(words, start)) + len(words)
                    mark = self.mark(finding)
                    setattr(element, side, text[:start])
                    if side == "text":
                        element.insert(0, mark)
                    else:
                        element.addnext(mark)
                    mark.text, mark.tail = text[start:end], text[end:]
        for mark in map(self.mark, result.unplaced):
            mark.text, part.target.text = part.target.text, None
            # First into the tree, or the codes would declare their namespace anew.
            part.target.insert(0, mark)
            mark.extend(part.target[1:])

    def add_note(self, segment: Segment, result: Findings) -> None:
        unit, part = segment.place.unit, segment.place
        which = f"Segment {part.id}. " if str(segment.id).endswith(f":{part.id}") else ""
        whose = {"category": AUTHOR, "appliesTo": "target"}
        whose = whose if self.is_second else {"from": AUTHOR, "annotates": "target"}
        note = unit.makeelement(own_tag(unit, "note"), whose)
        note.text = _writable(which + "\n".join(note_lines(result)))
        if self.is_second:
            _notes_of(unit).append(note)
        else:
            *_, last = unit.iterchildren(own_tag(unit, "target"), note.tag)
            last.addnext(note)
            note.tail = last.tail


def _notes_of(unit: Element) -> Element:
    """They come after any extensions, and before the unit's own content."""
    tags = [own_tag(unit, it) for it in ("notes", "originalData", "segment", "ignorable")]
    if (first := next(unit.iterchildren(*tags))).tag == tags[0]:
        return first
    notes, before = unit.makeelement(tags[0]), first.getprevious()
    first.addprevious(notes)
    notes.tail = unit.text if before is None else before.tail
    return notes


_NOT_IN_XML = dict.fromkeys([*range(9), 11, 12, *range(14, 32), 0xFFFE, 0xFFFF], "\ufffd")


def _writable(text: str) -> str:
    return text.translate(_NOT_IN_XML)


def _has_cdata(segment: Segment) -> bool:
    """Tools that write it read a target as one string, and would lose the words in a mark."""
    return b"<![CDATA[" in etree.tostring(segment.place.target, with_tail=False)


def annotated(document: Xliff, results: Iterable[Findings], with_marks: bool) -> bytes:
    """`results` are for the document's own targets."""
    _remove_ours(document.root)
    annotator, by_id = _Annotator(document.root), {it.id: it for it in results}
    for segment in document.translated():
        if note_lines(result := by_id[segment.id]):
            if with_marks and not _has_cdata(segment):
                annotator.add_marks(segment, result)
            annotator.add_note(segment, result)
    tree = document.root.getroottree()
    content = etree.tostring(
        tree, encoding="UTF-8", xml_declaration=True, standalone=tree.docinfo.standalone or None
    )
    return codecs.BOM_UTF8 * document.had_byte_order_mark + bytes(content) + b"\n"
