from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from typing import Any, Generic, Literal, Protocol, TypeAlias, TypeVar, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from wce.errors import InputError

_Floats: TypeAlias = NDArray[np.float64]
_Numbers: TypeAlias = NDArray[np.uint32]
_Starts: TypeAlias = NDArray[np.uint64]
_Values: TypeAlias = NDArray[np.float32] | NDArray[np.float64]
_Table: TypeAlias = tuple[NDArray[np.uint64], NDArray[np.uint32], NDArray[np.float32]]
_Counted: TypeAlias = tuple[tuple[_Starts, _Numbers, _Floats], int]
_Limit: TypeAlias = Literal["words", "line_bytes", "model_bytes"]
_Singles: TypeAlias = NDArray[np.float32]
_Bools: TypeAlias = NDArray[np.bool_]
_Texts: TypeAlias = NDArray[np.object_]
_Integers: TypeAlias = NDArray[np.int64]
_Metric: TypeAlias = Literal["bleu", "chrf"]
_Tagging: TypeAlias = Literal["wer", "per", "perr", "wmt", "wmt22"]
_Rule: TypeAlias = Literal["perceptron", "multi-bias", "splitting", "ordinal", "winnow"]
_TableWriter: TypeAlias = Literal["moses", "giza", "fast_align"]
_Severity: TypeAlias = Literal["minor", "major"]
_Set: TypeAlias = Literal["paper", "extended", "mixed", "review", "meaning", "own"]
_Need: TypeAlias = Literal[
    "lists", "source", "lexicon", "logprobs", "word_features", "meaning", "judges"
]
_Group: TypeAlias = Literal[
    "decoder",
    "length",
    "model1",
    "consensus",
    "words",
    "columns",
    "systems",
    "meaning",
    "pos-ngrams",
    "pos-phrases",
    "chunks",
    "fragments",
    "elementary",
    "fragment-pairs",
]
_Sentence = TypeVar("_Sentence")

VERSION: str
FORMATS_READ: str
SUMMARY_SEGMENTS: int

def available_threads() -> int: ...
def instruction_sets() -> list[str]: ...
def join_subwords(pieces: Sequence[str]) -> str: ...
def join_lists(pieces: Sequence[Sequence[str]]) -> list[str]: ...
def is_end(token: str) -> bool: ...
def is_opening(token: str) -> bool: ...
def printable(text: bytes) -> str: ...
def limit(name: _Limit) -> int: ...
def check_environment() -> None: ...
def check_limit(name: _Limit, size: int) -> None: ...

@final
class Answers:
    """One sentence's list. Each list here has an item for each answer."""

    @property
    def finish_reasons(self) -> list[str | None]: ...
    @property
    def id(self) -> int | str | None: ...
    @property
    def is_beam(self) -> bool: ...
    @property
    def texts(self) -> list[str]: ...
    @property
    def scores(self) -> list[float | None]: ...
    @property
    def tokens(self) -> list[list[str]]: ...
    @property
    def token_logprobs(self) -> list[list[float]]: ...

def response(responses: Sequence[object]) -> Answers | None: ...

@final
class Tokenizer:
    def __new__(
        cls,
        *,
        tokenize: Literal["whitespace", "unicode"],
        lowercase: bool,
        subwords: bool,
        unescape: bool,
        factors: bool,
        protect: bool,
    ) -> Tokenizer: ...

@final
class Settings:
    def __new__(
        cls,
        tokenizer: Tokenizer | None = None,
        *,
        input_format: str | None = None,
        costs: bool | None = None,
        samples: bool = False,
        log_base: float | None = None,
        length_penalty: float | None = None,
        first_id: int = 0,
        source_language: str | None = None,
        target_language: str | None = None,
        list_size: int | None = None,
        or_plain: bool = False,
        keeps_fields: bool = False,
        keeps_lines: bool = False,
        rejects: bool = False,
        needs_no_words: bool = False,
    ) -> Settings: ...

def is_mqm(header: str) -> bool: ...
def is_quoted(table: str) -> bool: ...
def is_same_language(first: str, second: str) -> bool: ...
def is_for_one_count(tag: str | None, form: str) -> bool: ...

