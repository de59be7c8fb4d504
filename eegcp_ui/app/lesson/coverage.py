"""Coverage in the simulated world, and the terms of the paper's Theorem 2.1.

Means are integrals over a fine lattice of windows, so no figure wobbles as a control moves.
"""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from eegcp_ui.app.lesson import world
from eegcp_ui.conformal import Prediction
from eegcp_ui.conformal.arrays import Floats

_POINTS_PER_UNIT = 480
_NOISE = np.arange(-7, 9, 1 / _POINTS_PER_UNIT)
# Steps of the golden ratio spread any run of points evenly over the range of activity.
_ACTIVITY = (np.arange(len(_NOISE)) * (np.sqrt(5) - 1) % 2 - 1) * world.MAX_ACTIVITY
_LATTICE = np.column_stack([_NOISE, _ACTIVITY])


@dataclass(frozen=True)
class Terms:
    """Theorem 2.1: error = covariance + mean_slack, and |covariance| ≤ bound."""

    error: float  # the new patient's coverage, less 1 − α
    covariance: float  # Cov(w, s) under calibration
    mean_slack: float  # E[s] under calibration
    slack_sd: float
    bound: float


@cache
def _lattice_prediction(rule: world.Rule) -> Prediction:
    return world.predictor(rule).predict(world.model(_LATTICE), _LATTICE)


class Coverage:
    """How one rule's sets at one α fare over the whole map."""

    def __init__(self, rule: world.Rule, alpha: float, hidden: float = 0.0) -> None:
        self._alpha = alpha
        self._sets = _lattice_prediction(rule).sets(alpha)
        self._conditional = (self._sets * world.truth(_LATTICE, hidden)).sum(axis=1)

    def of_patient(self, shift: float) -> float:
        return _mean(self._conditional, shift)

    def set_size(self, shift: float) -> float:
        return _mean(self._sets.sum(axis=1), shift)

    def at_noise(self, noise: float) -> float:
        """Averaged over activity, in a narrow band of noise."""
        return float(self._conditional[abs(_NOISE - noise) < 0.25].mean())

    def terms(self, shift: float) -> Terms:
        """The error comes from the patient's density alone; the rest from the bank's, and w."""
        slack = self._conditional - (1 - self._alpha)
        ratio = world.likelihood_ratio(_NOISE, shift)
        slack_off, ratio_off = slack - _mean(slack), ratio - _mean(ratio)
        return Terms(
            error=self.of_patient(shift) - (1 - self._alpha),
            covariance=_mean(ratio_off * slack_off),
            mean_slack=_mean(slack),
            slack_sd=np.sqrt(_mean(slack_off**2)),
            bound=np.sqrt(_mean(ratio_off**2) * _mean(slack_off**2)),
        )


def _mean(values: Floats, shift: float = 0.0) -> float:
    return float((values * _masses(shift)).sum())


@lru_cache
def _masses(shift: float) -> Floats:
    return world.noise_density(_NOISE, shift) / _POINTS_PER_UNIT
