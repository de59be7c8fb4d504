"""The prediction sets of every test window, method and α, in a byte per class."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.bundle.card import ALPHAS
from eegcp_ui.conformal import Prediction


@dataclass(frozen=True)
class Outcomes:
    """One entry per test window of each seed."""

    seeds: NDArray[np.integer]
    patients: NDArray[np.str_]
    corpora: NDArray[np.str_]
    labels: NDArray[np.integer]
    top_classes: NDArray[np.integer]
    lifetimes: NDArray[np.uint8]
    """(windows, methods, classes): at how many of `ALPHAS` the class is in the set."""

    def sets(self, alpha: float) -> NDArray[np.bool_]:
        """(windows, methods, classes). Sets only shrink as α grows, so a count says it all."""
        return self.lifetimes > ALPHAS.index(round(alpha, 2))


def lifetimes(predictions: Sequence[Prediction]) -> NDArray[np.uint8]:
    counts = [np.sum([each.sets(alpha) for alpha in ALPHAS], axis=0) for each in predictions]
    return np.stack(counts, axis=1).astype(np.uint8)


def joined(parts: Sequence[Outcomes]) -> Outcomes:
    names = [field.name for field in fields(Outcomes)]
    return Outcomes(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))
