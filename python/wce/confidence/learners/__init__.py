"""A learner is a module with a function `learn`, from `Examples` to a `Fit`."""

from collections.abc import Callable
from importlib import import_module
from typing import cast

from wce.confidence.examples import Examples
from wce.confidence.learners.search import Fit
from wce.confidence.options import Classifier


def learner(classifier: Classifier) -> Callable[[Examples], Fit]:
    module = import_module(f"{__name__}.{classifier.replace('-', '_')}")
    return cast(Callable[[Examples], Fit], module.learn)
