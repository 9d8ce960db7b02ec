"""Trains one confidence model, or one lexicon, on many shards."""

from collections.abc import Iterable
from functools import partial
from typing import Unpack

from wce.base.options import takes_options
from wce.base.workers import workers_of
from wce.confidence.model import Model
from wce.confidence.training import train_on
from wce.errors import OptionError
from wce.io.settings import text_settings
from wce.lexicon import Lexicon, read_bitext
from wce.shards.options import ShardLexiconOptions, ShardTrainOptions
from wce.shards.shard import Shard, files_of, located


@takes_options
def train(shards: Iterable[Shard], **options: Unpack[ShardTrainOptions]) -> Model:
    """Trains the model that `wce.train` gives for the shards joined end to end, but for rounding.

    With PLS-DA, no process holds more than a batch of features.

    Parameters
    ----------
    shards
        A `Shard` for each file of the corpus, in order.
    **options

    Returns
    -------
    Model
        The trained model.

    Examples
    --------
    >>> shard = wce.shards.Shard("examples/sample.nbest", references="examples/sample.de")
    >>> wce.shards.train([shard])
    <Model: pls on 36 features>
    """
    shards = located(shards, options)
    with workers_of(options.get("client"), shards[0].threads) as workers:
        return train_on(shards, workers, options)


@takes_options
def train_lexicon(shards: Iterable[Shard], **options: Unpack[ShardLexiconOptions]) -> Lexicon:
    """Trains a lexicon as `Lexicon.train` does, on each shard's `source` and `references`.

    Parameters
    ----------
    shards
        A `Shard` for each file of the corpus, in order.
    **options

    Returns
    -------
    Lexicon
        The lexicon that one file of all the shards would give, but for rounding.

    Examples
    --------
    >>> shard = wce.shards.Shard(source="examples/sample.en", references="examples/sample.de")
    >>> wce.shards.train_lexicon([shard]).describe()["iterations"]
    5
    """
    shards = located(shards, options)
    text, parts = text_settings(shards[0]._options()), []
    for files in map(files_of, shards):
        if not len(files["source"]) == len(files["references"]) == 1:
            raise OptionError(
                "each shard of parallel text needs a source and one file of references"
            )
        # It is read again in each iteration, so that nothing is lost with a worker.
        parts.append(partial(read_bitext, text, files["source"][0], files["references"][0]))
    with workers_of(options.get("client"), options.get("threads")) as workers:
        return Lexicon._trained(parts, options["iterations"], text, workers)
