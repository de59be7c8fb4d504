"""A flat map of one network's embeddings, on which a shift shows as points that lie apart."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_MOST_POINTS = 1200


@dataclass(frozen=True)
class EmbeddingMap:
    """One entry per point, but for `variance_shares`, which has one per axis."""

    places: NDArray[np.float32]  # (points, 2)
    is_new: NDArray[np.bool_]  # a test window, or the open recording's; else from the bank
    patients: NDArray[np.str_]
    labels: NDArray[np.integer]  # −1 where unknown
    variance_shares: NDArray[np.float32]


def map_of(
    embeddings: NDArray[np.float32],
    is_new: NDArray[np.bool_],
    patients: NDArray[np.str_],
    labels: NDArray[np.integer],
) -> EmbeddingMap:
    """The bank's first two principal components, with a sample of the bank and of the new.

    A linear map, unlike t-SNE, places new windows without moving the bank or hiding distance.
    """
    rng = np.random.default_rng(0)
    bank, new = (rng.permutation(np.flatnonzero(side))[:_MOST_POINTS] for side in (~is_new, is_new))
    centre = embeddings[bank].mean(axis=0)
    _, spreads, axes = np.linalg.svd(embeddings[bank] - centre, full_matrices=False)
    rows = np.r_[bank, new]
    return EmbeddingMap(
        places=(embeddings[rows] - centre) @ axes[:2].T,
        is_new=is_new[rows],
        patients=patients[rows],
        labels=labels[rows],
        variance_shares=spreads[:2] ** 2 / (spreads**2).sum(),
    )
