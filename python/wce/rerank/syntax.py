"""Where parses come from: a file of CoNLL-U or of bracketed trees, or a spaCy pipeline."""

import os
from typing import Any

from wce import _core
from wce.base.extras import require
from wce.errors import InputError, naming
from wce.io.files import FilePath, is_path
from wce.io.lines import BLOCK_LINES, Lines

SPACY_PREFIX = "spacy:"


def _read(path: FilePath) -> _core.Parses:
    parses, lines, bracketed = _core.Parses(), Lines(path, "syntax"), None
    with naming({None: lines.name}):
        while block := lines.take(BLOCK_LINES):
            if bracketed is None and (text := "".join(block).lstrip()):
                bracketed = text.startswith("(")
            parses.add_lines(block, bool(bracketed))
        if parses.add_lines([""], bool(bracketed)):
            raise InputError("a bracket is never closed", None, lines.taken)
    return parses


class Syntax:
    """`given` is a path, `spacy:NAME`, the folder of a spaCy model, or a loaded pipeline."""

    def __init__(self, given: Any) -> None:
        self.parses: _core.Parses | None = None
        self.pipeline: Any = given
        if not is_path(given):
            return
        path = os.fspath(given)
        if not path.startswith(SPACY_PREFIX) and not os.path.isdir(path):
            self.parses, self.pipeline = _read(given), None
            return
        name = path.removeprefix(SPACY_PREFIX)
        try:
            self.pipeline = require("spacy", "spacy").load(name, exclude=["ner", "lemmatizer"])
        except OSError:
            raise InputError("spaCy has no model of that name or in that folder", path) from None

    def parses_for(self, batch: _core.Batch, sources: bool) -> _core.Parses:
        """A pipeline runs once for each distinct text, on our words and not on its own."""
        if self.parses is not None:
            return self.parses
        document = require("spacy.tokens", "spacy").Doc
        texts, parses = list(filter(None, batch.distinct_texts(sources))), _core.Parses()
        parsed = self.pipeline.pipe(document(self.pipeline.vocab, words) for words in texts)
        for words, tokens in zip(texts, parsed, strict=True):
            if len(tokens) != len(words):
                raise InputError("the spaCy pipeline merges or splits words; leave that step out")
            parses.add(
                [
                    (word, it.tag_, it.pos_, 0 if it.head.i == it.i else it.head.i + 1)
                    for word, it in zip(words, tokens, strict=True)
                ]
            )
        return parses


def open_syntax(given: Any) -> Syntax | None:
    return given if given is None or isinstance(given, Syntax) else Syntax(given)
