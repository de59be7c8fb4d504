"""How one recording's sets compare with its own labels."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from eegcp_ui.bundle.card import Card
from eegcp_ui.recording import Recording
from eegcp_ui.recording.labels import Label, class_of, labels_beside, window_labels
from eegcp_ui.recording.labels.label import UNKNOWN


def own_labels(
    recording: Recording, card: Card, starts_s: NDArray[np.float64]
) -> NDArray[np.int64]:
    """Each window's class; UNKNOWN under a label that is no class, and everywhere if none is."""
    labels, window_s = labels_beside(recording), card.input.window_s
    if all(class_of(name, card.classes) == UNKNOWN for name in {label.name for label in labels}):
        return np.full(len(starts_s), UNKNOWN)
    widened = [_widened(label, window_s) for label in labels]
    return window_labels(widened, card.classes, starts_s, window_s, card.background)


def own_coverage(
    sets: dict[str, NDArray[np.bool_]], labels: NDArray[np.int64], classes: Sequence[str]
) -> pd.DataFrame:
    """A row for all labelled windows and one for each class. A window with no set is a miss."""
    known = labels != UNKNOWN
    groups = [("All", known), *((name, labels == label) for label, name in enumerate(classes))]
    return pd.DataFrame(
        {"Label": name, "Windows": rows.sum()}
        | {f"Coverage, {method}": each[rows, labels[rows]].mean() for method, each in sets.items()}
        | {f"Set size, {method}": each[rows].sum(axis=1).mean() for method, each in sets.items()}
        for name, rows in groups
        if rows.any()
    )


def _widened(label: Label, window_s: int) -> Label:
    """An event too brief to fill half a window, as TUEV's are, labels the windows that hold it."""
    if label.stop_s - label.start_s >= window_s / 2:
        return label
    centre_s = (label.start_s + label.stop_s) / 2
    return Label(centre_s - window_s / 2, centre_s + window_s / 2, label.name)
