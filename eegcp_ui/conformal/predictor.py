"""What every method shares: the bank, its division by class, and the results."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from eegcp_ui.conformal.arrays import Bools, Floats, Ints, as_embeddings, as_probs, check_alpha
from eegcp_ui.conformal.ranking import Ranking, typical_weight


@dataclass(frozen=True)
class Prediction:
    p_values: Floats  # (windows, classes)

    def sets(self, alpha: float) -> Bools:
        """Which classes are in each window's set. A set may be empty."""
        check_alpha(alpha)
        return self.p_values > alpha


@dataclass(frozen=True)
class Group:
    """The calibration windows behind one threshold, nearest first.

    `threshold` is the lowest score at which the weights, summed in order of score, reach `level`;
    it is infinite if they never do. Where the sum meets NCP's level exactly, every threshold
    from that score up to the next does too, and the one nearest to `tie_score` is taken.
    """

    label: int | None  # the class that it calibrates; None for all
    indices: Ints  # into the bank
    scores: Floats
    weights: Floats  # with `own_weight`, they sum to 1
    distances: Floats
    own_weight: float  # the new window's, at +∞
    level: float
    threshold: float
    tie_score: float | None = None


@dataclass(frozen=True)
class Evidence:
    """One window's set and the numbers that decide it. Arrays have an entry per class."""

    scores: Floats
    p_values: Floats
    in_set: Bools
    thresholds: Floats  # a class is in the set when its score is at most its threshold
    tie_broken: Bools  # the class's rank equals NCP's level, so its raw score decides
    groups: tuple[Group, ...]  # one, or one per class


@dataclass(frozen=True)
class Part:
    """Bank windows that calibrate together: all, those of one class, or a cluster of either."""

    label: int | None
    indices: Ints
    scores: Floats
    weights: Floats
    embeddings: Floats
    patients: Ints

    @property
    def classes(self) -> slice:
        """The columns of p-values that this part gives."""
        return slice(None) if self.label is None else slice(self.label, self.label + 1)

    def take(self, rows: Ints | Bools) -> "Part":
        return Part(
            self.label,
            self.indices[rows],
            self.scores[rows],
            self.weights[rows],
            self.embeddings[rows],
            self.patients[rows],
        )

    def group(self, embedding: Floats, weights: Floats, own: float, alpha: float) -> Group:
        """These windows as the evidence for their weighted 1 − α quantile."""
        distances = np.linalg.norm(self.embeddings - embedding, axis=1)
        order = np.argsort(distances, kind="stable")
        total = weights.sum() + own
        return Group(
            label=self.label,
            indices=self.indices[order],
            scores=self.scores[order],
            weights=weights[order] / total,
            distances=distances[order],
            own_weight=float(own / total),
            level=1 - alpha,
            threshold=Ranking(self.scores, weights).quantile(alpha, own),
        )


@dataclass(frozen=True)
class Calibration:
    """The checked bank, as a method receives it."""

    whole: Part
    parts: tuple[Part, ...]  # the whole, or one part per class
    classes: int
    score: Callable[[Floats], Floats]


class Predictor(ABC):
    """A calibrated method. A subclass's keyword-only arguments are its options."""

    adapts: ClassVar[bool] = False

    def __init__(self, calibration: Calibration) -> None:
        self._calibration = calibration
        self._parts = calibration.parts

    @property
    def smallest_alphas(self) -> Floats:
        """For each class, the α below which the bank is too small ever to rule it out."""
        alphas = np.empty(self._calibration.classes)
        for part in self._parts:
            own = typical_weight(part.weights)
            alphas[part.classes] = own / (part.weights.sum() + own)
        return alphas

    def adapted_to(self, embeddings: ArrayLike) -> Self:
        """Fix the windows that a method adapts to, so that no result depends on the batch."""
        return self

    def predict(self, probs: ArrayLike, embeddings: ArrayLike) -> Prediction:
        scores, points = self._checked(probs, embeddings)
        return Prediction(self._p_values(scores, points) if len(scores) else scores)

    def explain(self, probs: ArrayLike, embedding: ArrayLike, alpha: float) -> Evidence:
        """The evidence for one window, given as two vectors."""
        if np.ndim(probs) != 1 or np.ndim(embedding) != 1:
            raise ValueError("explain takes one window: a vector of probs and one embedding.")
        scores, points = self._checked(np.atleast_2d(probs), np.atleast_2d(embedding))
        prediction = Prediction(self._p_values(scores, points))
        in_set = prediction.sets(alpha)[0]
        groups = tuple(self._groups(points[0], alpha))
        thresholds = np.empty(len(in_set))
        for part, group in zip(self._parts, groups, strict=True):
            thresholds[part.classes] = group.threshold
        ties = self._tie_broken(scores[0], points[0], alpha)
        return Evidence(scores[0], prediction.p_values[0], in_set, thresholds, ties, groups)

    @abstractmethod
    def _p_values(self, scores: Floats, embeddings: Floats) -> Floats:
        """(windows, classes), from scores of that shape."""

    @abstractmethod
    def _groups(self, embedding: Floats, alpha: float) -> list[Group]:
        """One window's evidence from each part."""

    def _tie_broken(self, scores: Floats, embedding: Floats, alpha: float) -> Bools:
        return np.zeros(len(scores), dtype=bool)

    def _checked(self, probs: ArrayLike, embeddings: ArrayLike) -> tuple[Floats, Floats]:
        scores = self._calibration.score(as_probs(probs, self._calibration.classes))
        width = self._calibration.whole.embeddings.shape[1]
        return scores, as_embeddings(embeddings, len(scores), width)


@dataclass(frozen=True)
class Method:
    predictor: type[Predictor]
    title: str
    summary: str  # one plain sentence
    basis: str  # where a window's threshold comes from

    @property
    def options(self) -> tuple[str, ...]:
        """The names of the options that it takes."""
        return tuple(signature(self.predictor).parameters)[1:]
