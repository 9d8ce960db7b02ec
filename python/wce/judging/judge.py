"""One run's settings, and the way from a corpus to its reports."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

import numpy as np

from wce import _core
from wce.base.options import choice, listed
from wce.confidence.builtin import open_model, with_pair_model
from wce.confidence.model import Model
from wce.errors import InputError, OptionError
from wce.io.arrow import is_table
from wce.io.corpus import Corpus, CorpusContext
from wce.io.files import is_path, refuse_frame
from wce.io.glossary import from_language, read_glossary
from wce.io.inputs import Inputs
from wce.io.memory import with_memory

Result = TypeVar("Result")
_ASKED = ("threshold", "budget", "alternatives", "gaps", "all", "sort")


def kinds_in(name: str, given: str | Iterable[str]) -> list[str]:
    """Gives the kinds of issue that an option names. `all` is all of them."""
    kinds = list(filter(None, listed(given)))
    for kind in kinds:
        choice(name, kind, [*_core.issue_kinds(), "all"])
    return _core.issue_kinds() if "all" in kinds else kinds


def with_plain_texts(inputs: Inputs) -> Inputs:
    """Lets each item of an iterable be one translation, in place of a list."""
    lists = inputs.lists
    if is_path(lists) or is_table(lists) or not isinstance(lists, Iterable):
        return inputs
    refuse_frame(lists, None)
    if getattr(lists, "ndim", 1) > 1:
        raise InputError("an array's columns have no names; give the data frame, or one column")
    plain = {"wce:verbatim": True}
    return inputs._with(
        lists=(plain | {"hypotheses": [it]} if isinstance(it, str) else it for it in lists)
    )


@dataclass(frozen=True)
class Judging:
    """A model, and what is `asked` of it. If it `reviews`, the checks run too."""

    model: Model
    asked: dict[str, Any]
    reviews: bool
    glossary: list[tuple[str, str]]
    skip: list[str]

    @classmethod
    def of(cls, options: Mapping[str, Any], reviews: bool) -> Self:
        model = open_model(options, "errors" if reviews else "reference")
        if reviews and not model._raters:
            raise OptionError(
                "the model has not learnt what reviewers mark; train one with --ratings"
            )
        model = with_pair_model(model) if reviews else model
        if "threshold" in options and "budget" in options:
            raise OptionError("give --threshold or --budget, not both")
        asked = {name: options[name] for name in _ASKED if name in options}
        columns = options.get("source_column"), options.get("target_column")
        glossary = read_glossary(options.get("glossary"), *columns)
        return cls(model, asked, reviews, glossary, kinds_in("skip", options.get("skip", ())))

    def copy(self) -> Self:
        """For another file, since `open` turns the glossary to suit the one that it opens."""
        return replace(self, glossary=list(self.glossary))

    def open(
        self,
        inputs: Inputs,
        keeps_rows: bool = False,
        rejects: bool = False,
        needs_words: bool = True,
        context: CorpusContext | None = None,
    ) -> Corpus:
        corpus = Corpus(
            inputs,
            self.model,
            all=self.asked.get("all", False),
            or_plain=self.reviews,
            keeps_rows=keeps_rows,
            rejects=rejects,
            needs_words=needs_words,
            context=context,
        )
        self.model._check_request(corpus.has_lists, self.asked)
        with_memory(corpus, rejects)
        if self.glossary:
            segments = corpus.document.segments if corpus.document else []
            declared = segments[0].source_language if segments else None
            language = inputs.source_language or declared or corpus.profile.source_language
            self.glossary[:] = from_language(self.glossary, language)
        return corpus

    def checks(self) -> _core.Checks | None:
        return _core.Checks(self.skip, self.glossary) if self.reviews else None

    def judge(self) -> Callable[[_core.Batch], _core.Reports]:
        checks = self.checks()
        return lambda batch: self.model._reports(batch, self.asked, checks)

    def arranged(self, reports: _core.Reports) -> _core.Reports:
        """Applies the budget and the order. Words that tie at the budget's edge stay unmarked."""
        if "budget" in self.asked:
            confidences = np.append(np.sort(reports.confidences()), np.inf)
            reports.mark_below(confidences[round(self.asked["budget"] * (len(confidences) - 1))])
        if self.asked.get("sort") == "risk":
            reports.sort()
        return reports

    def map(self, corpus: Corpus, work: Callable[[_core.Reports], Result]) -> Iterator[Result]:
        """Applies `work` to each batch's reports, or to all at once for a budget or an order."""
        judge = self.judge()
        if "budget" in self.asked or self.asked.get("sort") == "risk":
            yield work(self.arranged(_core.Reports.joined(list(corpus.map(judge)))))
        else:
            yield from corpus.map(lambda batch: work(judge(batch)))
