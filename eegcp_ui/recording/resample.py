"""Reads whole seconds of signal, and brings them to a model's rate by one matrix product."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# A Kaiser-windowed sinc of this reach falls from 0 to −60 dB within 4 Hz of its cut-off.
REACH_S = 0.25
_KAISER_BETA = 5.65
# Where a second does not begin on a sample, its start is rounded to this part of one.
_PHASES = 32


class Samples(Protocol):
    @property
    def data(self) -> Floats: ...
    @property
    def start_s(self) -> float: ...


class SignalSource(Protocol):
    """What a model needs of a recording. A simulation can give the same from memory."""

    @property
    def sfreq(self) -> float: ...
    @property
    def duration_s(self) -> float: ...
    @property
    def segments(self) -> Sequence[tuple[float, float]]: ...
    def has(self, name: str) -> bool: ...
    def read(self, names: Sequence[str], start_s: float, stop_s: float) -> Samples: ...


@dataclass(frozen=True)
class Seconds:
    """Signal cut into seconds, each with the margin on either side that the filter reaches."""

    blocks: Floats  # (channels, seconds, samples)
    phases: NDArray[np.float64]  # how far into its first sample each second begins
    sfreq: float

    @property
    def samples(self) -> Floats:
        """The seconds without their margins."""
        margin = _margin(self.sfreq)
        return self.blocks[..., margin:-margin]

    def resampled(self, sfreq: int, cutoff_hz: float) -> Floats:
        """Give (channels, seconds, sfreq). A cut-off above half of `sfreq` aliases on purpose."""
        phases = np.unique(self.phases)
        if len(phases) == 1:
            return self.blocks @ _kernel(self.sfreq, sfreq, cutoff_hz, phases[0])
        result = np.empty((*self.blocks.shape[:2], sfreq), np.float32)
        for phase in phases:
            alike = self.phases == phase
            result[:, alike] = self.blocks[:, alike] @ _kernel(self.sfreq, sfreq, cutoff_hz, phase)
        return result


def read_seconds(
    source: SignalSource,
    names: Sequence[str],
    start_s: float,
    count: int,
    segment: tuple[float, float],
) -> Seconds:
    """Read `count` seconds that lie in `segment`. Past its ends, margins are mirror images."""
    sfreq, margin = source.sfreq, _margin(source.sfreq)
    spare_s = (margin + 2) / sfreq
    signals = source.read(
        names, max(segment[0], start_s - spare_s), min(segment[1], start_s + count + spare_s)
    )
    positions = (start_s - signals.start_s + np.arange(count)) * sfreq
    firsts, phases = np.divmod(np.round(positions * _PHASES).astype(np.int64), _PHASES)
    length = round(sfreq) + 2 * margin
    # A segment that ends half-way between two samples can be rounded into its gap.
    data = signals.data[:, :-1] if np.isnan(signals.data[0, -1]) else signals.data
    before = max(0, margin - firsts[0])
    after = max(0, firsts[-1] - margin + length - data.shape[1])
    if before or after:
        data = np.pad(data, ((0, 0), (before, after)), mode="reflect")
    firsts += before - margin
    blocks = sliding_window_view(data, length, axis=1)
    if sfreq == round(sfreq):
        blocks = blocks[:, firsts[0] : firsts[-1] + 1 : round(sfreq)]
    else:
        blocks = blocks[:, firsts]
    return Seconds(blocks, phases / _PHASES, sfreq)


def _margin(sfreq: float) -> int:
    return int(REACH_S * sfreq) + 2


@lru_cache(maxsize=2 * _PHASES)
def _kernel(from_hz: float, to_hz: int, cutoff_hz: float, phase: float) -> Floats:
    margin = _margin(from_hz)
    inputs_s = (np.arange(-margin, round(from_hz) + margin) - phase) / from_hz
    lags_s = inputs_s[:, None] - np.arange(to_hz) / to_hz
    inside = np.clip(1 - (lags_s / REACH_S) ** 2, 0, None)
    taper = (np.i0(_KAISER_BETA * np.sqrt(inside)) - 1) * (inside > 0)
    kernel = np.sinc(min(2 * cutoff_hz, from_hz) * lags_s) * taper
    result: Floats = (kernel / kernel.sum(axis=0)).astype(np.float32)
    return result