@final
class ValueCell:
    """A number, a date or a truth value."""

    @property
    def shown(self) -> str: ...
    @property
    def value(self) -> float | bool: ...
    @property
    def number_format(self) -> str | None: ...

@final
class FormulaCell:
    """A formula that no spreadsheet has computed."""

    @property
    def formula(self) -> str: ...

@final
class Worksheet:
    @property
    def name(self) -> str: ...
    @property
    def is_hidden(self) -> bool: ...
    @property
    def rows(self) -> list[tuple[int, list[str | ValueCell | FormulaCell]]]:
        """Each has its number. Rows and columns with no text at all are left out."""
    @property
    def columns(self) -> list[int]:
        """The columns that the rows' cells are in, from 0."""

@final
class Workbook:
    @property
    def sheets(self) -> list[Worksheet]: ...
    @property
    def extras(self) -> list[str]:
        """What it holds besides the values of its cells."""

def read_workbook(content: bytes) -> Workbook: ...

@final
class PlainLines:
    content: bytes
    flattened: int
    def __new__(cls, texts: Sequence[str]) -> PlainLines: ...

@final
class Sketches:
    def __new__(cls, batch: Batch) -> Sketches: ...

@final
class Partner:
    """What a text is to the translation that it was paired with."""

    @property
    def role(self) -> Literal["source", "reference", "lists", "engine"]: ...
    @property
    def engine(self) -> str | None: ...

@final
class Shifted:
    @property
    def partner(self) -> Partner: ...
    @property
    def from_index(self) -> int:
        """The first sentence that is out of step, counted from 0."""
    @property
    def from_line(self) -> int: ...
    @property
    def lines(self) -> int:
        """How many lines late the partner's texts come. It is 0 if they fit no line nearby."""

@final
class CopiesSource:
    @property
    def partner(self) -> Partner: ...

@final
class OtherLanguage:
    @property
    def partner(self) -> Partner: ...
    @property
    def language(self) -> str: ...
    @property
    def expected(self) -> str: ...

@final
class Watch:
    def add(self, sketches: Sketches) -> None: ...
    def findings(self) -> tuple[list[Shifted | CopiesSource | OtherLanguage], int]: ...

def table_rows(rows: list[list[str]], separator: str) -> bytes: ...
def input_formats() -> list[str]: ...
def single(
    settings: Settings,
    item: object,
    scores: object,
    source: object = None,
    translation: object = None,
    word_features: object = None,
) -> Batch: ...

@final
class Stream:
    ended: bool
    def __new__(cls, settings: Settings, path: str | PathLike[str] | None) -> Stream: ...
    def read(self, most: int) -> int: ...
    def feed(self, bytes: bytes) -> None: ...
    def lines(self, sentences: bool) -> list[str]: ...
    def raw_lines(self, sentences: bool, peeks: bool) -> list[bytes]: ...
    def read_as_table(self, dialect: Dialect) -> None: ...
    def read_as_json(self, layout: TableLayout) -> None: ...
    def chunk(self) -> Chunk | None: ...

@final
class Collector:
    def __new__(cls, settings: Settings) -> Collector: ...
    def add(self, item: object, line: int) -> int: ...
    def cut(self, more: int = 0) -> Chunk: ...

@final
class EngineText:
    """Another engine's translation. `native` has its file's own tags in place of placeholders."""

    def __new__(cls, text: str, native: str | None) -> EngineText: ...

@final
class SideLines:
    """The lines that go with one chunk."""

    def __new__(
        cls,
        *,
        source: Sequence[str] | Sequence[bytes] | None,
        translations: Sequence[str] | Sequence[bytes] | None,
        written: Literal["text", "json", "clean"],
        references: Sequence[Sequence[str]],
        tags: Sequence[str] | None,
        word_features: Sequence[Sequence[str]],
        others: Sequence[Sequence[str] | Sequence[EngineText]],
        systems: Sequence[str],
        all: bool,
    ) -> SideLines: ...

