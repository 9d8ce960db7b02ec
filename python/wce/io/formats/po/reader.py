"""Reads a PO file. Each plural form of an entry is a segment."""

import codecs
import gettext
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from wce import _core
from wce.errors import InputError
from wce.io.files import FilePath, name_of
from wce.io.formats.document import Edit, Editable, Limit, Refuse, Segment, is_like_key
from wce.io.formats.original import Original, content_of, decoded
from wce.io.formats.po import editor
from wce.io.formats.po.parser import Entry, entries
from wce.io.inputs import Inputs

# This starts our comments, and tells them from anyone else's.
OURS = "wce: "
_PRINTF = ("c", "objc", "python", "php", "perl", "javascript", "java-printf", "ruby", "awk", "lua")
_BRACES = ("python-brace", "perl-brace", "c++", "csharp", "java", "rust")
# The first of these that an entry has gives its syntax, where the core has no rules for its format.
_FLAGS = {f"{name}-format": "printf" for name in _PRINTF}
_FLAGS |= {f"{name}-format": "qt" for name in ("qt", "qt-plural", "kde", "kde-kuit")}
_FLAGS |= {f"{name}-format": "no_printf" for name in (*_BRACES, "no-c", "no-python", "no-php")}
# By convention, these hold the translators' names in place of a translation.
_CREDITS = {
    "translator-credits",
    "translator_credits",
    "NAME OF TRANSLATORS",
    "EMAIL OF TRANSLATORS",
}
# Weblate's and KDE's names for formats that the core knows by others.
_FORMAT_NAMES = {"icu-message": "icu", "c-sharp": "csharp", "kde-kuit": "kde"}
# With these, Lingui says that a `msgid` is no text.
_KEY_MARKS = {"js-lingui-explicit-id", "js-lingui-generated-id", "explicit-id"}
_LONGEST_ID = 40


@dataclass
class Catalog(Editable):
    """Each segment's `place` is its `Form`, and its `line` is that of its `msgstr`."""

    original: Original = field(kw_only=True)

    def is_named_by_source(self, segment: Segment) -> bool:
        """Every entry is, so it takes more: three parts, or i18next's `##`, put into words.

        `P_ause` is a word with a shortcut, and an address is translated by another.
        """
        source, target = segment.source or "", segment.target or ""
        has_parts = "##" in source or (source[0].islower() and len(re.findall("[._]", source)) > 1)
        return has_parts and not is_like_key(target) and not segment.metadata["formats"]

    def has_ambiguous_lines(self) -> bool:
        """It may have a line for each entry, if plural forms make up for untranslated entries."""
        entries = sum(it.place.number == 0 for it in self.segments)
        return entries == len(self.translated()) < len(self.segments)

    def edited(self, content: bytes, edits: list[Edit], refuse: Refuse) -> bytes:
        return editor.edited(self.original, edits, refuse)

    def fitted(self, text: str, source: str | None) -> str:
        """gettext needs a line break at either end exactly where the source has one."""
        if not text.strip("\n") or source is None:
            return text.strip("\n")
        if text.startswith("\n") != source.startswith("\n"):
            text = text.lstrip("\n") if text.startswith("\n") else f"\n{text}"
        if text.endswith("\n") != source.endswith("\n"):
            text = text.rstrip("\n") if text.endswith("\n") else f"{text}\n"
        return text


def _counts_by_form(header: str) -> list[set[int]]:
    """Some of the counts that each plural form stands for. A template's header gives none."""
    found = re.search(r"nplurals\s*=\s*(\d)\s*;\s*plural\s*=([^;]+)", header)
    if not found:
        return []
    form_of = gettext.c2py(found[2].strip())
    return [{n for n in range(200) if form_of(n) == form} for form in range(int(found[1]))]


def _id(entry: Entry) -> str:
    """The context and the source, which are an entry's key, short enough to be shown."""
    key = f"{entry.context}|{entry.source}" if entry.context else entry.source
    shown = " ".join(key.split())
    if shown == key and len(key) <= _LONGEST_ID:
        return key
    return f"{shown[: _LONGEST_ID - 9]}…{zlib.crc32(key.encode()):08x}"


