"""Which translation in a list to prefer."""

from typing import TYPE_CHECKING

from wce.base.lazy import lazy_names
from wce.rerank.consensus import mbr, mbr_corpus
from wce.rerank.model import Reranker
from wce.rerank.quality import Quality, quality
from wce.rerank.results import Reranked

if TYPE_CHECKING:
    from wce.rerank.training import train

__all__ = ["Quality", "Reranked", "Reranker", "mbr", "mbr_corpus", "quality", "train"]

__getattr__, __dir__ = lazy_names(__name__, {"training": "train"})
