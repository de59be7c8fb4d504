"""Merges windows into the stretches that a reader walks: episodes and disagreements."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.model.inputs import GAP
from eegcp_ui.review.analysis import Analysis

BRIDGE_S = 10  # an episode goes on across a lapse this long, though never across a gap
LEAST_SURE_S = 3  # and needs this much in windows whose set is its class alone

Bools = NDArray[np.bool_]


@dataclass(frozen=True)
class Episode:
    start_s: float
    stop_s: float
    label: str
    confidence: float  # the model's mean probability for the class; no chance of being right
    first: int  # its windows
    stop: int


def runs(flags: Bools) -> list[tuple[int, int]]:
    """The (first, stop) of each run of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))


def disagreements(analysis: Analysis, alpha: float) -> list[tuple[int, int]]:
    return runs((analysis.sets(alpha, 0) != analysis.sets(alpha, 1)).any(axis=1))


def find_episodes(analysis: Analysis, alpha: float) -> list[Episode]:
    """From the last rule's sets, in order of time, for every class but the background."""
    card, spec, sets = analysis.card, analysis.spec, analysis.sets(alpha)
    alone = sets & (sets.sum(axis=1, keepdims=True) == 1)
    margin_s = (spec.window_s - spec.step_s) / 2  # a window speaks for its middle
    episodes = []
    for column, label in enumerate(card.classes):
        if label == card.background:
            continue
        others = np.delete(alone, column, axis=1).any(axis=1) if len(card.classes) > 2 else False
        for first, stop in _bridged(alone[:, column], (analysis.status == GAP) | others, analysis):
            if alone[first:stop, column].sum() * spec.step_s >= LEAST_SURE_S:
                start_s, stop_s = first * spec.step_s + margin_s, stop * spec.step_s + margin_s
                confidence = float(np.nanmean(analysis.probs[first:stop, column]))
                episodes.append(Episode(start_s, stop_s, label, confidence, first, stop))
    return sorted(episodes, key=lambda episode: episode.start_s)


def _bridged(flags: Bools, barriers: Bools, analysis: Analysis) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for first, stop in runs(flags):
        lapse = barriers[joined[-1][1] : first] if joined else None
        if lapse is not None and len(lapse) * analysis.spec.step_s <= BRIDGE_S and not lapse.any():
            first = joined.pop()[0]
        joined.append((first, stop))
    return joined
