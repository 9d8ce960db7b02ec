"""Keeps the sentences that are good enough, with all that their rows hold."""

import json
import os
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from itertools import chain, combinations, compress, product
from pathlib import Path
from typing import Any, TypeAlias, Unpack

import numpy as np

from wce import _core
from wce.base.arrays import Bools, Numbers
from wce.base.options import flag, only, takes_options
from wce.confidence.builtin import open_model
from wce.errors import OptionError
from wce.io.arrow import is_table, with_plain_index
from wce.io.corpus import CorpusContext
from wce.io.files import FilePath, is_path
from wce.io.inputs import ROLES, AnyInputs, Inputs, inputs_of
from wce.io.memory import is_same_file
from wce.io.row_files import objects_in
from wce.io.settings import Text, text_settings, tokenizer_of
from wce.judging.filter_outputs import Sifted, reasons_in, row_output, source_output
from wce.judging.gate import failing_kinds
from wce.judging.judge import Judging, with_plain_texts
from wce.judging.options import Checking, FilterOptions

_CONFIDENCES = ("min_confidence", "min_word_confidence")
_DUPLICATE = np.uint32(1 << _core.reason_names().index("duplicate"))
# Says which of a batch's sentences have come before. It is called for each batch in order.
Repeats: TypeAlias = Callable[[_core.Batch], Bools]


def _first_of_each() -> Repeats:
    seen = _core.Seen()
    return lambda batch: seen.repeats(_core.duplicate_keys(batch))


def _doubts(options: Mapping[str, Any], text_as_read: Text) -> Callable[[_core.Batch], Numbers]:
    """Gives the reasons that come from confidences.

    Those are the confidences of `wce score`, even where a review's model decides the other
    conditions. Otherwise one more condition would change what these mean, and could keep more rows.
    """
    model = open_model(options)
    text = text_settings(options, model)
    wanted = _core.Filter(
        without=[],
        min_confidence=options.get("min_confidence"),
        min_word_confidence=options.get("min_word_confidence"),
        keep_low_evidence=bool(options.get("keep_low_evidence")),
    )

    def reasons(batch: _core.Batch) -> Numbers:
        own = batch if text == text_as_read else batch.split_by(tokenizer_of(text))
        return model._judge.reasons(own, wanted, None)

    return reasons


def refuse_clashes(inputs: Inputs, outputs: Mapping[str, FilePath | None]) -> None:
    """No output may be another, or replace an input."""
    named = {name: path for name, path in outputs.items() if path is not None}
    for (one, path), (other, other_path) in combinations(named.items(), 2):
        if os.path.realpath(path) == os.path.realpath(other_path):
            raise OptionError(f"{flag(other)} and the {one.replace('_', ' ')} must differ")
    given = [getattr(inputs, role) for role in (*ROLES, "memory")]
    for path, file in product(named.values(), [it for it in given if is_path(it)]):
        if is_same_file(path, file):
            raise OptionError(f"{path} is both an input and the output; give another name")
        if os.path.isdir(file) and Path(path).resolve().is_relative_to(Path(file).resolve()):
            raise OptionError(f"{path} would become a part of the input {file}; write it elsewhere")


