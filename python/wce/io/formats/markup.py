"""Reads XML, with errors that a person can act on."""

import re
from typing import Any, TypeAlias

from lxml import etree

from wce.errors import InputError

Element: TypeAlias = Any
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def _cause(error: Any, content: bytes) -> str:
    said = str(error.msg).partition("\n")[0].rpartition(", line")[0] or str(error.msg)
    declared = re.match(rb"(?:\xef\xbb\xbf)?<\?xml[^>]*encoding=.([\w-]+)", content)
    encoding = declared[1].decode() if declared else "UTF-8"
    # A declaration that can be read a byte at a time is not in UTF-16.
    if encoding.upper().startswith(("UTF-16", "UTF-32", "UNICODE")) or "encoding" in said.lower():
        return f"its text is not in {encoding}; correct the encoding in its first line"
    if depth := re.search(r"Excessive depth in document: (\d+)", said):
        return f"more than {depth[1]} levels of XML nesting, which is the limit"
    if control := re.search(r"invalid xmlChar value (\d+)", said):
        written = f"&#x{int(control[1]):X};"
        said = f"it has the control character {written}, which XML forbids; make it a space"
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
