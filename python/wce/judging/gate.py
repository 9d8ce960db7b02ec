"""What makes a review fail. A gate that could never fail is refused."""

from collections.abc import Iterable

from wce import _core
from wce.base.options import listed
from wce.errors import OptionError
from wce.io.corpus import Corpus
from wce.judging.judge import Judging, kinds_in


def _idle_check(named: list[str], opening: _core.Opening) -> str | None:
    """Says why a named check cannot run on sentences like these, if one cannot."""
    needs = {check["kind"]: check["needs"] for check in _core.declared_checks()}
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
    # The first sentence is enough for a yes, so that a pipe is not kept waiting.
    is_doubtful = named and _idle_check(named, corpus.opening(brief=True))
    if is_doubtful and (cause := _idle_check(named, corpus.opening())):
        raise OptionError(cause)
    return kinds


def failures(summary: _core.Summary, kinds: list[str], most_risk: float) -> list[str]:
    """Gives the reasons why a review fails, if it does."""
    reasons = [f"{kind} in {summary.issues[kind]}" for kind in kinds if kind in summary.issues]
    if summary.untranslated and {"untranslated", "omission"} & set(kinds):
        reasons.append(f"no translation in {summary.untranslated}")
    if summary.highest_risk > most_risk:
        reasons.append(f"a risk of {summary.highest_risk:.2f}")
    return reasons
