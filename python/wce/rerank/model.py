"""A reranker: a weight for each named feature."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import filterfalse
from typing import Any, Self, TypeAlias, TypeVar, Unpack, get_args

import numpy as np

from wce import _core
from wce.base.arrays import Floats
from wce.base.options import takes_options
from wce.confidence.model import Model
from wce.errors import InputError, warn
from wce.io.corpus import Corpus
from wce.io.encoder import attach_vectors
from wce.io.inputs import AnyInputs, inputs_of
from wce.io.nbest import ListLike
from wce.io.settings import Text, core_settings
from wce.lexicon import Lexicon
from wce.rerank.features import Extractor, group_of, parse_groups
from wce.rerank.options import ApplyOptions, RerankOptions, SyntaxGroup
from wce.rerank.rankings import Rankings, Render, has_own_rows
from wce.rerank.results import Reranked, reranked
from wce.rerank.screening import screen_for
from wce.rerank.syntax import Syntax, open_syntax
from wce.storage.stored import Stored

Output = TypeVar("Output")
# The features that only some lists have.
_GIVEN = {"decoder": "decoder:feature:", "columns": "columns:", "systems": "systems:is:"}
_GIVEN |= {"source": "meaning:source-"}
_SHOWN = {"decoder": "the decoder's features", "systems": "the engines' names"}
_SHOWN |= {"source": "the source's words"}
_Render: TypeAlias = Callable[[_core.Batch, Floats | None], Output]


class Reranker(Stored):
    """A trained model that sorts each list of hypotheses. Make one with `wce.rerank.train`.

    A reranker with syntax features needs `syntax` again when it is applied, and perhaps
    `source_syntax`. Each is a file of parses, `"spacy:NAME"`, or a spaCy pipeline. A model file
    never loads a pipeline by itself.

    Examples
    --------
    >>> reranker = wce.rerank.train("examples/sample.nbest", references="examples/sample.de")
    >>> reranker.KIND
    'reranker'
    """

    KIND = "reranker"

    def __init__(
        self,
        weights: Mapping[str, float],
        lexicon: Lexicon | None,
        text: Text,
        training: dict[str, Any],
        reviewer: Model | None = None,
        encoder: dict[str, Any] | None = None,
    ) -> None:
        """It keeps the `reviewer` whose risks it was trained on, since the built-in may change."""
        self._reviewer = reviewer if {"systems:risk", "systems:penalty"} & weights.keys() else None
        self._encoder = encoder
        self._named, self._text, self._training = dict(weights), text, training
        self._weights = _core.Weights(list(weights.items()))
        self._groups = parse_groups({group_of(name) for name in weights}) if weights else []
        aligned = {"model1", "pos-phrases", "fragment-pairs"}.intersection(self._groups)
        self._lexicon = lexicon if aligned else None
        self._pairs = any(" => " in it for it in weights if group_of(it) in get_args(SyntaxGroup))
        self._given = {
            kind: [name for name in weights if name.startswith(prefix)]
            for kind, prefix in _GIVEN.items()
        }
        self._opened: dict[str, Syntax | None] = {}

    @property
    def weights(self) -> dict[str, float]:
        """The weight of each feature, by its name."""
        return dict(self._named)

    @takes_options
    def rerank(
        self,
        hypotheses: ListLike,
        scores: Sequence[float] | None = None,
        **options: Unpack[RerankOptions],
    ) -> Reranked:
        """Sorts the hypotheses of one sentence, with the best first.

        Parameters
        ----------
        hypotheses
            The translations of one sentence, as strings with the best first, or as an `NBestList`.
        scores
            The decoder's log-probability of each hypothesis. With them, the list need not be
            sorted.
        **options

        Returns
        -------
        Reranked
            The list in its new order. Its `text` is the best hypothesis.

        Examples
        --------
        >>> reranker = wce.rerank.train("examples/sample.nbest", references="examples/sample.de")
        >>> sorted(reranker.rerank(["das Heim", "das Haus", "ein Haus"]).indices)
        [0, 1, 2]
        """
        extractor, settings = (
            self._extractor(options),
            core_settings(options, self, keeps_fields=True),
        )
        batch = _core.single(settings, hypotheses, scores, options.get("source"))
        attach_vectors(batch, options, self, True)
        [found] = self._checked([self._scored(reranked, batch, extractor.extract(batch))])
        return found[0]

    @takes_options
    def rerank_corpus(self, lists: AnyInputs, **options: Unpack[ApplyOptions]) -> Rankings:
        """Sorts the hypotheses of each sentence. The results are computed as you take them.

        Parameters
        ----------
        lists
            The translations of each sentence. Give the name of a file, a table, `TokenLists`, an
            iterable with a list of hypotheses for each sentence, or `Inputs`.
        **options

        Returns
        -------
        Iterator[Reranked]
            One for each list. A library that reads Arrow gets the chosen rows from it instead.

        Examples
        --------
        >>> reranker = wce.rerank.train("examples/sample.nbest", references="examples/sample.de")
        >>> next(reranker.rerank_corpus("examples/sample.nbest")).id
        0
        """
        inputs = inputs_of(lists, options)
        screens, keeps_rows = "fail_on" in options, has_own_rows(inputs)
        corpus = Corpus(inputs, self, reranks=True, screens=screens, keeps_rows=keeps_rows)
        screen, extractor = screen_for(corpus, options), self._extractor(options)

        def ranked(render: Render) -> Iterator[Any]:
            work = partial(self._scored, lambda batch, scores: render(batch, screen(batch, scores)))
            return self._checked(extractor.map(corpus, options.get("columns"), work), corpus.name)

        return Rankings(corpus, ranked, options.get("top"))

    def _extractor(self, options: Mapping[str, Any]) -> Extractor:
        given = options.get("syntax"), options.get("source_syntax")
        if self._pairs and given[1] is None:
            raise InputError("the reranker pairs source and target syntax; give --source-syntax")
        for it in given:
            # Loading a pipeline for each sentence would take far longer than running it.
            if isinstance(it, str) and it.startswith("spacy:") and it not in self._opened:
                self._opened[it] = open_syntax(it)
        syntax, source = (
            (isinstance(it, str) and self._opened.get(it)) or open_syntax(it) for it in given
        )
        return Extractor(self._groups, self._lexicon, syntax, source, self._reviewer)

    def _scored(
        self, render: _Render[Output], batch: _core.Batch, matrix: _core.Matrix
    ) -> tuple[Output, set[str] | None]:
        """With the kinds of the user's features that the lists lack, if there are any lists."""
        lacking = {
            kind
            for kind, names in self._given.items()
            if names and not any(map(matrix.has_prefix, names))
        }
        judges = (name for name in self._given["columns"] if name.startswith("columns:judge:"))
        if (lost := next(filterfalse(matrix.has_prefix, judges), None)) and any(batch.list_sizes()):
            raise InputError(f'the reranker needs {lost}; give it in each hypothesis\'s "judges"')
        scores = self._weights.scores(matrix) if self._groups else None
        return render(batch, scores), lacking if any(batch.list_sizes()) else None

    def _checked(
        self, scored: Iterable[tuple[Output, set[str] | None]], name: str | None = None
    ) -> Iterator[Output]:
        """A feature is missing only if no list has it. Until one has, the results wait."""
        waiting: list[Output] = []
        missing: set[str] | None = None
        for output, lacking in scored:
            if lacking is not None:
                missing = lacking if missing is None else missing & lacking
            waiting.append(output)
            if "columns" not in (missing or ()):
                yield from waiting
                waiting.clear()
        if missing and "columns" in missing:
            raise InputError(
                f"the reranker needs {self._given['columns'][0]}; give --columns", name
            )
        for kind in sorted(missing or ()):
            warn(f"the reranker uses {_SHOWN[kind]}, and these lists have none of them")

    def describe(self) -> dict[str, Any]:
        wanted = {
            "source": self._lexicon or self._pairs,
            "syntax": any(group in get_args(SyntaxGroup) for group in self._groups),
            "source syntax": self._pairs,
            "columns": any(":judge:" not in name for name in self._given["columns"]),
            "judges": any(":judge:" in name for name in self._given["columns"]),
            "meaning": self._encoder,
        }
        return {
            "kind": self.KIND,
            "needs": ["lists", *(name for name, needed in wanted.items() if needed)],
            "keeps_decoder_order": not self._groups,
            "features": self._groups,
            "weights": len(self._named),
            "heaviest": {name: self._named[name] for name in list(self._named)[:20]},
            "encoder": self._encoder,
            "text": self._text,
            "training": self._training,
            "lexicon": self._lexicon and self._lexicon.describe(),
        }

    def __repr__(self) -> str:
        return f"<Reranker: {self._training['learner']} with {len(self._named)} weights>"

    def _content(self) -> dict[str, Any]:
        return {
            "text": self._text,
            "names": list(self._named),
            "weights": np.array(list(self._named.values()), np.float64),
            "lexicon": self._lexicon and self._lexicon._content(),
            "training": self._training,
            "reviewer": self._reviewer and self._reviewer._content(),
            "encoder": self._encoder,
        }

    @classmethod
    def _from_content(cls, content: dict[str, Any]) -> Self:
        lexicon = content["lexicon"] and Lexicon._from_content(content["lexicon"])
        weights = dict(zip(content["names"], content["weights"].tolist(), strict=True))
        reviewer = content.get("reviewer") and Model._from_content(content["reviewer"])
        return cls(
            weights, lexicon, content["text"], content["training"], reviewer, content.get("encoder")
        )
