"""Weighted conformal prediction under covariate shift (Tibshirani et al., 2019)."""

from collections.abc import Callable
from copy import copy
from math import isqrt
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from eegcp_ui.conformal.arrays import Floats, as_embeddings
from eegcp_ui.conformal.predictor import Calibration, Group, Method, Predictor
from eegcp_ui.conformal.ranking import Ranking, typical_weight
from eegcp_ui.conformal.search import Index

Ratio = Callable[[Floats], Floats]

# A density is estimated from at most this many windows, which keeps the cost linear.
_MAX_KERNELS = 2000
# Added to both densities, as a share of the bank's median: where both vanish, the ratio is 1.
_FLOOR = 0.01


class Covariate(Predictor):
    """`ratio` maps embeddings to their likelihood ratio, test over calibration, if it is known.

    Otherwise it is estimated, from the windows given to `adapted_to` or else from each batch.
    """

    adapts = True

    def __init__(self, calibration: Calibration, *, ratio: Ratio | None = None) -> None:
        super().__init__(calibration)
        whole = calibration.whole
        self._shifted = None if ratio is None else _Shifted(calibration, ratio)
        self._estimator = None if ratio else _RatioEstimator(whole.embeddings, whole.weights)

    def adapted_to(self, embeddings: ArrayLike) -> Self:
        target = as_embeddings(embeddings, width=self._calibration.whole.embeddings.shape[1])
        if self._estimator is None or not len(target):
            return self
        adapted = copy(self)
        adapted._shifted = _Shifted(self._calibration, self._estimator.towards(target))
        return adapted

    def _p_values(self, scores: Floats, embeddings: Floats) -> Floats:
        if self._shifted is None:
            return self.adapted_to(embeddings)._p_values(scores, embeddings)
        return self._shifted.p_values(scores, embeddings)

    def _groups(self, embedding: Floats, alpha: float) -> list[Group]:
        if self._shifted is None:
            return self.adapted_to(embedding[None])._groups(embedding, alpha)
        return self._shifted.groups(embedding, alpha)


class _Shifted:
    """The bank reweighted by a likelihood ratio. Covariate shift gives every class the same one."""

    def __init__(self, calibration: Calibration, ratio: Ratio) -> None:
        self._ratio = ratio
        self._parts = calibration.parts
        ratios = self._ratios(calibration.whole.embeddings)
        self._weights = [part.weights * ratios[part.indices] for part in self._parts]

    def p_values(self, scores: Floats, embeddings: Floats) -> Floats:
        ratios = self._ratios(embeddings)[:, None]
        columns = [
            Ranking(part.scores, weights).p_values(
                scores[:, part.classes], typical_weight(part.weights) * ratios
            )
            for part, weights in zip(self._parts, self._weights, strict=True)
        ]
        return np.hstack(columns)

    def groups(self, embedding: Floats, alpha: float) -> list[Group]:
        ratio = self._ratios(embedding[None])[0]
        return [
            part.group(embedding, weights, typical_weight(part.weights) * ratio, alpha)
            for part, weights in zip(self._parts, self._weights, strict=True)
        ]

    def _ratios(self, embeddings: Floats) -> Floats:
        ratios = np.asarray(self._ratio(embeddings), dtype=float)
        if ratios.shape != (len(embeddings),) or not (np.isfinite(ratios) & (ratios >= 0)).all():
            raise ValueError("ratio must give one finite, non-negative number for each embedding.")
        return ratios.clip(min=np.finfo(float).tiny)


class _RatioEstimator:
    """The ratio of two Gaussian kernel density estimates with one bandwidth."""

    def __init__(self, bank: Floats, weights: Floats) -> None:
        self._source = _Density(bank, weights)
        kernels = self._source.index.points
        blocks = self._source.index.nearest(kernels, isqrt(len(kernels)) + 1)
        reach = np.concatenate([distances.max(axis=1) for *_, distances in blocks])
        self._bandwidth = float(np.median(reach[reach > 0])) / 2 if reach.any() else 1.0
        self._floor = _FLOOR * np.median(self._source.at(kernels, self._bandwidth))

    def towards(self, target: Floats) -> Ratio:
        density = _Density(target, np.ones(len(target)))
        return lambda points: (
            (density.at(points, self._bandwidth) + self._floor)
            / (self._source.at(points, self._bandwidth) + self._floor)
        )


class _Density:
    def __init__(self, points: Floats, weights: Floats) -> None:
        chosen = np.random.default_rng(0).permutation(len(points))[:_MAX_KERNELS]
        self.index = Index(points[chosen])
        self._shares = weights[chosen] / weights[chosen].sum()

    def at(self, points: Floats, bandwidth: float) -> Floats:
        """The density, but for a factor that cancels in the ratio."""
        density = np.empty(len(points))
        for rows, squares in self.index.squared_distances(points):
            kernels = np.exp(squares * (-0.5 / bandwidth**2))
            # Not a matrix product, whose rounding would depend on the batch.
            density[rows] = (kernels * self._shares).sum(axis=1)
        return density


METHOD = Method(
    Covariate,
    title="Covariate",
    summary="A threshold from all the calibration windows, weighted to resemble the new ones.",
    basis="the reweighted bank",
)
