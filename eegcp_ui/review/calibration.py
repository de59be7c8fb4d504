"""Calibrates a bundle's bank for one recording."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.bundle import Bundle
from eegcp_ui.bundle.card import Score
from eegcp_ui.conformal import METHODS, Predictor
from eegcp_ui.conformal.familiarity import Familiarity
from eegcp_ui.conformal.search import Index
from eegcp_ui.errors import EegcpError

# A window is a bank window's twin when it is this much nearer to it than any other bank window is.
_TWIN_RATIO = 0.02


@dataclass(frozen=True)
class Rule:
    """A way to make sets."""

    method: str
    score: Score
    by_class: bool

    @classmethod
    def of(
        cls, bundle: Bundle, method: str, score: Score | None = None, by_class: bool | None = None
    ) -> Self:
        """With the bundle's own defaults for what is not given."""
        if method not in METHODS:
            raise EegcpError(f"There is no method {method!r}; choose from {', '.join(METHODS)}.")
        usual = bundle.card.conformal
        return cls(method, score or usual.score, usual.by_class if by_class is None else by_class)

    @property
    def title(self) -> str:
        return METHODS[self.method].title


@dataclass(frozen=True)
class Calibrated:
    predictor: Predictor
    rows: NDArray[np.int64]  # the bank's row for each of the predictor's indices

    def adapted_to(self, embeddings: NDArray[np.float32]) -> Self:
        if not len(embeddings):
            return self
        return replace(self, predictor=self.predictor.adapted_to(embeddings))


@lru_cache(maxsize=16)
def calibrated(bundle: Bundle, rule: Rule, without: frozenset[str]) -> Calibrated:
    return Calibrated(
        *bundle.predictor(
            rule.method, score=rule.score, by_class=rule.by_class, without_patients=tuple(without)
        )
    )


@lru_cache(maxsize=4)
def familiarity(bundle: Bundle, without: frozenset[str]) -> Familiarity:
    bank = bundle.bank
    others = ~np.isin(bank.patients, list(without))
    if not others.any():
        raise EegcpError("The bank holds only this recording's patient, so it cannot judge it.")
    return Familiarity(bank.embeddings[others], bank.patients[others], bank.weights[others])


def bank_twins(bundle: Bundle, embeddings: NDArray[np.float32]) -> NDArray[np.int64]:
    """The bank's rows that are among these windows, whatever the file is called or cut from."""
    index, spacing = _spacing(bundle)
    twins = [np.empty(0, np.int64)]
    for _, squares in index.squared_distances(embeddings.astype(np.float64)):
        twins.append(np.flatnonzero(squares.min(axis=0) < (_TWIN_RATIO * spacing) ** 2))
    return np.unique(np.concatenate(twins))


@lru_cache(maxsize=4)
def _spacing(bundle: Bundle) -> tuple[Index, NDArray[np.float64]]:
    """The bank, and each of its windows' distance to the nearest other."""
    index = Index(bundle.bank.embeddings.astype(np.float64))
    blocks = index.nearest(index.points, 2)
    return index, np.concatenate([distances.max(axis=1) for *_, distances in blocks])
