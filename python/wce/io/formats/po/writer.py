"""Writes findings into a PO file. Only their lines change, so a diff shows just those."""

import re
from collections import defaultdict
from collections.abc import Iterable

from wce._core import Findings
from wce.io.formats.document import note_lines
from wce.io.formats.original import Splice
from wce.io.formats.po.reader import OURS, Catalog


def annotated(document: Catalog, results: Iterable[Findings]) -> bytes:
    """Findings become translators' comments, which `msgmerge` keeps. They replace earlier ones."""
    original = document.original
    by_id, comments = {it.id: it for it in results}, defaultdict[int, str](str)
    for segment in document.translated():
        entry, number, _ = segment.place
        which = "" if entry.plural is None else f"msgstr[{number}]: "
        for line in note_lines(by_id[segment.id]):
            comments[entry.start] += f"# {OURS}{which}{' '.join(line.split())}{original.newline}"
    earlier = re.finditer(rf"^# {OURS}.*\n", original.text, re.MULTILINE)
    splices = [Splice(at, at, text) for at, text in comments.items()]
    return original.spliced([*splices, *(Splice(*it.span(), "") for it in earlier)], "replace")
