"""Split conformal prediction: one threshold, from the whole bank."""

import numpy as np

from eegcp_ui.conformal.arrays import Floats
from eegcp_ui.conformal.predictor import Calibration, Group, Method, Part, Predictor
from eegcp_ui.conformal.ranking import Ranking, typical_weight


class Split:
    """Split conformal prediction on one part of the bank."""

    def __init__(self, part: Part) -> None:
        self._part = part
        self._own = typical_weight(part.weights)
        self._ranking = Ranking(part.scores, part.weights)

    def p_values(self, scores: Floats) -> Floats:
        return self._ranking.p_values(scores[:, self._part.classes], self._own)

    def group(self, embedding: Floats, alpha: float) -> Group:
        return self._part.group(embedding, self._part.weights, self._own, alpha)


class Naive(Predictor):
    def __init__(self, calibration: Calibration) -> None:
        super().__init__(calibration)
        self._splits = [Split(part) for part in self._parts]

    def _p_values(self, scores: Floats, embeddings: Floats) -> Floats:
        return np.hstack([split.p_values(scores) for split in self._splits])

    def _groups(self, embedding: Floats, alpha: float) -> list[Group]:
        return [split.group(embedding, alpha) for split in self._splits]


METHOD = Method(
    Naive,
    title="Naive",
    summary="One threshold for every window, from all the calibration windows.",
    basis="the whole bank",
)