class RowFilter:
    """One run of a filter. It `counts` the sentences `seen` and `written`, and each reason.

    On one shard, it is told what holds for the `context` corpus, and which rows are `repeats`.
    """

    def __init__(
        self,
        inputs: Inputs,
        options: Mapping[str, Any],
        context: CorpusContext | None = None,
        repeats: Repeats | None = None,
    ) -> None:
        reviews = "max_risk" in options or "fail_on" in options
        doubts_words = any(name in options for name in _CONFIDENCES)
        if not (reviews or doubts_words or options.get("deduplicate")):
            raise OptionError(
                "give --min-confidence, --min-word-confidence, --max-risk, --fail-on "
                "or --deduplicate"
            )
        if only(Checking, options) and not reviews:
            raise OptionError("the checks run only with --max-risk or --fail-on")
        self._invert = options.get("invert", False)
        if self._invert and "rejected" in options:
            raise OptionError("--rejected gives the rows that --invert would; leave one out")
        # Duplicates are found among the texts that a review would read.
        reads_pairs = reviews or not doubts_words
        given = inputs._options() | dict(options)
        self.judging = Judging.of(given, reads_pairs)
        self.corpus = self.judging.open(
            with_plain_texts(inputs) if reads_pairs else inputs,
            keeps_rows=True,
            # A corpus has its bad rows. In a decoder's output, one is a fault to be mended.
            rejects=reads_pairs or bool(options.get("deduplicate") or "rejected" in options),
            needs_words=doubts_words or "max_risk" in options,
            context=context,
        )
        self.counts = Counter[str]()
        failing = failing_kinds(options.get("fail_on"), self.judging, self.corpus)
        if "max_risk" not in options:
            self.judging.skip.extend(set(_core.issue_kinds()) - set(failing))
        self._checks = self.judging.checks() if reviews else None
        self._repeats = repeats or (_first_of_each() if options.get("deduplicate") else None)
        self._wanted = _core.Filter(
            without=failing, max_risk=options.get("max_risk"), keep_low_evidence=True
        )
        self._doubts = _doubts(given, self.corpus.text) if doubts_words else None

    def _reasons(self, batch: _core.Batch) -> Numbers:
        reasons = self.judging.model._judge.reasons(batch, self._wanted, self._checks)
        return reasons | self._doubts(batch) if self._doubts else reasons

    def _sifted(self) -> Iterator[Sifted]:
        corpus = self.corpus
        for batch, reasons in corpus.map(lambda batch: (batch, self._reasons(batch))):
            if self._repeats:
                reasons[self._repeats(batch)] |= _DUPLICATE
            for bits, count in zip(*np.unique(reasons, return_counts=True), strict=True):
                self.counts.update(dict.fromkeys(reasons_in(int(bits)), int(count)))
            yield Sifted(batch, reasons, corpus.rows.popleft() if corpus.is_arrow else None)

    def run(self, rejected: FilePath | None = None) -> Generator[tuple[Sifted, Bools], None, None]:
        """Gives each batch, and which of its sentences to write. The rest go to `rejected`."""
        with ExitStack() as stack:
            reject = rejected and stack.enter_context(row_output(rejected, self.corpus, True))
            for part in self._sifted():
                chosen = (part.reasons == 0) != self._invert
                self.counts.update(seen=len(chosen), written=int(chosen.sum()))
                if reject:
                    reject(part, ~chosen)
                yield part, chosen

    def write(
        self, output: FilePath | None, sources: FilePath | None, rejected: FilePath | None
    ) -> None:
        outputs = {"output": output or "-", "source_output": sources, "rejected": rejected}
        refuse_clashes(self.corpus.inputs, outputs)
        with ExitStack() as stack:
            sinks = [stack.enter_context(row_output(output, self.corpus))]
            sinks += [stack.enter_context(source_output(sources, self.corpus))] if sources else []
            for part, chosen in stack.enter_context(closing(self.run(rejected))):
                for sink in sinks:
                    sink(part, chosen)


@takes_options
def filter(lists: AnyInputs = None, **options: Unpack[FilterOptions]) -> Any:
    """Cleans a parallel corpus, by keeping the rows that meet every condition that you give.

    The conditions are `fail_on`, `max_risk`, `deduplicate`, `min_confidence` and
    `min_word_confidence`.

    Parameters
    ----------
    lists
        A table, a file, an iterable of translations or of lists, or `Inputs`.
    **options

    Returns
    -------
    table or list
        From a table or Parquet, the rows that pass with all their columns, for any library that
        reads Arrow. From a spreadsheet or JSON Lines, a dict for each such row. From an iterable,
        its own items. Otherwise, the translations.

    Examples
    --------
    >>> wce.filter(["Nimm 4.", "Nimm 40."], source=["Take 4."] * 2, fail_on="number")
    ['Nimm 4.']
    """
    inputs = inputs_of(lists, options)
    given = inputs.lists
    is_items = isinstance(given, Iterable) and not (is_path(given) or is_table(given))
    if is_items and isinstance(given, Iterator):
        inputs = inputs._with(lists=list(given))
    refuse_clashes(inputs, {"rejected": options.get("rejected")})
    row_filter = RowFilter(inputs, options)
    corpus, parts = row_filter.corpus, row_filter.run(options.get("rejected"))
    if corpus.is_arrow:
        frames = [it.rows._filter(own) for it, own in parts if it.rows is not None]
        if frames[0]._is_json:
            return [row for frame in frames for row in objects_in(frame)]
        return with_plain_index(_core.Frame.joined(frames), given)
    if is_items:
        return list(compress(inputs.lists, list(chain.from_iterable(own for _, own in parts))))
    if rows := corpus.table_rows():
        each = chain.from_iterable(rows.cells(part.batch, chosen) for part, chosen in parts)
        return [dict(zip(rows.table.header, cells, strict=True)) for cells in each]
    if corpus.is_json:
        return [_parsed(row) for part, chosen in parts for row in part.json_rows(chosen)]
    return [text for part, chosen in parts for text in part.originals(chosen, "text")]


def _parsed(row: bytes) -> Any:
    """With `invert`, a line that is no JSON is among the rows. It is given as its text."""
    try:
        return json.loads(row)
    except ValueError:
        return row.decode(errors="replace").rstrip("\r\n")
