"""A corpus in many files, on this machine's threads or on a Dask cluster.

Each function takes a `client`: a Dask `Client`, or a scheduler's address. The caller and the
workers must see the same files under the same paths. The other arguments are those of the
function for one corpus.
"""

from typing import TYPE_CHECKING

from wce.base.lazy import lazy_names
from wce.shards.outputs import featurize, review, score
from wce.shards.shard import Shard

if TYPE_CHECKING:
    from wce.shards.training import train, train_lexicon

__all__ = ["Shard", "featurize", "review", "score", "train", "train_lexicon"]

__getattr__, __dir__ = lazy_names(__name__, {"training": "train train_lexicon"})
