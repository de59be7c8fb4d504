"""A recording's own labels, and how its sets compare with them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.model.inputs import GAP
from eegcp_ui.recording.labels import Label, class_of, window_labels
from eegcp_ui.recording.labels.label import UNKNOWN
from eegcp_ui.review.analysis import NOT_YET, Analysis
from eegcp_ui.review.marks import Mark


def true_classes(
    analysis: Analysis, labels: Sequence[Label], marks: Sequence[Mark] = ()
) -> NDArray[np.int64]:
    """Each window's class; UNKNOWN under a label that is no class, and everywhere if none is.

    While marks calibrate, it is UNKNOWN under them too: only some of a long mark's windows join the
    bank, but the rest are so like those that they would flatter the coverage.
    """
    card, window_s = analysis.card, analysis.spec.window_s
    if all(class_of(name, card.classes) == UNKNOWN for name in {label.name for label in labels}):
        return np.full(analysis.count, UNKNOWN)
    widened = [_widened(label, window_s) for label in labels]
    starts_s = analysis.starts_s
    truth = window_labels(widened, card.classes, starts_s, window_s, card.background)
    for mark in marks if analysis.basis.personal else ():
        if class_of(mark.label, card.classes) != UNKNOWN:
            first = np.searchsorted(starts_s, mark.start_s - window_s, side="right")
            truth[first : np.searchsorted(starts_s, mark.stop_s)] = UNKNOWN
    return truth


def scored(analysis: Analysis, truth: NDArray[np.int64]) -> NDArray[np.bool_]:
    """The windows that count towards coverage: labelled, recorded, analysed, not calibrating."""
    judged = ~np.isin(analysis.status, (NOT_YET, GAP))
    return np.asarray((truth != UNKNOWN) & judged & ~analysis.calibrating)


def coverage(
    analysis: Analysis, truth: NDArray[np.int64], place: int, alphas: Sequence[float]
) -> NDArray[np.float64]:
    """(alphas, 1 + classes): of all scored windows, then of each class's. No set is a miss."""
    rows = scored(analysis, truth)
    labels = truth[rows]
    own = np.nan_to_num(analysis.p_values[place][rows, labels])
    groups = [own, *(own[labels == label] for label in range(len(analysis.card.classes)))]
    with np.errstate(invalid="ignore"):
        missed = [np.searchsorted(np.sort(g), alphas, side="right") / len(g) for g in groups]
    return 1 - np.stack(missed, axis=1)


def coverage_rows(
    analysis: Analysis, truth: NDArray[np.int64], alpha: float
) -> list[tuple[str, ...]]:
    """For all classes, then for each that occurs: its name, windows, and each rule's coverage."""
    classes = analysis.card.classes
    counts = np.bincount(truth[scored(analysis, truth)], minlength=len(classes))
    shares = [coverage(analysis, truth, place, [alpha])[0] for place in range(len(analysis.rules))]
    return [
        (name, f"{count:,}", *(f"{share:.1%}" for share in own))
        for name, count, *own in zip(
            ("all", *classes), (counts.sum(), *counts), *shares, strict=True
        )
        if count
    ]


def size_row(analysis: Analysis, truth: NDArray[np.int64], alpha: float) -> tuple[str, ...]:
    """What the coverage costs, in the columns of `coverage_rows`."""
    rows, places = scored(analysis, truth), range(len(analysis.rules))
    sizes = [analysis.sets(alpha, place)[rows].sum(axis=1).mean() for place in places]
    return ("mean set size", f"{rows.sum():,}", *(f"{size:.2f}" for size in sizes))


def _widened(label: Label, window_s: int) -> Label:
    """An event too brief to fill half a window, as TUEV's are, labels the windows that hold it."""
    if label.stop_s - label.start_s >= window_s / 2:
        return label
    centre_s = (label.start_s + label.stop_s) / 2
    return Label(centre_s - window_s / 2, centre_s + window_s / 2, label.name)
