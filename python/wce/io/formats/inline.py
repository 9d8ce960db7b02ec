"""The text of an XLIFF or TMX element that has inline codes."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple
from xml.sax.saxutils import quoteattr

from wce.io.formats.markup import Element, name

_ANNOTATIONS = {"mrk", "sm", "em"}
_OPENING, _CLOSING, _WRAPPING = {"bx", "bpt", "sc"}, {"ex", "ept", "ec"}, {"g", "pc", "hi"}
# XLIFF 1.2 lets a translation repeat these under the same id.
_CLONABLE = {"g", "x", "bx"}
# Angular writes both ends of a pair as codes that stand alone.
_ANGULAR_END = re.compile(r"(START|CLOSE)_(\w+?)(_\d+)?")
_SHOWN = {"opening": "<{}>", "closing": "</{}>", "whole": "<{}/>"}


class Code(NamedTuple):
    """A code that stands alone, or one end of a pair."""

    element: Element
    shape: Literal["opening", "closing", "whole"]


class Text(NamedTuple):
    """The text or the tail of an element, as its `side` says. `cp` is a character by itself."""

    element: Element
    side: Literal["text", "tail", "cp"]
    is_translatable: bool

    def value(self) -> str:
        if self.side != "cp":
            return getattr(self.element, self.side) or ""
        try:
            return (
                chr(int(self.element.get("hex", ""), 16)).encode().decode().replace("\0", "\ufffd")
            )
        except (ValueError, OverflowError):
            return "\ufffd"


class Shown(NamedTuple):
    """What a piece adds to the text that is judged."""

    text: str
    piece: Text | Code

    def is_fixed(self) -> bool:
        """Whether it is protected text, which shows as a code."""
        return isinstance(self.piece, Text) and self.text != self.piece.value()


def is_wrapping(code: Element) -> bool:
    """Whether it holds text, so that its own two tags are the ends of the pair."""
    return name(code) in _WRAPPING


def _is_deleted(mark: Element) -> bool:
    """Whether it is a tracked deletion of Trados or memoQ."""
    return mark.get("mtype") in ("x-sdl-deleted", "x-sdl-feedback-deleted") or any(
        key.endswith("}tctype") and value == "del" for key, value in mark.items()
    )


def _is_renumbered(code: Element) -> bool:
    """memoQ counts each text's codes anew, and Trados gives each copy of locked text its own id."""
    is_memoq = code.text is not None and "MQXliff" in code.nsmap.values()
    return is_memoq or str(code.get("xid")).startswith("lockTU_")


def _stands_for_another_tag(code: Element, original: Element) -> bool:
    """Whether its native code is not the source's. A quoted value may be translated."""
    if is_wrapping(code) or name(code) != name(original) or len(code) or len(original):
        return False
    tags = [re.sub(r"\s|\"[^\"]*\"|'[^']*'", "", it.text or "") for it in (code, original)]
    return all(tags) and tags[0] != tags[1]


def pieces_of(root: Element, is_translatable: bool) -> Iterator[Text | Code]:
    """Gives an element's texts and codes in order. Nesting may be too deep for recursion."""
    parents = [(root, iter(root), is_translatable)]
    # What XLIFF 2's start marks say of the text up to their end marks.
    marked = dict[str, bool]()

    def text(element: Element, side: Literal["text", "tail", "cp"]) -> Text:
        return Text(element, side, next(reversed(marked.values()), parents[-1][2]))

    yield text(root, "text")
    while parents:
        parent, children, inherited = parents[-1]
        child = next(children, None)
        if child is None:
            parents.pop()
            if is_wrapping(parent):
                yield Code(parent, "closing")
            if parents:
                yield text(parent, "tail")
            continue
        kind = name(child)
        said = "no" if child.get("mtype") == "protected" else child.get("translate")
        if kind in _WRAPPING or (kind == "mrk" and not _is_deleted(child)):
            if kind in _WRAPPING:
                yield Code(child, "opening")
            parents.append((child, iter(child), inherited if said is None else said != "no"))
            yield text(child, "text")
            continue
        if kind == "sm" and said:
            marked[child.get("id")] = said != "no"
        elif kind == "em":
            marked.pop(child.get("startRef"), None)
        elif kind == "cp":
            yield text(child, "cp")
        elif kind in _OPENING or kind in _CLOSING:
            yield Code(child, "opening" if kind in _OPENING else "closing")
        elif kind in ("x", "ph") and (end := _ANGULAR_END.fullmatch(child.get("id", ""))):
            yield Code(child, "opening" if end[1] == "START" else "closing")
        elif kind and kind not in _ANNOTATIONS:
            yield Code(child, "whole")
        yield text(child, "tail")


def _pair_id(code: Element) -> str | None:
    if end := _ANGULAR_END.fullmatch(code.get("id", "")):
        return end[2]
    found: str | None = code.get("rid") or code.get("startRef") or code.get("i") or code.get("id")
    return found


