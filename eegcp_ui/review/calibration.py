"""Calibrates a bundle's bank for one recording."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.bundle import Bank, Bundle
from eegcp_ui.bundle.card import Score
from eegcp_ui.conformal import METHODS, Predictor
from eegcp_ui.conformal.familiarity import Familiarity
from eegcp_ui.errors import EegcpError
from eegcp_ui.review.personal import Personal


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
class Basis:
    """How the bank is changed for this recording."""

    left_out: frozenset[str] = frozenset()  # the recording's own patient, where the bank has them
    personal: Personal | None = None


@dataclass(frozen=True)
class Calibrated:
    predictor: Predictor
    bank: Bank
    rows: NDArray[np.int64]  # each window's row in the bundle's bank, or ~row in the personal one

    def adapted_to(self, embeddings: NDArray[np.float32]) -> Self:
        if not len(embeddings):
            return self
        return replace(self, predictor=self.predictor.adapted_to(embeddings))


@lru_cache(maxsize=16)
def calibrations(bundle: Bundle, rule: Rule, basis: Basis) -> tuple[Calibrated, ...]:
    """A class is in a set if any of these keeps it.

    Marks on what the model flagged are its easy cases and its blunders, and no fair sample. So the
    bank is calibrated both without and with them, which lets them widen a set but never narrow it.
    """
    rows = _others(bundle, basis.left_out)
    bank, own = bundle.bank.take(rows), basis.personal
    conformal = bundle.card.conformal.model_copy(
        update={"score": rule.score, "by_class": rule.by_class}
    )
    if own is None:
        return (Calibrated(bank.predictor(rule.method, conformal), bank, rows),)
    choices = [np.flatnonzero(~own.flagged), np.arange(len(own.bank))][: 1 + own.flagged.any()]
    banks = [(own.joined_to(bank, chosen), np.r_[rows, ~chosen]) for chosen in choices]
    return tuple(Calibrated(b.predictor(rule.method, conformal), b, r) for b, r in banks)


@lru_cache(maxsize=4)
def familiarity(bundle: Bundle, left_out: frozenset[str]) -> Familiarity:
    bank = bundle.bank.take(_others(bundle, left_out))
    return Familiarity(bank.embeddings, bank.patients, bank.weights)


def _others(bundle: Bundle, left_out: frozenset[str]) -> NDArray[np.int64]:
    rows = np.flatnonzero(~np.isin(bundle.bank.patients, list(left_out)))
    if not len(rows):
        raise EegcpError("The bank holds no other patient than this recording's own.")
    return rows
