"""A simulation in which everything is known: the truth, the model and the shift.

A window is a point (noise, activity), which is also its embedding. Activity leads from background
to seizure. Noise makes readers disagree, and the model is blind to it. In the bank noise is
N(0, 1); a new patient's is N(shift, 1).
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from eegcp_ui.conformal import Predictor, calibrate
from eegcp_ui.conformal.arrays import Floats, Ints

CLASSES = ("background", "periodic", "seizure")
CLASS_ACTIVITY = (-2.0, 0.0, 2.0)
MAX_ACTIVITY = 3.0
BANK_SIZE = 2000


@dataclass(frozen=True)
class Windows:
    points: Floats
    labels: Ints


def truth(points: Floats, hidden: float = 0.0) -> Floats:
    """The share of readers who give each label. `hidden` is activity that the embedding misses."""
    return _softmax(points[:, 1:] + hidden, np.exp(-0.8 * points[:, :1]))


def model(points: Floats) -> Floats:
    """The truth at average noise, whatever the window's noise is."""
    return _softmax(points[:, 1:], 1.0)


def noise_density(noise: Floats, shift: float) -> Floats:
    return np.asarray(np.exp(-((noise - shift) ** 2) / 2) / np.sqrt(2 * np.pi))


def likelihood_ratio(noise: Floats, shift: float) -> Floats:
    """The paper's w, in closed form."""
    return np.exp(shift * noise - shift**2 / 2)


def draw(count: int, seed: int, shift: float = 0.0, hidden: float = 0.0) -> Windows:
    """Windows labelled by one reader each. With one seed, they slide as the shift moves."""
    rng = np.random.default_rng(seed)
    noise, activity = rng.normal(shift, size=count), rng.uniform(-1, 1, count) * MAX_ACTIVITY
    points = np.column_stack([noise, activity])
    return Windows(points, label_at(truth(points, hidden), rng.random(count)))


def label_at(shares: Floats, quantiles: Floats) -> Ints:
    return np.asarray((quantiles[:, None] > shares.cumsum(axis=1)[:, :-1]).sum(axis=1))


@cache
def bank() -> Windows:
    return draw(BANK_SIZE, seed=0)


@dataclass(frozen=True)
class Rule:
    """A conformal method, calibrated on the first `bank_size` windows of the bank."""

    method: str
    bank_size: int = BANK_SIZE
    k: int | None = None


@cache
def predictor(rule: Rule) -> Predictor:
    points, labels = bank().points[: rule.bank_size], bank().labels[: rule.bank_size]
    if rule.k is None:
        return calibrate(rule.method, model(points), labels, points)
    return calibrate(rule.method, model(points), labels, points, k=rule.k)


def _softmax(activity: Floats, clarity: float | Floats) -> Floats:
    logits = -0.35 * clarity * (activity - CLASS_ACTIVITY) ** 2
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