@final
class Chunk:
    size: int
    first_id: int | None
    is_blank: bool
    def shorten(self, size: int) -> None: ...
    def heads(self) -> list[tuple[int | str, int, str | None, str, bool]]: ...
    def notes(self) -> list[tuple[str, int, int]]: ...
    def scan(self, side: SideLines | None) -> Batch: ...

@final
class SentenceFacts:
    """Each array has an item for each sentence."""

    def __new__(cls, pickled: bytes) -> SentenceFacts: ...
    @property
    def source(self) -> _Integers:
        """A hash of the source, or 0 where there is nothing to hash."""
    @property
    def group(self) -> _Integers:
        """A hash of the group, or 0 where there is none."""
    @property
    def length(self) -> _Integers:
        """The number of judged words."""
    @property
    def tagged(self) -> _Bools: ...
    @property
    def varied(self) -> _Bools:
        """Whether the list has two different hypotheses."""
    @staticmethod
    def joined(parts: Sequence[SentenceFacts]) -> SentenceFacts: ...
    def __len__(self) -> int: ...
    def __getitem__(self, part: slice, /) -> SentenceFacts: ...

@final
class MarkedError:
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def severity(self) -> _Severity: ...

@final
class Rating:
    @property
    def has_major(self) -> bool: ...
    @property
    def penalty(self) -> float: ...
    @property
    def errors(self) -> list[MarkedError]: ...
    @property
    def score(self) -> float | None: ...

@final
class RatedText:
    @property
    def id(self) -> int | str: ...
    @property
    def group(self) -> int | str | None: ...
    @property
    def system(self) -> str | None: ...
    @property
    def text(self) -> str: ...
    @property
    def ratings(self) -> list[Rating]: ...

@final
class Batch:
    def __len__(self) -> int: ...
    def ids(self) -> list[int | str]: ...
    def survey(self) -> SentenceFacts: ...
    def requests(self) -> list[tuple[str, int]]: ...
    def notes(self) -> list[tuple[str, int, int]]: ...
    def word_marks(self) -> _Floats: ...
    def rating_sums(self) -> _Floats: ...
    def rated(self) -> list[RatedText]: ...
    def texts_to_encode(self, whole: bool) -> list[str]: ...
    def set_vectors(self, texts: Sequence[tuple[str, Encoded]]) -> None: ...
    def members(self) -> Batch: ...
    def systems(self) -> list[str | None]: ...
    def originals(self, part: Literal["text", "source", "json"]) -> list[str]: ...
    def raw_rows(self, file: Literal["main", "source", "translations"]) -> list[bytes] | None: ...
    def faults(self) -> list[tuple[InputError, bool]]:
        """Why each rejected sentence could not be read, and whether it is only past a limit."""
    def lines(self) -> list[int]: ...
    def verdicts(self) -> _Floats: ...
    def written_words(self) -> HeldWords: ...
    @property
    def text_size(self) -> int: ...
    def compared_words(self) -> _Texts: ...
    def list_sizes(self) -> list[int]: ...
    def places(self) -> list[list[int]]: ...
    def distinct_texts(self, sources: bool) -> list[list[str]]: ...
    def table_rows(
        self, values: NDArray[np.float32], labels: NDArray[np.bool_] | None
    ) -> bytes: ...

@final
class Vocabulary:
    @staticmethod
    def of_pieces(pieces: list[str], are_bytes: bool) -> Vocabulary: ...
    @staticmethod
    def of_tokenizer(
        pieces: list[tuple[int, str]],
        ends: Sequence[int],
        decode: Callable[[list[list[int]]], list[str]],
    ) -> Vocabulary: ...

@final
class TokenArrays:
    def __new__(
        cls,
        ids: NDArray[np.integer[Any]],
        lengths: NDArray[np.int64],
        scores: _Floats | None,
        *,
        logprobs: _Floats | None,
        finished: NDArray[np.bool_] | None,
        sources: list[str] | None,
        vocabulary: Vocabulary | None,
        ranked: bool,
        samples: bool,
    ) -> TokenArrays: ...
    def answers(self) -> Answers: ...
    def chunk(self, settings: Settings, start: int, end: int) -> Chunk: ...

