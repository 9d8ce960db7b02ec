"""One review's settings, and the way from a corpus to its reports."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, TypeAlias, TypeVar

import numpy as np

from wce import _core
from wce.base.options import choice, listed, number
from wce.confidence.builtin import open_model
from wce.confidence.model import Model
from wce.errors import OptionError
from wce.io.corpus import Corpus
from wce.io.files import FilePath
from wce.io.glossary import Terms, read_glossary
from wce.io.inputs import Inputs

Result = TypeVar("Result")
Order: TypeAlias = Literal["input", "risk"]


def kinds_in(name: str, given: str | Iterable[str]) -> list[str]:
    """Kinds of issue, from names that may have commas between them. `all` is all of them."""
    kinds = [kind for part in listed(given) for kind in listed(part) if kind]
    for kind in kinds:
        choice(name, kind, [*_core.issue_kinds(), "all"])
    return _core.issue_kinds() if "all" in kinds else kinds


@dataclass(frozen=True)
class Reviewer:
    model: Model
    threshold: float | None
    budget: float | None
    glossary: list[tuple[str, str]]
    skip: list[str]
    all: bool
    # Without one, each format of output has its own.
    sort: Order | None
    keeps_outputs: bool = False
    # The checks that a gate names, which must be able to run on the input.
    required: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        model: Model | FilePath | None = None,
        threshold: float | None = None,
        budget: float | None = None,
        glossary: Terms | None = None,
        skip: str | Iterable[str] = (),
        all: bool = False,
        sort: Order | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> Self:
        opened, given = open_model(model, "errors", options), options or {}
        if opened._raters is None:
            raise OptionError(
                "the model has not learnt what reviewers mark; train one with --ratings"
            )
        if threshold is not None and budget is not None:
            raise OptionError("give --threshold or --budget, not both")
        choice("sort", sort or "input", Order)
        threshold = None if threshold is None else number("threshold", threshold, 0, 1)
        budget = None if budget is None else number("budget", budget, 0, 1)
        return cls(
            opened,
            threshold,
            budget,
            read_glossary(glossary, given.get("source_column"), given.get("target_column")),
            kinds_in("skip", skip),
            bool(all),
            sort,
        )

    def gate(self, fail_on: Iterable[str] | None) -> tuple[Self, list[str]]:
        """The reviewer for a gate, and the kinds to fail on. A gate must be able to fail."""
        if fail_on is None:
            return self, []
        kinds = [kind for kind in kinds_in("fail_on", fail_on) if kind not in self.skip]
        named = [kind for part in fail_on for kind in listed(part) if kind not in ("", "all")]
        for kind in named:
            if kind in self.skip:
                raise OptionError(f"--fail-on {kind} could never fail, since --skip turns it off")
            if kind == "glossary" and not self.glossary:
                raise OptionError("--fail-on glossary needs --glossary")
        if not kinds:
            raise OptionError("--fail-on could never fail, since it leaves no check to run")
        if self.glossary and "glossary" in kinds:
            named.append("glossary")
        return replace(self, required=tuple(named)), kinds

    def _idle_check(self, opening: _core.Opening) -> str | None:
        """Why a required check cannot run on sentences like these, if one cannot."""
        needs = dict(_core.check_needs())
        for kind in self.required if not opening.has_source() else ():
            if needs[kind] == "source":
                return f"--fail-on {kind} could never fail without the source; give --source"
            if needs[kind] == "source_or_others" and not opening.has_others():
                return f"--fail-on {kind} has nothing to compare with; give --source or --with"
        return None

    def judge(self) -> Callable[[_core.Batch], _core.Reports]:
        assert self.model._raters
        assessor = _core.Assessor(self.model._raters["segments"], self.skip, self.glossary)

        def reports_of(batch: _core.Batch) -> _core.Reports:
            reports = self.model._review(batch, self.threshold, assessor)
            if self.keeps_outputs:
                reports.keep_outputs(batch)
            return reports

        return reports_of

    def arranged(self, reports: _core.Reports) -> _core.Reports:
        """Words that tie at the edge of the budget are all left unmarked."""
        if self.budget is not None:
            confidences = np.append(np.sort(reports.confidences()), 2.0)
            reports.mark_below(confidences[round(self.budget * (len(confidences) - 1))])
        if self.sort == "risk":
            reports.sort()
        return reports

    def open(self, inputs: Inputs) -> Corpus:
        corpus = Corpus(inputs, self.model, all=self.all, or_plain=True)
        # The first sentence is enough for a yes, so that a pipe is not kept waiting.
        is_doubtful = self.required and self._idle_check(corpus.opening(brief=True))
        if is_doubtful and (cause := self._idle_check(corpus.opening())):
            raise OptionError(cause)
        return corpus

    def map(self, corpus: Corpus, work: Callable[[_core.Reports], Result]) -> Iterator[Result]:
        """It streams, unless a budget or an order needs all the reports at once."""
        judge = self.judge()
        if self.budget is None and self.sort != "risk":
            yield from corpus.map(lambda batch: work(judge(batch)))
        else:
            yield work(self.arranged(_core.Reports.joined(list(corpus.map(judge)))))