def _native(code: Code, originals: Mapping[str, str]) -> str:
    """The tag that a code stands for. Where the file does not say, it is the element's own."""
    element, kind = code.element, name(code.element)
    end = {"opening": "Start", "closing": "End"}[code.shape] if kind in _WRAPPING else ""
    said = [
        None if kind in _WRAPPING else "".join(element.itertext()),
        originals.get(element.get(f"dataRef{end}")),
        originals.get(f"{element.get('id')} {code.shape}"),
        element.get(f"equiv{end}") or (None if end else element.get("equiv-text")),
    ]
    own = [f" {key}={quoteattr(value)}" for key, value in element.items() if key[0] != "{"]
    tags = {"Start": f"<{kind}{''.join(own)}>", "End": f"</{kind}>", "": f"<{kind}{''.join(own)}/>"}
    return next(filter(None, said), tags[end])


class Inline:
    """An element's text, with `<1>`, `</1>` and `<2/>` for its codes, numbered as in `source`.

    `originals` has the tags that the file keeps apart from the text. Text that is `fixed` is not
    to be translated and was not, so it counts as a code.
    """

    def __init__(
        self,
        pieces: list[Text | Code],
        source: "Inline | None" = None,
        originals: Mapping[str, str] | None = None,
        fixed: frozenset[str] = frozenset(),
    ) -> None:
        self._source, self.originals, self.fixed = source, originals or {}, fixed
        self._numbers: dict[object, int] = dict(source._numbers) if source else {}
        self._count: int = source._count if source else 0
        self._codes, self._uses = dict[object, Element](), Counter[object]()
        # The numbers of the pairs that are open. A copy has none.
        self._open = dict[object, int | None]()
        self._ends = {
            _pair_id(it.element) for it in pieces if isinstance(it, Code) and it.shape == "closing"
        }
        # Each stretch of plain text, with where it starts.
        self.runs = list[tuple[int, Text]]()
        self.text, self.shown, native = "", list[Shown](), list[str]()
        for piece in pieces:
            done = len(self.text)
            if isinstance(piece, Code):
                native.append(_native(piece, self.originals))
                self._add_code(piece)
            elif value := piece.value():
                native.append(value)
                self._add_text(piece, value)
            self.shown.append(Shown(self.text[done:], piece))
        self.native = None if (joined := "".join(native)) == self.text else joined

    def _add_text(self, piece: Text, value: str) -> None:
        if not piece.is_translatable and value.strip() in self.fixed:
            number = self._numbered(self._occurrence(value.strip()))
            value = value.replace(value.strip(), f"<{number}/>")
        elif piece.side != "cp":
            self.runs.append((len(self.text), piece))
        self.text += value

    def _add_code(self, code: Code) -> None:
        element = code.element
        # TMX's highlight is written back, but a translation need not have it.
        if name(element) == "hi":
            return
        pair = element if is_wrapping(element) else _pair_id(element)
        if code.shape == "closing" and pair not in self._open:
            # After tracked changes, memoQ's two ends of a pair no longer have the same id.
            unclosed = (it for it in reversed(self._open) if isinstance(it, str | None))
            pair = next((it for it in unclosed if it not in self._ends), pair)
            pair = pair if element.get("isolated") != "yes" else _pair_id(element)
        is_end = code.shape == "closing" and pair in self._open
        number = self._open.pop(pair) if is_end else self._number(element)
        if code.shape == "opening":
            self._open[pair] = number
        if number is not None:
            self.text += _SHOWN[code.shape].format(number)

    def _numbered(self, key: object) -> int:
        if key not in self._numbers:
            self._count += 1
            self._numbers[key] = self._count
        return self._numbers[key]

    def _occurrence(self, content: str) -> tuple[str, int]:
        self._uses[content, 0] += 1
        return content, self._uses[content, 0]

    def _number(self, code: Element) -> int | None:
        """Gives `None` for a copy that the source's code allows."""
        # A `sub` inside a code is translated, so it is no part of what the code is.
        content = [name(code), code.get("ctype", "")]
        if not is_wrapping(code):
            content += [code.text or "", *(it.tail or "" for it in code)]
        by_content = self._occurrence("".join(content))
        key = code.get("x") or code.get("id") or code.get("startRef")
        if key is None or _is_renumbered(code):
            return self._numbered(by_content)
        key = key if key in self._numbers else code.get("copyOf", key)
        original = self._source._codes.get(key) if self._source else None
        if original is not None and _stands_for_another_tag(code, original):
            return self._numbered(by_content)
        self._codes.setdefault(key, code)
        self._uses[key] += 1
        is_copy = self._source and self._uses[key] > self._source._uses[key] > 0
        # A language may have more plural forms than the source, and each needs its codes.
        if self._source and is_copy and not self._source.has_choices():
            base = self._source._codes[key]
            may_clone = name(code) in _CLONABLE and base.get("clone") != "no"
            if may_clone or (code.get("copyOf") and base.get("canCopy") != "no"):
                return None
        self._numbers.setdefault(by_content, self._numbered(key))
        return self._numbers[key]

    def has_choices(self) -> bool:
        """Whether it is an ICU message with plural forms or other choices, as Angular writes."""
        return bool(re.search(r"\{\s*\w+\s*,\s*(plural|select|selectordinal)\s*,", self.text))

    def of_translation(self, element: Element, is_translatable: bool = True) -> "Inline":
        """Reads a translation of this source."""
        return Inline(list(pieces_of(element, is_translatable)), self, self.originals, self.fixed)