@final
class TableLayout:
    """The columns that the user has named, and the engine's name if no column gives it."""

    def __new__(
        cls,
        *,
        source: str | None,
        target: str | None,
        others: Sequence[str],
        system: str,
        declared: Sequence[tuple[str, str]],
    ) -> TableLayout: ...

@final
class Dialect:
    """How a CSV or TSV file is written, and where its columns are, counted from 0."""

    def __new__(
        cls,
        layout: TableLayout,
        *,
        delimiter: str,
        is_spaced: bool,
        header_lines: int,
        width: int,
        source: int | None,
        outputs: Sequence[int],
        declared: Sequence[int],
    ) -> Dialect: ...
    def cells(self, row: bytes) -> list[str]: ...

@final
class Frame:
    @staticmethod
    def joined(parts: list[Frame]) -> Frame: ...
    def __len__(self) -> int: ...
    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...
    def _filter(self, kept: _Bools) -> Frame: ...
    def _chunk(self, settings: Settings, layout: TableLayout, first: int) -> Chunk: ...

@final
class TableStream:
    def __new__(cls, capsule: object) -> TableStream: ...
    def empty(self) -> Frame: ...
    def take(self, hypotheses: int) -> Frame | None: ...

def feature_table(
    values: _Singles,
    names: list[str],
    offsets: _Integers,
    ids: list[int | str],
    words: Sequence[HeldWords] | Sequence[str],
    labels: NDArray[np.bool_] | None,
    named: bool | None,
) -> Frame: ...

@final
class Encoded:
    def __new__(cls, text: str, pieces: Sequence[Sequence[int]], values: _Singles) -> Encoded: ...
    @property
    def bytes(self) -> int: ...

@final
class Evidence:
    """Which inputs a corpus has. `word_features` counts the user's own columns."""

    def __new__(
        cls,
        lists: bool = False,
        source: bool = False,
        logprobs: bool = False,
        word_features: int = 0,
        meaning: bool = False,
        judges: bool = False,
    ) -> Evidence: ...
    @property
    def lists(self) -> bool: ...
    @property
    def source(self) -> bool: ...
    @property
    def logprobs(self) -> bool: ...
    @property
    def word_features(self) -> int: ...
    @property
    def meaning(self) -> bool: ...
    @property
    def judges(self) -> bool: ...
    def with_meaning(self) -> Evidence: ...
    def with_judges(self) -> Evidence: ...

@final
class ColumnDeclaration:
    @property
    def meaning(self) -> str: ...
    @property
    def set(self) -> _Set: ...
    @property
    def needs(self) -> list[_Need]: ...
    @property
    def name(self) -> str: ...

@final
class CheckDeclaration:
    @property
    def kind(self) -> str: ...
    @property
    def finds(self) -> str: ...
    @property
    def example(self) -> tuple[str, str]:
        """An English source, and a German translation that has the issue."""
    @property
    def needs(self) -> Literal["nothing", "source_or_others", "source", "memory"]: ...

@final
class Columns:
    def __new__(
        cls,
        names: Sequence[str],
        scales: Sequence[float],
        word_features: int,
        lexicon: Tables | None,
        is_mixed: bool = False,
    ) -> Columns: ...
    @staticmethod
    def allowed(set: _Set, evidence: Evidence, has_lexicon: bool) -> list[str]: ...
    def declarations(self) -> list[ColumnDeclaration]: ...
    def places(self) -> list[list[int]]: ...
    def compute_with_segments(
        self, batch: Batch, checks: Checks, pairs: PairModel | None
    ) -> tuple[_Singles, _Floats, _Singles]: ...
    def compute(
        self, batch: Batch, room: _Singles | None = None
    ) -> tuple[_Singles, NDArray[np.int64]]: ...

def declared_columns(word_features: int) -> list[ColumnDeclaration]: ...
def gap_rows(values: _Singles, words: _Texts, lengths: list[int]) -> tuple[_Singles, _Texts]: ...

