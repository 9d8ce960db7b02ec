"""Says when files that were paired do not belong together."""

import re
from collections.abc import Iterable, Mapping

from wce import _core
from wce.errors import InputError, warn
from wce.io.formats.document import Segment, bare_text


def check_partners(own: Segment, theirs: Segment, own_file: str, their_file: str) -> None:
    """Refuses two segments whose files say that they have other sources or languages."""
    languages = [
        (own.source_language, theirs.source_language),
        (own.target_language, theirs.target_language),
    ]
    for ours, other in languages:
        if ours and other and not _core.is_same_language(ours, other):
            cause = f"it declares the language {other}, where {own_file} declares {ours}"
            raise InputError(cause, their_file, theirs.line)
    sources = [it.strip() for it in (own.source, theirs.source) if it and it.strip()]
    if len(set(sources)) > 1 and len(set(map(bare_text, sources))) > 1:
        unit = f"unit {theirs.id}" if isinstance(theirs.id, str) else "it"
        both = f"{sources[1]!r:.60} for {sources[0]!r:.60}"
        cause = f"{unit} has another source than {own_file}: {both}"
        raise InputError(cause, their_file, theirs.line)


class RequestOrder:
    """Follows Batch output that is paired by line, though a server writes it in any order."""

    def __init__(self, file: str) -> None:
        self._file, self._last, self._is_unknown = file, "", False

    def add(self, requests: Iterable[tuple[str, int]]) -> None:
        """Takes each request's `custom_id` and line. Ids that are numbered must rise."""
        for id, line in requests:
            before, self._last = self._last, id
            if not before or self._is_unknown:
                continue
            if re.sub(r"\d+", "0", before) != re.sub(r"\d+", "0", id):
                self._is_unknown = True
                warn(
                    f"{self._file}: Batch output comes in any order, and its ids do not show that "
                    "this is the order of the files that it is paired with by line"
                )
            elif _numbers(id) <= _numbers(before):
                cause = (
                    f"{id} comes after {before}, and Batch output is paired by line; sort it by "
                    'custom_id, or add its "source" to each line'
                )
                raise InputError(cause, self._file, line)


def _numbers(id: str) -> list[int]:
    return [int(digits[:100]) for digits in re.findall(r"\d+", id)]


def _shift(lines: int) -> str:
    if not lines:
        return "not to match"
    return f"to be {abs(lines)} line{'s' if abs(lines) > 1 else ''} out of step with"


def warn_of_mismatches(
    monitor: _core.PairingMonitor, own_file: str, files: Mapping[str, str]
) -> None:
    """Warns of what only the text shows. `files` has each partner's that is a file of its own.

    Another engine's file that is out of step is refused, since it has spoilt every later pool.
    """
    findings, partner_count = monitor.findings()
    shifts = [it for it in findings if isinstance(it, _core.Shifted)]
    is_spoilt = any(it.lines and f"engine {it.partner.engine}" in files for it in shifts)
    if len(shifts) == partner_count > 1:
        line = min(it.from_line for it in shifts)
        how = _shift(shifts[0].lines)
        messages = [
            f"{own_file}, from about line {line}: it seems {how} all that it is paired with"
        ]
    else:
        messages = [_message(finding, own_file, files) for finding in findings]
    if is_spoilt:
        raise InputError(f"{'; '.join(messages)}; mend it, or leave it out of --with")
    for message in messages:
        warn(message)


def _message(
    finding: _core.Shifted | _core.CopiesSource | _core.OtherLanguage,
    own_file: str,
    files: Mapping[str, str],
) -> str:
    role, name = finding.partner.role, finding.partner.engine
    file = files.get(f"engine {name}" if name else role)
    subject = "it" if file else name or f"the {role}"
    theirs = own_file if file else "the translations"
    match finding:
        case _core.Shifted():
            line = finding.from_index + 1 if file else finding.from_line
            how = _shift(finding.lines)
            return f"{file or own_file}, from about line {line}: {subject} seems {how} {theirs}"
        case _core.CopiesSource():
            return f"{file or own_file}: {subject} is mostly the source, and no translation of it"
    languages = f"in {finding.language}, and {theirs} in {finding.expected}"
    return f"{file or own_file}: {subject} seems to be {languages}"
