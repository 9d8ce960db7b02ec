"""Opens a stored file of any kind."""

from typing import Any

from wce.confidence.model import Model
from wce.io.files import FilePath
from wce.lexicon import Lexicon
from wce.rerank.model import Reranker
from wce.storage.stored import Stored, load_one_of


def load(path: FilePath) -> Any:
    """Opens a stored model, reranker or lexicon. No code in the file is ever run.

    Parameters
    ----------
    path
        The name of the file.

    Returns
    -------
    Model, Reranker or Lexicon
        Whichever the file holds.

    Examples
    --------
    >>> wce.builtin_model().save("copy.wce")
    >>> wce.load("copy.wce").KIND
    'confidence model'
    """
    kinds: list[type[Stored]] = [Model, Reranker, Lexicon]
    return load_one_of(kinds, path)
