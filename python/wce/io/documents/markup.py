"""XML, and the text of an element that has inline codes."""

import re
from collections import Counter
from typing import Any, NamedTuple, TypeAlias

from lxml import etree

from wce.errors import InputError
from wce.io.files import FilePath, name_of, reading

Element: TypeAlias = Any
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_ANNOTATIONS = {"mrk", "sm", "em", "hi"}
_OPENING, _CLOSING, _WRAPPING = {"bx", "bpt", "sc"}, {"ex", "ept", "ec"}, {"g", "pc"}


def parse(path: FilePath, root_name: str) -> tuple[Element, bytes]:
    """The root, and the first bytes. Nothing that the file points to is fetched or expanded."""
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, strip_cdata=False, huge_tree=True
    )
    with reading(path) as (file, _):
        content = file.read()
    if not content.strip():
        raise InputError("it is empty", name_of(path))
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        cause = str(error.msg).partition("\n")[0].rpartition(", line")[0] or error.msg
        if control := re.search(r"invalid xmlChar value (\d+)", cause):
            written = f"&#x{int(control[1]):X};"
            cause = f"it has the control character {written}, which XML forbids; make it a space"
        raise InputError(
            f"it is not well-formed XML: {cause}", name_of(path), error.lineno
        ) from None
    declared = root.getroottree().docinfo.internalDTD
    for entity in [*(declared.entities() if declared else ()), *root.iter(etree.Entity)]:
        raise InputError(f"it has the entity &{entity.name};, and entities are off", name_of(path))
    if name(root) != root_name:
        raise InputError(
            f"expected <{root_name}>, but it starts with <{name(root)}>", name_of(path)
        )
    return root, content[:4]


def name(element: Element) -> str:
    """Without its namespace. A comment has none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def is_language(tag: str, wanted: str) -> bool:
    """`de` stands for `de-AT` too."""
    return f"{tag}-".lower().replace("_", "-").startswith(f"{wanted}-".lower().replace("_", "-"))


class TextRun(NamedTuple):
    """Text that starts at `start`, and is the `side` of an element: its text or its tail."""

    start: int
    element: Element
    side: str


def _is_deleted(mark: Element) -> bool:
    """A tracked change of Trados or memoQ."""
    return mark.get("mtype") in ("x-sdl-deleted", "x-sdl-feedback-deleted") or any(
        key.endswith("}tctype") and value == "del" for key, value in mark.items()
    )


def _is_renumbered(code: Element) -> bool:
    """memoQ counts each text's codes anew, and Trados gives each copy of locked text its own id."""
    is_memoq = "MQXliff" in code.nsmap.values() and code.text is not None
    return is_memoq or str(code.get("xid")).startswith("lockTU_")


class Inline:
    """An element's text, with `<1>`, `</1>` and `<2/>` for its codes, numbered as in `source`."""

    def __init__(self, element: Element, source: "Inline | None" = None) -> None:
        self.text, self.runs = "", list[TextRun]()
        self._numbers: dict[object, int] = dict(source._numbers) if source else {}
        self._open, self._nameless = dict[str | None, int](), Counter[str]()
        self._walk(element)

    def _take(self, element: Element, side: str) -> None:
        if text := getattr(element, side):
            self.runs.append(TextRun(len(self.text), element, side))
            self.text += text

    def _number(self, code: Element) -> int:
        key = code.get("x") or code.get("id") or code.get("startRef")
        if key is None or _is_renumbered(code):
            native = name(code) + code.get("ctype", "") + "".join(code.itertext())
            self._nameless[native] += 1
            key = native, self._nameless[native]
        return self._numbers.setdefault(key, len(self._numbers) + 1)

    def _walk(self, element: Element) -> None:
        self._take(element, "text")
        for child in element:
            kind, get = name(child), child.get
            pair = get("rid") or get("startRef") or get("i") or get("id")
            if kind in _ANNOTATIONS:
                if not _is_deleted(child):
                    self._walk(child)
            elif kind in _WRAPPING:
                self.text += f"<{(number := self._number(child))}>"
                self._walk(child)
                self.text += f"</{number}>"
            elif kind in _OPENING:
                self._open[pair] = self._number(child)
                self.text += f"<{self._open[pair]}>"
            elif kind in _CLOSING:
                self.text += f"</{self._open.pop(pair, 0) or self._number(child)}>"
            elif kind == "cp":
                self.text += _character(get("hex", ""))
            elif kind:
                self.text += f"<{self._number(child)}/>"
            self._take(child, "tail")


def _character(digits: str) -> str:
    try:
        return chr(int(digits, 16)).encode().decode().replace("\0", "\ufffd")
    except (ValueError, OverflowError):
        return "\ufffd"
