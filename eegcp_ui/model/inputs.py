"""From a recording to a network's input: the one path for training, calibration and review."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from eegcp_ui.model.spec import FAULTS, STATUSES, TOLERANCE_S, InputSpec
from eegcp_ui.recording import quality
from eegcp_ui.recording.electrodes import side
from eegcp_ui.recording.resample import Floats, SignalSource, read_seconds

GAP = STATUSES.index("gap")
# Short enough that a stretch's arrays stay in the processor's cache.
STRETCH_S = 240

_STATUS_OF_FAULT = np.array([STATUSES.index(name) for name in FAULTS[quality.FLAT :]], np.uint8)


@dataclass(frozen=True)
class Stretch:
    """Evenly spaced windows with no gap among them."""

    rows: slice  # of the windows that were asked for
    signal: Floats  # (pairs, samples) in µV at the model's rate; zero for a missing pair
    faults: quality.Faults  # (windows, pairs)
    status: NDArray[np.uint8]  # (windows,)
    step_s: int

    def windows(self, spec: InputSpec) -> Floats:
        """(windows, pairs, samples), NaN where a pair is left out."""
        every = sliding_window_view(self.signal, spec.samples, axis=1)
        windows = every[:, :: self.step_s * spec.sfreq].transpose(1, 0, 2).copy()
        if spec.centred:
            windows -= windows.mean(axis=-1, keepdims=True)
        windows[self.faults != 0] = np.nan
        return windows


def read_window(recording: SignalSource, spec: InputSpec, start_s: float) -> Floats:
    """(pairs, samples) as the model gets it: NaN for a pair left out, and all NaN at a gap."""
    for stretch in read_stretches(recording, spec, start_s, 1, spec.step_s):
        window: Floats = stretch.windows(spec)[0]
        return window
    return np.full((len(spec.pairs), spec.samples), np.nan, np.float32)


def read_stretches(
    recording: SignalSource, spec: InputSpec, start_s: float, count: int, step_s: int
) -> Iterator[Stretch]:
    """Read `count` windows `step_s` apart, leaving out those that touch a gap or the end."""
    starts_s = start_s + step_s * np.arange(count)
    most = max(1, STRETCH_S // step_s)
    for segment in recording.segments:
        low = int(starts_s.searchsorted(segment[0] - TOLERANCE_S))
        high = int(starts_s.searchsorted(segment[1] - spec.window_s + TOLERANCE_S))
        for first in range(low, high, most):
            rows = slice(first, min(first + most, high))
            yield _read(recording, spec, segment, rows, float(starts_s[first]), step_s)


def _read(
    recording: SignalSource,
    spec: InputSpec,
    segment: tuple[float, float],
    rows: slice,
    start_s: float,
    step_s: int,
) -> Stretch:
    count = rows.stop - rows.start
    length_s = (count - 1) * step_s + spec.window_s
    present = [place for place, pair in enumerate(spec.pairs) if recording.has(pair)]
    pairs = [spec.pairs[place] for place in present]
    signal = np.zeros((len(spec.pairs), length_s * spec.sfreq), np.float32)
    faults = np.full((len(spec.pairs), count), quality.MISSING, np.uint8)
    if pairs:
        seconds = read_seconds(recording, pairs, start_s, length_s, segment)
        resampled = seconds.resampled(spec.sfreq, spec.cutoff_hz)
        signal[present] = resampled.reshape(len(pairs), -1)
        faults[present] = quality.pair_faults(seconds, resampled, spec.window_s, step_s)

    ends = {end: None for pair in pairs for end in pair.split("-")}
    # A midline electrode that is all zeros is more likely the reference than dead.
    if electrodes := [end for end in ends if side(end) != "midline" and recording.has(end)]:
        seconds = read_seconds(recording, electrodes, start_s, length_s, segment)
        stuck = quality.electrode_faults(seconds, spec.window_s, step_s)
        for row in np.flatnonzero(stuck.any(axis=1)):
            for place in present:
                if electrodes[row] in spec.pairs[place].split("-"):
                    faults[place] = np.where(stuck[row], stuck[row], faults[place])
    return Stretch(rows, signal, faults.T, _status(faults.T, spec), step_s)


def _status(faults: quality.Faults, spec: InputSpec) -> NDArray[np.uint8]:
    counts = (faults[..., None] == np.arange(len(FAULTS))).sum(axis=1)
    commonest = _STATUS_OF_FAULT[counts[:, quality.FLAT :].argmax(axis=1)]
    return np.where(counts[:, 0] >= spec.min_pairs, 0, commonest).astype(np.uint8)
