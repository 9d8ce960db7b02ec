"""Reads XML, with errors that a person can act on."""

import re
from typing import Any, TypeAlias

from lxml import etree

from wce.errors import InputError

Element: TypeAlias = Any
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"

# The parser's own limit, even for huge trees.
_MOST_DEPTH = 2048
_ENCODING_ERRORS = (
    etree.ErrorTypes.ERR_INVALID_ENCODING,
    etree.ErrorTypes.ERR_UNSUPPORTED_ENCODING,
)
_CHARACTER_REFERENCE = re.compile(rb"&#(?:x0*([0-9a-fA-F]{1,2})|0*([0-9]{1,2}));")


def _forbidden_reference(content: bytes) -> int | None:
    """The first control character that is written as a reference, as some tools export them."""
    found = _CHARACTER_REFERENCE.finditer(content)
    codes = (int(it[1], 16) if it[1] else int(it[2]) for it in found)
    return next((it for it in codes if it < ord(" ") and chr(it) not in "\t\n\r"), None)


def _cause(error: Any, content: bytes) -> str:
    declared = re.match(rb"(?:\xef\xbb\xbf)?<\?xml[^>]*encoding=.([\w-]+)", content)
    encoding = declared[1].decode() if declared else "UTF-8"
    # A declaration that can be read a byte at a time is not in UTF-16.
    is_misdeclared = encoding.upper().startswith(("UTF-16", "UTF-32", "UNICODE"))
    if is_misdeclared or error.code in _ENCODING_ERRORS:
        return f"its text is not in {encoding}; correct the encoding in its first line"
    if error.code == etree.ErrorTypes.ERR_RESOURCE_LIMIT:
        return f"it is past a limit of the parser, such as {_MOST_DEPTH} levels of XML nesting"
    # The parser's message ends in the position, which our own error gives.
    said = str(error.msg).partition("\n")[0].rpartition(", line")[0] or str(error.msg)
    is_bad_character = error.code == etree.ErrorTypes.ERR_INVALID_CHAR
    if is_bad_character and (code := _forbidden_reference(content)) is not None:
        said = f"it has the control character &#x{code:X};, which XML forbids; make it a space"
    return f"it is not well-formed XML: {said}"


def parsed(content: bytes, file: str, root_name: str) -> Element:
    """Gives the root. Nothing that the file points to is fetched or expanded."""
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, strip_cdata=False, huge_tree=True
    )
    if not content.strip():
        raise InputError("it is empty", file)
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(_cause(error, content), file, error.lineno) from None
    declared = root.getroottree().docinfo.internalDTD
    for entity in [*(declared.entities() if declared else ()), *root.iter(etree.Entity)]:
        raise InputError(f"it has the entity &{entity.name};, and entities are off", file)
    if name(root) != root_name:
        raise InputError(f"expected <{root_name}>, but it starts with <{name(root)}>", file)
    return root


def name(element: Element) -> str:
    """Without its namespace. A comment has none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def own_tag(like: Element, local: str) -> str:
    """A tag in the namespace of `like`, since vendors have elements of the same names."""
    return str(like.tag[: like.tag.find("}") + 1] + local)
