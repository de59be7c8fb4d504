"""NCP with its level corrected on the bank (Ghosh et al., 2023), each patient left out in turn."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.conformal.arrays import Bools, Floats
from eegcp_ui.conformal.neighbourhood import DECAY, K, Neighbourhoods
from eegcp_ui.conformal.predictor import Calibration, Group, Method, Predictor
from eegcp_ui.conformal.ranking import Ranking, typical_weight


class Ncp(Predictor):
    def __init__(self, calibration: Calibration, *, k: int = K, decay: float = DECAY) -> None:
        super().__init__(calibration)
        self._corrected = [_Corrected(Neighbourhoods(part, k, decay)) for part in self._parts]

    def _p_values(self, scores: Floats, embeddings: Floats) -> Floats:
        return np.hstack([part.p_values(scores, embeddings) for part in self._corrected])

    def _groups(self, embedding: Floats, alpha: float) -> list[Group]:
        return [part.group(embedding, alpha) for part in self._corrected]

    def _tie_broken(self, scores: Floats, embedding: Floats, alpha: float) -> Bools:
        return np.hstack([part.tie_broken(scores, embedding, alpha) for part in self._corrected])


class _Corrected:
    """Split conformal prediction on a new score: the share of the neighbours that score lower."""

    def __init__(self, neighbourhoods: Neighbourhoods) -> None:
        self._neighbourhoods = neighbourhoods
        self._part = part = neighbourhoods.part
        self._own = typical_weight(part.weights)
        ranks = _ranks(*neighbourhoods.weigh_bank(), part.scores[:, None])
        self._ranking = Ranking(ranks[:, 0], part.weights)

    def p_values(self, scores: Floats, embeddings: Floats) -> Floats:
        return self._ranking.p_values(self._ranks(scores, embeddings), self._own)

    def tie_broken(self, scores: Floats, embedding: Floats, alpha: float) -> Bools:
        shares = self._ranks(scores[None], embedding[None])[0].real
        return np.asarray(shares == self._ranking.quantile(alpha, self._own).real)

    def group(self, embedding: Floats, alpha: float) -> Group:
        neighbours, weights = self._neighbourhoods.of(embedding)
        group = neighbours.group(embedding, weights, 0 if len(weights) else 1, alpha)
        limit = self._ranking.quantile(alpha, self._own)
        if np.isinf(limit):
            return replace(group, level=1.0, threshold=np.inf, tie_score=np.inf)

        level, tie_score = limit.real, limit.imag
        order = np.argsort(neighbours.scores)
        steps = np.concatenate([[-np.inf], neighbours.scores[order], [np.inf]])
        reached = np.append(0, np.cumsum(weights[order]) / weights.sum())
        lowest = steps[np.searchsorted(reached, level, side="left")]
        highest = steps[np.searchsorted(reached, level, side="right")]
        return replace(
            group,
            level=level,
            threshold=float(np.clip(tie_score, lowest, highest)),
            tie_score=tie_score if lowest < highest else None,
        )

    def _ranks(self, scores: Floats, embeddings: Floats) -> NDArray[np.complex128]:
        below, total = self._neighbourhoods.weigh(scores, embeddings)
        return _ranks(below, total, scores[:, self._part.classes])


def _ranks(below: Floats, total: Floats, scores: Floats) -> NDArray[np.complex128]:
    # NumPy orders complex numbers by their real part first, so the raw score breaks ties.
    return np.asarray(below / np.maximum(total, 1) + 1j * scores)


METHOD = Method(
    Ncp,
    title="NCP",
    summary="A threshold from the most similar calibration windows, tuned for new patients.",
    basis="its nearest neighbours",
)