@final
class HeldWords:
    def to_list(self) -> list[str]: ...

@final
class Opening:
    def __new__(cls, brief: bool) -> Opening: ...
    def add(self, batch: Batch) -> bool: ...
    def evidence(self) -> Evidence: ...
    def has_source(self) -> bool: ...
    def has_labels(self) -> bool: ...
    def has_others(self) -> bool: ...
    def judge_columns(self) -> list[str]: ...
    def has_systems(self) -> bool: ...
    def has_named_ids(self) -> bool: ...

@final
class Survey:
    def add(self, batch: Batch) -> bool: ...
    def usual(self) -> Usual: ...

@final
class Usual:
    def __new__(cls, json: str) -> Usual: ...
    def by_memory(self, memory: Memory) -> Usual: ...
    def inform(self, batch: Batch) -> None: ...
    @property
    def source_language(self) -> str | None: ...

@final
class Sample:
    def __new__(cls, json: str | None = None) -> Sample: ...
    @staticmethod
    def of(batch: Batch, bound: int | None) -> Sample: ...
    def add(self, other: Sample) -> int | None: ...

@final
class Memory:
    def __new__(cls, sample: Sample, threads: int) -> Memory: ...
    def finds_mismatches(self) -> bool: ...
    def inform(self, batch: Batch) -> None: ...

@final
class Tagger:
    def __new__(cls, tagging: _Tagging) -> Tagger: ...
    def words(self, batch: Batch) -> NDArray[np.bool_]: ...
    def gaps(self, batch: Batch) -> NDArray[np.bool_]: ...
    def lines(self, batch: Batch, gaps: bool) -> list[str]: ...

@final
class Tables:
    def __new__(cls, source: str, target: str, forward: _Table, reverse: _Table) -> Tables: ...
    def parts(self) -> tuple[str, str, _Table, _Table]: ...
    def sizes(self) -> tuple[int, int, int, int]: ...
    def respelt(self, tokenizer: Tokenizer) -> Tables: ...
    def probability(self, target: str, source: str) -> float: ...
    def reverse_probability(self, source: str, target: str) -> float: ...

@final
class Bitext:
    def __new__(
        cls, settings: Settings, threads: int, source_words: str = "", target_words: str = ""
    ) -> Bitext: ...
    def vocabularies(self) -> tuple[str, str]: ...
    def __len__(self) -> int: ...
    def expected_counts(self, earlier: Counts | None, reuse: bool) -> Counts: ...
    def add(self, sources: Sequence[str], targets: Sequence[str]) -> None: ...

@final
class Counts:
    def __new__(cls, forward: _Counted, reverse: _Counted) -> Counts: ...
    def __iadd__(self, other: Counts, /) -> Counts: ...
    def tables(self, source: str, target: str) -> Tables: ...

@final
class WordTable:
    def add(self, lines: Sequence[str]) -> None: ...
    def is_empty(self) -> bool: ...
    def holds_ids(self) -> bool: ...
    def name_ids(self, column: int, lines: Sequence[str]) -> None: ...
    def writer(self) -> _TableWriter: ...
    def lexicon(self, reverse: WordTable | None, writer: _TableWriter) -> Tables: ...

@final
class Moments:
    def __new__(cls, folds: Sequence[tuple[int, _Floats, _Floats]]) -> Moments: ...
    @staticmethod
    def of(
        pieces: Iterable[tuple[_Values, _Bools, NDArray[np.uint8] | None]],
        fold_count: int,
        interactions: bool,
    ) -> Moments: ...
    def __add__(self, other: Moments, /) -> Moments: ...
    def select(self, columns: Sequence[int]) -> Moments: ...
    def is_finite(self) -> bool: ...
    def errors(self, most: int, standardize: bool) -> _Floats: ...
    def fit(
        self, components: int, standardize: bool, without: int | None = None
    ) -> tuple[list[float], float, _Floats, list[float]]: ...

@disjoint_base
class Scorer:
    """Gives an output for each row. Higher is more likely correct."""

    def __call__(self, values: _Values, words: _Texts | None = None) -> _Floats: ...

