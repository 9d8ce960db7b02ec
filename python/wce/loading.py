"""Opens a stored file of any kind."""

from typing import Any

from wce.confidence.model import Model
from wce.io.files import FilePath
from wce.lexicon import Lexicon
from wce.rerank import Reranker
from wce.stored import Stored, load_one_of

_KINDS: list[type[Stored]] = [Model, Reranker, Lexicon]


def load(path: FilePath) -> Any:
    """The model or lexicon that a file holds. `Model.load` and the like insist on one kind."""
    return load_one_of(_KINDS, path)
