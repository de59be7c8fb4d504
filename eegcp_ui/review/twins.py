"""Recognises a calibration window in a recording, whatever the file is called or was cut from."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.bundle import Bundle
from eegcp_ui.conformal.search import Index

# Two windows are the same EEG when they are this much nearer than a bank's nearest neighbours.
_RATIO = 0.02


def bank_twins(bundle: Bundle, embeddings: NDArray[np.float32]) -> NDArray[np.int64]:
    """The bank's rows that are among these windows."""
    index, spacing = _spacing(bundle)
    twins = [np.empty(0, np.int64)]
    for _, squares in index.squared_distances(embeddings.astype(np.float64)):
        twins.append(np.flatnonzero(squares.min(axis=0) < (_RATIO * spacing) ** 2))
    return np.unique(np.concatenate(twins))


def among(
    bundle: Bundle, embeddings: NDArray[np.float32], others: NDArray[np.float32]
) -> NDArray[np.bool_]:
    """Which of these windows are one of `others`."""
    blocks = Index(others.astype(np.float64)).nearest(embeddings.astype(np.float64), 1)
    distances = np.concatenate([np.empty(0), *(found[:, 0] for *_, found in blocks)])
    return np.asarray(distances < _RATIO * np.median(_spacing(bundle)[1]))


@lru_cache(maxsize=4)
def _spacing(bundle: Bundle) -> tuple[Index, NDArray[np.float64]]:
    """The bank, and each of its windows' distance to the nearest other."""
    index = Index(bundle.bank.embeddings.astype(np.float64))
    blocks = index.nearest(index.points, 2)
    return index, np.concatenate([distances.max(axis=1) for *_, distances in blocks])
