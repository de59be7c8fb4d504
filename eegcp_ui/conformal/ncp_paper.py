"""NCP as section 2.2 of Chatterjee et al. states it: the neighbours' weighted 1 − α quantile."""

import numpy as np

from eegcp_ui.conformal.arrays import Floats
from eegcp_ui.conformal.neighbourhood import DECAY, K, Neighbourhoods
from eegcp_ui.conformal.predictor import Calibration, Group, Method, Predictor


class PaperNcp(Predictor):
    def __init__(self, calibration: Calibration, *, k: int = K, decay: float = DECAY) -> None:
        super().__init__(calibration)
        self._neighbourhoods = [Neighbourhoods(part, k, decay) for part in self._parts]

    def _p_values(self, scores: Floats, embeddings: Floats) -> Floats:
        columns = []
        for neighbourhoods in self._neighbourhoods:
            below, total = neighbourhoods.weigh(scores, embeddings)
            # A class with no calibration windows cannot be ruled out.
            total = np.maximum(total, 1)
            columns.append((total - below) / total)
        return np.hstack(columns)

    def _groups(self, embedding: Floats, alpha: float) -> list[Group]:
        found = [neighbourhoods.of(embedding) for neighbourhoods in self._neighbourhoods]
        return [
            neighbours.group(embedding, weights, 0 if len(weights) else 1, alpha)
            for neighbours, weights in found
        ]


METHOD = Method(
    PaperNcp,
    title="NCP (paper)",
    summary="A threshold from the most similar calibration windows, with no correction.",
    basis="its nearest neighbours",
)