@final
class Linear(Scorer):
    def __new__(cls, weights: Sequence[float], intercept: float, interactions: bool) -> Linear: ...
    @property
    def weights(self) -> list[float]: ...
    @property
    def intercept(self) -> float: ...
    @property
    def interactions(self) -> bool:
        """Whether the product of each pair of columns has a weight too."""

@final
class Bayes(Scorer):
    def __new__(
        cls,
        vocabulary: str,
        counts: _Numbers,
        bins: int,
        lows: _Floats,
        highs: _Floats,
        discount: float,
    ) -> Bayes: ...
    @property
    def vocabulary(self) -> str:
        """The words that have counts of their own, a line each."""
    @property
    def counts(self) -> _Numbers:
        """By word, class, feature and bin. Word 0 stands for all words."""
    @property
    def bins(self) -> int: ...
    @property
    def lows(self) -> _Floats: ...
    @property
    def highs(self) -> _Floats: ...
    @property
    def discount(self) -> float: ...

@final
class Forest:
    def __new__(cls, nodes: _Floats, roots: Sequence[int], width: int) -> Forest: ...
    @property
    def nodes(self) -> _Floats:
        """A row for each: its feature, its threshold or value, and its two children."""
    @property
    def roots(self) -> list[int]: ...
    @property
    def width(self) -> int: ...

@final
class WordRates:
    def __new__(cls, vocabulary: str, counts: _Floats, base_rate: float) -> WordRates: ...
    @property
    def vocabulary(self) -> str:
        """The known words, a line each."""
    @property
    def counts(self) -> _Floats:
        """How often each word was seen, and how often correct. Row 0 is for unknown words."""
    @property
    def base_rate(self) -> float: ...

@final
class Boosted(Scorer):
    """The sum of a linear part and the trees, which also see the word's rates."""

    def __new__(cls, linear: Linear, forest: Forest, rates: WordRates) -> Boosted: ...
    @property
    def linear(self) -> Linear: ...
    @property
    def forest(self) -> Forest: ...
    @property
    def rates(self) -> WordRates: ...

@final
class Calibration:
    def __new__(cls, slope: float, intercept: float) -> Calibration: ...
    @property
    def slope(self) -> float: ...
    @property
    def intercept(self) -> float: ...
    def __call__(self, outputs: _Floats) -> _Floats: ...

@final
class Head:
    """Takes features to verdicts."""

    def __new__(
        cls,
        scorer: Scorer,
        calibration: Calibration,
        threshold: float,
        percentiles: Sequence[float],
        wrong_percentiles: Sequence[float],
    ) -> Head: ...
    @property
    def scorer(self) -> Scorer: ...
    @property
    def calibration(self) -> Calibration: ...
    @property
    def threshold(self) -> float: ...
    @property
    def percentiles(self) -> list[float]:
        """The held-out confidence at each percentile, from 0 to 100."""
    @property
    def wrong_percentiles(self) -> list[float]:
        """The same for the wrong words alone."""

@final
class SegmentLine:
    """Gives log-odds for a segment."""

    def __new__(
        cls,
        weights: dict[str, float],
        intercept: float,
        engines: dict[str, float],
        columns: Sequence[tuple[int, float]] | None,
    ) -> SegmentLine: ...
    @property
    def weights(self) -> dict[str, float]:
        """By the names that `segment_features` gives."""
    @property
    def intercept(self) -> float: ...
    @property
    def engines(self) -> dict[str, float]:
        """What each known engine adds."""
    @property
    def columns(self) -> list[tuple[int, float]] | None:
        """The place and weight of each column of words whose mean counts. A file may not say."""

@final
class PairModel:
    """Gives the log-odds that a pair is bad, from the columns with these `names`."""

    def __new__(
        cls, names: list[str], scorer: Scorer, typical: float, cutoff: float
    ) -> PairModel: ...
    @property
    def names(self) -> list[str]: ...
    @property
    def scorer(self) -> Scorer: ...
    @property
    def typical(self) -> float:
        """The log-odds of a typical good pair."""
    @property
    def cutoff(self) -> float:
        """A pair with higher log-odds is a mismatch."""

