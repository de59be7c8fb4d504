"""A window's nearest calibration windows and their weights, as both forms of NCP use them."""

from collections.abc import Iterator

import numpy as np

from eegcp_ui.conformal.arrays import Floats, Ints, check_count
from eegcp_ui.conformal.predictor import Part
from eegcp_ui.conformal.ranking import whole
from eegcp_ui.conformal.search import Index

K = 100
DECAY = 2.0
# Worth trying on validation patients.
GRID = tuple({"k": k, "decay": decay} for k in (25, 50, 100, 200, 400) for decay in (0.0, 2.0, 6.0))


class Neighbourhoods:
    """The k nearest windows of a part, each weighted by exp(−decay × distance / k-th distance)."""

    def __init__(self, part: Part, k: int, decay: float) -> None:
        check_count("k", k)
        if not 0 <= decay <= 100:
            raise ValueError(f"decay must be a number from 0 to 100, not {decay!r}.")
        self.part = part
        self._k = k
        self._decay = decay
        self._index = Index(part.embeddings)

    def of(self, embedding: Floats) -> tuple[Part, Floats]:
        """One window's neighbours, and their weights."""
        _, indices, distances = next(self._index.nearest(embedding[None], self._k))
        return self.part.take(indices[0]), self._weights(indices, distances)[0]

    def weigh(self, scores: Floats, embeddings: Floats) -> tuple[Floats, Floats]:
        """The weight of the neighbours that score below each class, and of them all."""
        return self._weigh(scores[:, self.part.classes], self._index.nearest(embeddings, self._k))

    def weigh_bank(self) -> tuple[Floats, Floats]:
        """The same for the true class of each bank window, with its patient left out."""
        blocks = self._index.nearest_to_strangers(self._k, self.part.patients)
        return self._weigh(self.part.scores[:, None], blocks)

    def _weigh(
        self, scores: Floats, blocks: Iterator[tuple[slice, Ints, Floats]]
    ) -> tuple[Floats, Floats]:
        below, total = np.empty(scores.shape), np.empty((len(scores), 1))
        for rows, indices, distances in blocks:
            weights = self._weights(indices, distances)
            lower = self.part.scores.take(indices)[:, None, :] < scores[rows, :, None]
            below[rows] = np.einsum("wck,wk->wc", lower, weights)
            total[rows, 0] = weights.sum(axis=1)
        return below, total

    def _weights(self, indices: Ints, distances: Floats) -> Floats:
        # Other patients may have fewer than k windows between them.
        found = np.isfinite(distances)
        weights = self.part.weights.take(indices)
        weights[~found] = 0
        if self._decay:
            reach = distances.max(axis=1, keepdims=True, where=found, initial=np.finfo(float).tiny)
            weights *= np.exp(-self._decay * (np.minimum(distances, reach) / reach))
        return whole(weights)
