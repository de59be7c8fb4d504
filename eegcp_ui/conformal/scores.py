"""Nonconformity scores: how badly each class fits a window. Both are (windows, classes)."""

from collections.abc import Callable

import numpy as np

from eegcp_ui.conformal.arrays import Floats


def lac(probs: Floats) -> Floats:
    """One minus the class's probability."""
    return 1 - probs


def aps(probs: Floats) -> Floats:
    """The total probability of the classes that the model prefers to this one.

    Adaptive prediction sets (Romano et al., 2020) add a random share of the class's own
    probability. Adding none gives a window the same set every time, and keeps its top class.
    """
    preferred = [np.where(probs > own[:, None], probs, 0).sum(axis=1) for own in probs.T]
    return np.stack(preferred, axis=1)


SCORES: dict[str, Callable[[Floats], Floats]] = {"lac": lac, "aps": aps}
