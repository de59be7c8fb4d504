"""Merges windows into the stretches that a reader walks: episodes, doubts and disagreements."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.model.inputs import GAP
from eegcp_ui.recording import Recording, trends
from eegcp_ui.recording.resample import Floats
from eegcp_ui.review.analysis import Analysis, distinct_sets

UNSURE = "unsure"
BRIDGE_S = 10  # a stretch goes on across a lapse this long, though never across a gap
LEAST_S = 2  # and needs this much in windows of its own kind
# A set's threshold swings with the few patients in a bank, so sets alone find episodes erratically.
LIKELY = 0.72  # the probability that starts one, chosen on development patients

_SIDE_DB = 2
_SIDE_BAND = trends.FREQS_HZ >= 2  # below it, eye movements and sweat outweigh a rhythm
_SIDE_COLUMNS = 15

Bools = NDArray[np.bool_]


@dataclass(frozen=True)
class Episode:
    start_s: float
    stop_s: float
    label: str  # a class, or UNSURE
    members: tuple[str, ...]  # its commonest set, with its own class first
    confidence: float  # its class's mean probability; if unsure, the likeliest finding's
    doubt: float  # the share of its windows whose set is not one class
    first: int  # its windows
    stop: int


def runs(flags: Bools) -> list[tuple[int, int]]:
    """The (first, stop) of each run of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))


def disagreements(analysis: Analysis, alpha: float) -> list[tuple[int, int]]:
    return runs((analysis.sets(alpha, 0) != analysis.sets(alpha, 1)).any(axis=1))


def find_episodes(analysis: Analysis, alpha: float) -> list[Episode]:
    """In order of time: where a class other than the background is likely, and in the set.

    An episode runs on through windows whose set is that class alone. Sets are the last rule's.
    """
    loud, sets = analysis.card.loud, analysis.sets(alpha)
    likely = sets & (_probs(analysis) >= LIKELY)
    alone = sets & (sets.sum(axis=1, keepdims=True) == 1)
    claimed = likely | alone
    episodes = []
    for column in loud:
        rivals = claimed[:, [other for other in loud if other != column]].any(axis=1)
        for first, stop in _stretches(analysis, claimed[:, column], rivals):
            if likely[first:stop, column].sum() * analysis.spec.step_s >= LEAST_S:
                episodes.append(_episode(analysis, sets, first, stop, column))
    return sorted(episodes, key=lambda episode: episode.start_s)


class Unsure:
    """What the sets do not clear: outside episodes, where a set is not the background alone.

    Days of EEG have thousands, so each is described only when it is asked for.
    """

    def __init__(self, analysis: Analysis, alpha: float, episodes: Sequence[Episode]) -> None:
        card, sets = analysis.card, analysis.sets(alpha)
        background = np.array(card.classes) == card.background
        cleared = (sets == background).all(axis=1) & background.any()
        taken = np.zeros(analysis.count, bool)
        for episode in episodes:
            taken[episode.first : episode.stop] = True
        self.spans = _stretches(analysis, (analysis.status == 0) & ~cleared & ~taken, taken)
        self._analysis, self._sets = analysis, sets

    def describe(self, span: tuple[int, int]) -> Episode:
        return _episode(self._analysis, self._sets, *span, None)

    def __iter__(self) -> Iterator[Episode]:
        return map(self.describe, self.spans)


def _probs(analysis: Analysis) -> Floats:
    return analysis.scouted if analysis.has_scout else analysis.probs


def _stretches(analysis: Analysis, flags: Bools, barriers: Bools) -> list[tuple[int, int]]:
    step_s, places = analysis.spec.step_s, np.flatnonzero(flags)
    passed = np.cumsum((barriers | (analysis.status == GAP)) & ~flags)[places]
    apart = ((np.diff(places) - 1) * step_s > BRIDGE_S) | (np.diff(passed) > 0)
    edges = np.r_[0, np.flatnonzero(apart) + 1, len(places)]
    kept = np.diff(edges) * step_s >= LEAST_S
    firsts, stops = places[edges[:-1][kept]], places[edges[1:][kept] - 1] + 1
    return list(zip(firsts.tolist(), stops.tolist(), strict=True))


def _episode(analysis: Analysis, sets: Bools, first: int, stop: int, column: int | None) -> Episode:
    spec, classes = analysis.spec, analysis.card.classes
    ok = first + np.flatnonzero(analysis.status[first:stop] == 0)
    means = _probs(analysis)[ok].mean(axis=0)
    firsts, which = distinct_sets(sets[ok])
    counted = sorted(zip(ok[firsts], np.bincount(which).tolist(), strict=True))
    kinds = {tuple(sets[row].tolist()): count for row, count in counted}  # the earliest wins a tie
    doubted = {kind: count for kind, count in kinds.items() if sum(kind) != 1}
    typical = doubted if column is None else [kind for kind in kinds if kind[column]]
    commonest = max(typical or kinds, key=kinds.__getitem__)
    members = sorted(compress(range(len(classes)), commonest), key=lambda c: c != column)
    margin_s = (spec.window_s - spec.step_s) / 2  # a window speaks for its middle
    return Episode(
        start_s=first * spec.step_s + margin_s,
        stop_s=stop * spec.step_s + margin_s,
        label=UNSURE if column is None else classes[column],
        members=tuple(classes[c] for c in members),
        confidence=float(means[list(analysis.card.loud) if column is None else column].max()),
        doubt=sum(doubted.values()) / len(ok),
        first=first,
        stop=stop,
    )


def louder_side(recording: Recording, episode: Episode) -> str | None:
    """The hemisphere with more power as the episode begins; None where the file cannot tell."""
    titles = trends.trend_rows(recording)
    halves = [[title.startswith(half) for title in titles] for half in ("Left ", "Right ")]
    if not all(map(any, halves)):
        return None
    count = min(_SIDE_COLUMNS, max(1, round((episode.stop_s - episode.start_s) / trends.STEP_S)))
    power = 10 ** (trends.trend(recording, int(episode.start_s // trends.STEP_S), count) / 10)
    left, right = (np.nansum(power[:, half][..., _SIDE_BAND]) for half in halves)
    if not (left and right):
        return None
    difference_db = 10 * np.log10(left / right)
    return "both sides" if abs(difference_db) < _SIDE_DB else "left" if left > right else "right"