def _notes(entry: Entry) -> list[str]:
    comments = [it for it in entry.remarks(" ") if not it.startswith(OURS)]
    notes = [entry.context and f"Context: {entry.context}", "\n".join(entry.remarks("."))]
    notes += ["\n".join(comments), "Marked as fuzzy" if "fuzzy" in entry.flags() else None]
    return list(filter(None, notes))


def _formats(flags: list[str], header: dict[str, str]) -> list[str]:
    """The names of an entry's formats. Lingui's messages are ICU's, and have no flag for it."""
    names = (
        it.removeprefix("possible-").removesuffix("-format")
        for it in flags
        if it.endswith("-format")
    )
    formats = [_FORMAT_NAMES.get(name, name) for name in names if not name.startswith("no-")]
    return formats or ["icu"] * ("lingui" in header.get("X-Generator", ""))


def _limits(flags: list[str]) -> tuple[Limit, ...]:
    """As Weblate writes them."""
    found = (re.fullmatch(r"max-length:([0-9]{1,9})", flag) for flag in flags)
    return tuple(Limit(int(it[1]), "characters") for it in found if it)


def _segments(entry: Entry, counts: list[set[int]], header: dict[str, str]) -> Iterator[Segment]:
    language, flags, texts = header.get("Language") or None, entry.flags(), entry.translations
    syntax = next((flag for name, flag in _FLAGS.items() if name in flags), None)
    shared = {"is_new": "fuzzy" in flags, "flag": syntax, "formats": _formats(flags, header)}
    numbers = sorted({*texts, *(() if entry.plural is None else range(len(counts)))})
    for number in numbers:
        id, source, other_source = _id(entry), entry.source, None
        metadata = shared | {"is_gettext": True}
        if entry.plural is not None:
            if number < len(counts):
                is_few, is_one = counts[number] <= {0, 1, 2}, counts[number] in ({1}, {0, 1})
            else:
                is_few = _core.is_for_one_count(language, str(number))
                is_one = is_few and number == 0
            source, other_source = (source, entry.plural) if is_one else (entry.plural, source)
            id, metadata = (
                f"{id}[{number}]",
                metadata | {"spells_count": is_few, "is_singular": is_one},
            )
        yield Segment(
            id,
            texts.get(number, texts[max(texts)]).line,
            source,
            (texts[number].text or None) if number in texts else None,
            source_language=header.get("X-Source-Language"),
            target_language=language,
            place=editor.Form(entry, number, len(numbers)),
            metadata=metadata,
            notes=_notes(entry),
            limits=_limits(flags),
            awaits_review="fuzzy" in flags,
            is_dormant="fuzzy" in flags,
            has_key=not _KEY_MARKS.isdisjoint([*flags, *entry.remarks(".")]),
            other_source=other_source,
        )


def _charset(content: bytes) -> str:
    """A template's header has the word `CHARSET` in place of one."""
    found = re.search(rb"Content-Type:[^\\\n]*?charset=([\w:.-]+)", content)
    charset = found[1].decode() if found else "utf-8"
    try:
        codecs.lookup(charset)
    except LookupError:
        return "utf-8"
    return charset


def _header(found: list[Entry]) -> dict[str, str]:
    own = (it.translations.get(0) for it in found if not it.source and it.context is None)
    text = next((it.text for it in own if it), "")
    fields = (line.partition(":") for line in text.split("\n"))
    return {name.strip(): value.strip() for name, _, value in fields}


def read(path: FilePath, _: Inputs) -> Catalog:
    file, content = name_of(path), content_of(path)
    charset = _charset(content)
    original = decoded(content, file, charset)
    found = list(entries(original, charset))
    header, segments = _header(found), list[Segment]()
    try:
        counts = _counts_by_form(header.get("Plural-Forms", ""))
    except (ValueError, ZeroDivisionError):
        raise InputError("the header's Plural-Forms is not a valid formula", file) from None
    for entry in found:
        if entry.source and _CREDITS.isdisjoint([entry.source, entry.context]):
            segments += _segments(entry, counts, header)
    return Catalog(file, segments, original=original)
