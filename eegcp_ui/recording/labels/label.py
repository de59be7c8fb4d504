"""A label, the class that it names, and the class that it gives a window."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

UNKNOWN = -1
SEIZURE = "seizure"
BACKGROUND = "background"

_STAGE = "(sleep )?(stage ?)?"
_SPELLINGS = {
    SEIZURE: r"sz( .*|\d+)?|(seiz|seizures?) ?\d*|ictal|(fn|gn|sp|cp|ab|tn|cn|tc|at|my)sz",
    BACKGROUND: r"bckg|background|(no|non) ?(seizure|sz)",
    "wake": rf"{_STAGE}(w|wake|awake)",
    "n1": rf"{_STAGE}(n|s|nrem ?)1|(sleep )?stage ?1",
    "n2": rf"{_STAGE}(n|s|nrem ?)2|(sleep )?stage ?2",
    "n3": rf"{_STAGE}(n|s|nrem ?)[34]|(sleep )?stage ?[34]",
    "rem": rf"{_STAGE}(r|rem)",
}
_ROUNDING_S = 1e-6


@dataclass(frozen=True, order=True)
class Label:
    start_s: float
    stop_s: float
    name: str  # as its file spells it


def usual_name(name: str) -> str:
    """One spelling for each class that has several: "SZ_foc" gives "seizure"."""
    plain = _plain(name)
    return next((usual for usual, known in _SPELLINGS.items() if re.fullmatch(known, plain)), plain)


def class_of(name: str, classes: Sequence[str]) -> int:
    """The index of the class that a label's name means, or UNKNOWN."""
    for spelling in (_plain, usual_name):
        matches = [index for index, it in enumerate(classes) if spelling(it) == spelling(name)]
        if len(matches) == 1:
            return matches[0]
    return UNKNOWN


def window_labels(
    labels: Iterable[Label],
    classes: Sequence[str],
    starts_s: ArrayLike,
    window_s: float,
    default: str | None,
) -> NDArray[np.int64]:
    """The index of the class that covers at least half of each window, or else of `default`.

    Any class wins over `default`. A window is UNKNOWN if there is no default, or if it lies under a
    name that is no class: a misspelt seizure must not count as background.
    """
    starts = np.asarray(starts_s, np.float64)
    labels = tuple(labels)
    index_of = {name: class_of(name, classes) for name in {label.name for label in labels}}
    by_class = defaultdict(list)
    for label in labels:
        by_class[index_of[label.name]].append(label)
    fallback = UNKNOWN if default is None else list(classes).index(default)
    result = np.full(starts.shape, fallback, np.int64)
    least_s = window_s / 2 - _ROUNDING_S
    result[_covered_s(by_class[UNKNOWN], starts, window_s) >= least_s] = UNKNOWN
    best_s = np.full(starts.shape, least_s)
    for index in sorted(by_class.keys() - {UNKNOWN, fallback}):
        covered_s = _covered_s(by_class[index], starts, window_s)
        result[covered_s > best_s] = index
        best_s = np.maximum(best_s, covered_s)
    return result


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFKC", name)).strip(" .").casefold()


def _covered_s(
    labels: Sequence[Label], starts: NDArray[np.float64], window_s: float
) -> NDArray[np.float64]:
    """How much of each window lies under these labels, counting overlaps once."""
    edges, totals = [], []
    reached, total = -np.inf, 0.0
    for label in sorted(labels):
        start = max(label.start_s, reached)
        if label.stop_s > start:
            edges += [start, label.stop_s]
            totals += [total, total + label.stop_s - start]
            reached, total = label.stop_s, totals[-1]
    if not edges:
        return np.zeros(starts.shape)
    return np.interp(starts + window_s, edges, totals) - np.interp(starts, edges, totals)
