from .consensus import mbr, mbr_corpus
from .metrics import Quality, quality
from .model import Reranker
from .results import Reranked
from .training import train

__all__ = ["Quality", "Reranked", "Reranker", "mbr", "mbr_corpus", "quality", "train"]
