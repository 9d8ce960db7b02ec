from .choosing import mbr
from .filtering import filter
from .outputs import featurize, review, score
from .shard import Shard
from .training import train, train_lexicon

__all__ = ["Shard", "featurize", "filter", "mbr", "review", "score", "train", "train_lexicon"]
