"""How much each window counts, so that neither long clips nor easy people outvote a patient."""

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.corpora.corpus import Windows

# A person with fewer windows of a class than this has less than a whole vote on it.
WHOLE_VOTE = 10
# The most that people with nothing but background weigh in that class, all together.
BANK_SHARE = 0.02
TRAINING_SHARE = 0.3


def bank_weights(windows: Windows, background: int | None) -> NDArray[np.float64]:
    """One vote for each person in each of their classes. The mean weight is 1."""
    weights = _votes(windows, background, BANK_SHARE)
    return np.asarray(weights / weights.mean())


def drawing_chances(windows: Windows, background: int | None) -> NDArray[np.float64]:
    """For training. Findings are drawn as often as background; stages keep their own shares."""
    weights = _votes(windows, background, TRAINING_SHARE)
    weights /= np.bincount(windows.labels, weights)[windows.labels]
    if background is None:
        weights *= np.bincount(windows.labels)[windows.labels]
    return np.asarray(weights / weights.sum())


def groups(windows: Windows) -> NDArray[np.int64]:
    """A number for each window, the same for those of one person and class."""
    people = np.unique(windows.patients, return_inverse=True)[1]
    return np.unique(windows.labels * len(windows) + people, return_inverse=True)[1]


def affected(windows: Windows, background: int | None) -> NDArray[np.bool_]:
    """The windows of those people who have something other than background."""
    return np.isin(windows.patients, np.unique(windows.patients[windows.labels != background]))


def _votes(windows: Windows, background: int | None, share: float) -> NDArray[np.float64]:
    numbers = groups(windows)
    weights = 1 / np.maximum(np.bincount(numbers)[numbers], WHOLE_VOTE)
    easy = ~affected(windows, background)
    others = weights[~easy & (windows.labels == background)].sum()
    if not (easy.any() and others):
        return weights
    return np.where(easy, min(1, others * share / (1 - share) / weights[easy].sum()), 1) * weights
