"""What MBR ranks by: a metric or the user's own function, and the user's own columns of scores."""

import inspect
import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from wce import _core
from wce.base.arrays import Floats
from wce.errors import InputError, OptionError

CONSENSUS = "consensus"


def _weights_in(given: Mapping[str, Any] | Iterable[str]) -> dict[str, float]:
    """Takes a mapping, or texts such as `comet=1`."""
    if not isinstance(given, Mapping):
        texts = [given] if isinstance(given, str) else given
        given = {name: number for name, _, number in (str(it).rpartition("=") for it in texts)}
    weights = {}
    for name, number in given.items():
        try:
            weights[str(name)] = weight = float(number)
        except (TypeError, ValueError):
            weight = math.nan
        if not (name and math.isfinite(weight)):
            shown = f"{name}={number}" if name else number
            raise OptionError(f"--weight is {shown!r}; give a column and a number, as in comet=1")
    return weights


def _takes_source(function: Any) -> bool:
    try:
        return "source" in inspect.signature(function).parameters
    except ValueError:
        # A compiled function may not say what it takes.
        return False


class Utility:
    """Scores a batch's hypotheses. `columns` has the weights of the scores that they came with."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        weights = _weights_in(options.get("weights", {}))
        self._consensus = weights.pop(CONSENSUS, 1.0)
        self.columns = {name: weight for name, weight in weights.items() if weight}
        if not (self._consensus or self.columns):
            raise OptionError("every --weight is 0, so there is nothing to rank by")
        self._metric, self._scale = options["metric"], options["scale"]
        self.function: Any = options.get("utility")
        if self.function is not None:
            if not callable(self.function):
                raise OptionError("utility must be a function of hypotheses and references")
            if self._metric != "chrf" or options.get("meaning") or options.get("encoder"):
                raise OptionError("utility takes the place of metric and meaning; give only one")

    def __call__(self, batch: _core.Batch) -> Floats:
        scores: Any = 0.0
        if self.columns:
            scores += _core.weighted_sums(batch, list(self.columns.items()))
        if self._consensus and self.function is not None:
            means = map(self._means, _core.comparisons(batch, self._scale))
            scores += self._consensus * np.concatenate([np.empty(0), *means])
        elif self._consensus:
            scores += self._consensus * _core.expected_utilities(batch, self._metric, self._scale)
        return np.asarray(scores)

    def _means(self, compared: _core.TextsToCompare) -> Floats:
        """Calls the user's function once for a list."""
        hypotheses, references = compared.hypotheses, compared.references
        if not hypotheses:
            return np.zeros(1)
        more = {"source": compared.source} if _takes_source(self.function) else {}
        # A tensor of any library, on any device, can give its values as lists.
        given = self.function(hypotheses, references, **more)
        matrix = np.asarray(given.tolist() if hasattr(given, "tolist") else given, float)
        if matrix.shape != (wanted := (len(compared.hypotheses), len(compared.references))):
            cause = f"utility gave the shape {matrix.shape}, and {wanted} is needed"
            raise OptionError(f"{cause}: a row for each hypothesis, a column for each reference")
        if not np.isfinite(matrix).all():
            raise InputError("utility gave a score that is not finite", None, compared.line or None)
        # BLAS may sum equal rows in different orders, and they should tie.
        return np.asarray((matrix * compared.weights).sum(axis=1)[compared.places])
