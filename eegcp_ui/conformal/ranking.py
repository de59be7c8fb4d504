"""The one weighted quantile, and the p-value that is its inverse."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.conformal.arrays import Floats


def whole(weights: Floats) -> Floats:
    """Scale each row of weights to whole numbers, whose sums are exact in any order.

    A share of the weight is then one correctly rounded division, so 10 windows in 100 tie with
    α = 0.1, and equal shares tie with each other.
    """
    largest = weights.max(axis=-1, keepdims=True, initial=np.finfo(float).tiny)
    scaled: Floats = weights / largest
    return np.ceil(np.multiply(scaled, 2**30, out=scaled), out=scaled)


def typical_weight(weights: Floats) -> float:
    """What a new window weighs: as much, on average, as a bank window drawn by its weight."""
    return float(np.rint(np.average(weights, weights=weights))) if len(weights) else 1.0


class Ranking:
    """Weighted calibration values, among which a new value is ranked.

    `own` is the new window's weight. It stands at +∞, which is the finite-sample correction.
    """

    def __init__(self, values: NDArray[Any], weights: Floats) -> None:
        order = np.argsort(values, kind="stable")
        self._values = values[order]
        self._at_least = np.append(np.cumsum(weights[order][::-1])[::-1], 0)

    def p_values(self, values: NDArray[Any], own: float | Floats) -> Floats:
        """The share of the weight that lies at or above each value."""
        at_least = self._at_least[np.searchsorted(self._values, values)]
        return np.asarray((at_least + own) / (self._at_least[0] + own))

    def quantile(self, alpha: float, own: float) -> Any:
        """The weighted 1 − α quantile: the largest value whose p-value exceeds α."""
        passing = np.count_nonzero((self._at_least + own) / (self._at_least[0] + own) > alpha)
        return np.inf if passing > len(self._values) else self._values[passing - 1].item()