@final
class Raters:
    """What a model has learnt from people's marks, besides which words they mark."""

    def __new__(
        cls,
        severity: Linear,
        engines: dict[str, float],
        risk: SegmentLine,
        penalty: SegmentLine,
        needs_evidence: bool | None,
        pairs: PairModel | None,
    ) -> Raters: ...
    @property
    def pairs(self) -> PairModel | None: ...
    @property
    def severity(self) -> Linear: ...
    @property
    def engines(self) -> dict[str, float]:
        """What each known engine adds to the outputs for its words."""
    @property
    def risk(self) -> SegmentLine: ...
    @property
    def penalty(self) -> SegmentLine: ...
    @property
    def needs_evidence(self) -> bool | None:
        """Whether a sentence with nothing to compare it with gets no marks. A file may not say."""

def fit_bayes(
    values: _Values, words: _Texts, correct: _Bools, bins: int, discount: float, min_count: int
) -> Scorer: ...
def fit_word_rates(
    words: _Texts, correct: _Bools, others: _Texts
) -> tuple[WordRates, _Singles, _Singles]: ...
def best_threshold(
    confidences: _Floats, correct: _Bools, criterion: Literal["mcc", "cer"]
) -> float: ...

@final
class Parses:
    def add_lines(self, lines: Sequence[str], bracketed: bool) -> bool: ...
    def add(self, tokens: Sequence[tuple[str, str, str, int]]) -> None: ...

@final
class Matrix:
    @staticmethod
    def extract(
        batch: Batch,
        groups: Sequence[_Group],
        lexicon: Tables | None,
        parses: Sequence[Parses | None],
        columns: Sequence[str] | None,
        reviewer: Judge | None,
    ) -> Matrix: ...
    def append(self, other: Matrix) -> None: ...
    def has_prefix(self, prefix: str) -> bool: ...
    def take(self) -> tuple[list[str], tuple[_Starts, _Starts, _Numbers, NDArray[np.float32]]]: ...

@final
class Weights:
    def __new__(cls, weights: Sequence[tuple[str, float]]) -> Weights: ...
    def scores(self, matrix: Matrix) -> _Floats: ...

def statistics(batch: Batch, metric: _Metric) -> _Numbers: ...
def metric_scores(rows: _Floats, metric: _Metric, single: bool) -> _Floats: ...
def delta_bleu(rows: _Numbers, starts: _Starts, lists: _Numbers) -> _Floats: ...
def expected_utilities(batch: Batch, metric: _Metric, scale: float) -> _Floats: ...
def rankings(
    batch: Batch, scores: _Floats | None, most: int
) -> list[tuple[int | str, list[str], list[float], list[int]]]: ...
def best_lines(batch: Batch, scores: _Floats | None) -> PlainLines: ...
def ranking_lines(batch: Batch, scores: _Floats | None) -> bytes: ...

class _SparseRows(Protocol):
    @property
    def list_starts(self) -> _Starts: ...
    @property
    def row_starts(self) -> _Starts: ...
    @property
    def columns(self) -> _Numbers: ...
    @property
    def values(self) -> _Singles: ...
    @property
    def width(self) -> int: ...

class _Problem(Protocol):
    @property
    def rows(self) -> _SparseRows: ...
    @property
    def lists(self) -> _Numbers: ...
    @property
    def factors(self) -> _Floats: ...
    @property
    def quality(self) -> _Floats: ...
    @property
    def good(self) -> float: ...
    @property
    def bad(self) -> float: ...

def column_factors(rows: _SparseRows, lists: _Numbers, min_lists: int) -> _Floats: ...
def choose(
    rows: _SparseRows, lists: _Numbers, weights: _Floats, barred: NDArray[np.bool_]
) -> _Starts: ...
def good_and_bad(problem: _Problem) -> list[tuple[list[int], list[int]]]: ...
def train_online(problem: _Problem, rule: _Rule, orders: _Numbers) -> tuple[_Floats, int]: ...
def boost(problem: _Problem, base: int | None, rounds: int) -> _Floats: ...
def loss_and_gradient(
    problem: _Problem, expected: bool, statistics: _Numbers | None, weights: _Floats
) -> tuple[float, _Floats]: ...
def fit_penalized(
    problem: _Problem,
    expected: bool,
    statistics: _Numbers | None,
    centre: _Floats,
    penalties: Sequence[float],
) -> list[_Floats]: ...

