"""What makes a review fail. A gate that could never fail is refused."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from wce import _core
from wce.base.options import listed
from wce.errors import OptionError
from wce.io.corpus import Corpus
from wce.io.formats.tables.reader import Table
from wce.judging.baseline import Baseline, Finding
from wce.judging.judge import Judging, kinds_in


def _idle_check(named: list[str], opening: _core.Opening) -> str | None:
    """Says why a named check cannot run on sentences like these, if one cannot."""
    needs = {check.kind: check.needs for check in _core.declared_checks()}
    for kind in named if not opening.has_source() else ():
        if needs[kind] in ("source", "memory"):
            return f"--fail-on {kind} could never fail without the source; give --source"
        if needs[kind] == "source_or_others" and not opening.has_others():
            return f"--fail-on {kind} has nothing to compare with; give --source or --with"
    return None


def failing_kinds(fail_on: Iterable[str] | None, judging: Judging, corpus: Corpus) -> list[str]:
    """Gives the kinds of issue that `fail_on` names, once it is sure that they can be found."""
    if fail_on is None:
        return []
    kinds = [kind for kind in kinds_in("fail_on", fail_on) if kind not in judging.skip]
    named = [kind for kind in listed(fail_on) if kind not in ("", "all")]
    for kind in named:
        if kind in judging.skip:
            raise OptionError(f"--fail-on {kind} could never fail, since --skip turns it off")
        if kind == "glossary" and not judging.glossary:
            raise OptionError("--fail-on glossary needs --glossary")
        if kind == "mismatch" and not (corpus.memory and corpus.memory.finds_mismatches()):
            raise OptionError("--fail-on mismatch needs a --memory of some hundred pairs or more")
    if not kinds:
        raise OptionError("--fail-on could never fail, since it leaves no check to run")
    if judging.glossary and "glossary" in kinds:
        named.append("glossary")
    if corpus.document and not corpus.document.translated():
        return kinds
    if named and not corpus.peek(lambda batch: len(batch) > 0):
        return kinds
    # The first sentence is enough for a yes, so that a pipe is not kept waiting.
    is_doubtful = named and _idle_check(named, corpus.opening(brief=True))
    if is_doubtful and (cause := _idle_check(named, corpus.opening())):
        raise OptionError(cause)
    return kinds


class Gate:
    """Watches some files' reviews. It `tells` each issue that fails, and counts the segments."""

    def __init__(self, options: Mapping[str, Any], tells: Callable[[str], None]) -> None:
        self._updates, self._tells = options.get("update_baseline", False), tells
        if self._updates and "baseline" not in options:
            raise OptionError("--update-baseline needs the file's name after --baseline")
        self.baseline = (
            Baseline(options["baseline"], self._updates) if "baseline" in options else None
        )
        is_bare = self.baseline and "fail_above" not in options
        self._fail_on = options.get("fail_on", ["all"] if is_bare else None)
        self._most_risk: float = options.get("fail_above", 1.0)
        self.is_on = self._fail_on is not None or "fail_above" in options
        self._kinds, self._files, self._found = list[str](), set[str](), list[Finding]()
        self._file = ""
        self.failed, self.accepted = Counter[str](), 0

    def begin_file(self, judging: Judging, corpus: Corpus) -> None:
        self._kinds = failing_kinds(self._fail_on, judging, corpus)
        self._kinds += ["risk"] * (self._most_risk < 1)
        self._file = self.baseline.name_of(corpus.name) if self.baseline else ""
        self._files.add(self._file)
        # Either check stands for a segment with no translation, which is never judged.
        kind = next((it for it in ("untranslated", "omission") if it in self._kinds), None)
        for segment in corpus.document.untranslated() if corpus.document and kind else ():
            issues = [f"{kind}: There is no translation"]
            self._add(f"{corpus.name}:{segment.line}", segment.source, "", issues)
        if self.is_on and isinstance(corpus.document, Table):
            for sheet, cause in corpus.document.unread.items():
                self._add(
                    corpus.name, sheet, "", [f"unread: The sheet {sheet!r} is not checked: {cause}"]
                )

    def add(self, reports: _core.Reports, corpus: Corpus) -> None:
        table = corpus.document if isinstance(corpus.document, Table) else None
        for found in reports.failing(self._kinds, self._most_risk):
            issues = [it for it in found.issues if it.partition(":")[0] in self._kinds]
            if found.risk > self._most_risk:
                issues.append(f"risk: The risk of a major error is {found.risk:.2f}")
            if corpus.judges_all and found.system:
                issues = [f"{issue} [{found.system}]" for issue in issues]
            line = table.row(found.id, found.system).line if table else found.line
            self._add(f"{corpus.name}:{line}", found.source, found.text, issues)

    def _add(self, place: str, source: str | None, text: str, issues: list[str]) -> None:
        kinds = list[str]()
        for issue in issues:
            kind, _, message = issue.partition(": ")
            finding = Finding(self._file, source or "", text, kind, message)
            if self._updates:
                self._found.append(finding)
            if self._updates or (self.baseline and self.baseline.accepts(finding)):
                self.accepted += 1
            else:
                self._tells(f"{place}: {issue}")
                kinds.append(kind)
        self.failed.update(list(dict.fromkeys(kinds)))

    def finish(self) -> None:
        if self.baseline and self._updates:
            self.baseline.update(self._found, self._files, [*self._kinds, "unread"])
