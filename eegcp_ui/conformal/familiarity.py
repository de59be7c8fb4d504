"""Whether anything like a window was calibrated: a conformal p-value on its distance."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from eegcp_ui.conformal.arrays import Floats, Ints, as_embeddings, as_patients, as_weights
from eegcp_ui.conformal.ranking import Ranking, typical_weight, whole
from eegcp_ui.conformal.search import Index

_NEIGHBOURS = 10


class Familiarity:
    """Ranks a window's mean distance to its nearest bank windows among the bank's own.

    A bank window's distance is to other patients, as a new patient's is. A small p-value says
    that new patients' windows are seldom this far from the bank.
    """

    def __init__(
        self,
        embeddings: ArrayLike,
        patients: ArrayLike | None = None,
        weights: ArrayLike | None = None,
    ) -> None:
        points = as_embeddings(embeddings)
        if not len(points):
            raise ValueError("The bank has no windows.")
        self._index = Index(points)
        blocks = self._index.nearest_to_strangers(_NEIGHBOURS, as_patients(patients, len(points)))
        shares = whole(as_weights(weights, len(points)))
        self._ranking = Ranking(_mean_distances(blocks), shares)
        self._own = typical_weight(shares)

    def p_values(self, embeddings: ArrayLike) -> Floats:
        points = as_embeddings(embeddings, width=self._index.points.shape[1])
        distances = _mean_distances(self._index.nearest(points, _NEIGHBOURS))
        return self._ranking.p_values(distances, self._own)


def _mean_distances(blocks: Iterator[tuple[slice, Ints, Floats]]) -> Floats:
    means = [np.empty(0)]
    for *_, distances in blocks:
        found = np.isfinite(distances)
        means.append(np.where(found, distances, 0).sum(axis=1) / np.maximum(found.sum(axis=1), 1))
    return np.concatenate(means)