@final
class Filter:
    """What a sentence needs to pass. `without` has the kinds of issue that fail it."""

    def __new__(
        cls,
        *,
        without: Sequence[str],
        min_confidence: float | None = None,
        min_word_confidence: float | None = None,
        max_risk: float | None = None,
        keep_low_evidence: bool = False,
    ) -> Filter: ...

def reason_names() -> list[str]: ...
def duplicate_keys(batch: Batch) -> NDArray[np.uint8]: ...

@final
class Seen:
    def repeats(self, keys: NDArray[np.uint8]) -> _Bools: ...

@final
class Judge:
    def __new__(
        cls,
        tokenizer: Tokenizer | None,
        columns: Columns,
        words: Head,
        gaps: Head | None,
        raters: Raters | None,
    ) -> Judge: ...
    def reasons(
        self, batch: Batch, filter: Filter, checks: Checks | None
    ) -> NDArray[np.uint32]: ...
    def reports(
        self,
        batch: Batch,
        threshold: float | None,
        alternatives: bool,
        gaps: bool,
        context: bool,
        suggestions: int | None,
        checks: Checks | None,
    ) -> Reports: ...

@final
class ResultClasses(Generic[_Sentence]):
    """Each is a dataclass with slots. The core gives a sentence a `Report`, in `_report`."""

    def __new__(
        cls,
        *,
        sentence: type[_Sentence],
        word: type,
        alternative: type,
        span: type,
        gap: type,
        issue: type,
        suggestion: type,
    ) -> ResultClasses[_Sentence]: ...

@final
class Report:
    def field(self, name: str) -> object: ...

@final
class Reports:
    @staticmethod
    def joined(parts: list[Reports]) -> Reports: ...
    def confidences(self) -> _Floats: ...
    def mark_below(self, threshold: float) -> None: ...
    def sort(self) -> None: ...
    def sentences(self, classes: ResultClasses[_Sentence]) -> list[_Sentence]: ...
    def findings(self) -> list[Findings]: ...
    def failing(self, kinds: list[str], most_risk: float) -> list[Findings]: ...
    def name_file(self, file: str) -> None: ...
    def page_data(self) -> bytes: ...
    def jsonl(self, in_utf16: bool) -> bytes: ...
    def tags(self) -> bytes: ...
    def table(self, separator: str) -> bytes: ...
    def text(self, colour: bool) -> bytes: ...
    def to_table(self, named: bool | None) -> Frame: ...

@final
class Checks:
    def __new__(cls, off: list[str], glossary: list[tuple[str, str]]) -> Checks: ...

@final
class Mark:
    start: int
    end: int
    kind: str | None
    severity: str
    message: str

@final
class Findings:
    file: str | None
    line: int
    id: int | str
    system: str | None
    source: str | None
    text: str
    risk: float
    expected_penalty: float
    issues: list[str]
    suggestions: list[str]
    doubtful: str
    marks: list[Mark]
    unplaced: list[Mark]

@final
class Summary:
    def begin_file(self, compares_engines: bool, untranslated: int) -> None: ...
    def add(self, reports: Reports) -> None: ...
    def lines(self) -> list[str]: ...
    def text(self, colour: bool) -> bytes: ...
    def engines(self) -> bytes: ...

MOST_PENALTY: float

def with_doubts(
    features: _Floats, words: _Texts, confidences: _Floats, lengths: list[int]
) -> _Floats: ...
def pair_columns() -> list[str]: ...
def with_pair_odds(features: _Floats, odds: _Floats, typical: float) -> _Floats: ...
def declared_checks() -> list[CheckDeclaration]: ...
def issue_kinds() -> list[str]: ...
def segment_features() -> list[str]: ...
