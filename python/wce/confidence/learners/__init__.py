"""A learner is a module with a function `learn`, from `Examples` to a `Fit`."""

from collections.abc import Callable
from importlib import import_module
from typing import cast

from wce.base.extras import require
from wce.base.options import Classifier, choice
from wce.confidence.examples import Examples
from wce.confidence.learners.search import Fit


def learner(classifier: Classifier) -> Callable[[Examples], Fit]:
    """Names a missing extra now, before the long work."""
    choice("classifier", classifier, Classifier)
    module = import_module(f"{__name__}.{classifier.replace('-', '_')}")
    if hasattr(module, "REQUIRES"):
        require(*module.REQUIRES)
    return cast(Callable[[Examples], Fit], module.learn)
