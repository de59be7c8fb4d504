"""How much each window counts, so that neither long clips nor easy people outvote a patient."""

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.corpora.corpus import Windows

# A person with fewer windows of a class than this has less than a whole vote on it.
WHOLE_VOTE = 10
# The most that people with nothing but background weigh in that class, all together.
BANK_SHARE = 0.05
TRAINING_SHARE = 0.25


def bank_weights(windows: Windows, background: int | None) -> NDArray[np.float64]:
    """One vote for each person in each of their classes. The mean weight is 1."""
    weights = 1 / np.maximum(group_sizes(windows), WHOLE_VOTE)
    weights = _limit_unaffected(weights, windows, background, BANK_SHARE)
    return weights / weights.mean()


def drawing_chances(windows: Windows, background: int | None) -> NDArray[np.float64]:
    """For training: classes alike, and a person's say grows as the root of their windows."""
    weights = _limit_unaffected(group_sizes(windows) ** -0.5, windows, background, TRAINING_SHARE)
    weights /= np.bincount(windows.labels, weights)[windows.labels]
    return weights / weights.sum()


def groups(windows: Windows) -> NDArray[np.int64]:
    """A number for each window, the same for those of one person and class."""
    people = np.unique(windows.patients, return_inverse=True)[1]
    return np.unique(windows.labels * len(windows) + people, return_inverse=True)[1]


def group_sizes(windows: Windows) -> NDArray[np.float64]:
    numbers = groups(windows)
    return np.bincount(numbers)[numbers].astype(np.float64)


def affected(windows: Windows, background: int | None) -> NDArray[np.bool_]:
    """The windows of those people who have something other than background."""
    return np.isin(windows.patients, np.unique(windows.patients[windows.labels != background]))


def _limit_unaffected(
    weights: NDArray[np.float64], windows: Windows, background: int | None, share: float
) -> NDArray[np.float64]:
    easy = ~affected(windows, background)
    others = weights[~easy & (windows.labels == background)].sum()
    if not (easy.any() and others):
        return weights
    return np.where(easy, min(1, others * share / (1 - share) / weights[easy].sum()), 1) * weights
