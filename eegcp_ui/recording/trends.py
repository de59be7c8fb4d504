"""Spectrogram trends: the multitaper power of each chain, over the whole recording."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from eegcp_ui.recording.electrodes import side
from eegcp_ui.recording.montages import CHAINS
from eegcp_ui.recording.recording import Recording
from eegcp_ui.recording.samples import Floats

STEP_S = 2
WINDOW_S = 4
FREQS_HZ = np.arange(1, 41) / 2
DB_RANGE = (-10, 25)

_TIME_BANDWIDTH = 2
_N_TAPERS = 3
_SAMPLES_AT_ONCE = 2**20
_LEAST_POWER = 1e-10  # keeps a flat channel's decibels finite


def trend_rows(recording: Recording) -> tuple[str, ...]:
    """The title of each row. There is none for a file with no EEG."""
    return tuple(_rows(recording))


def trend_freqs_hz(recording: Recording) -> NDArray[np.float64]:
    """The first of FREQS_HZ: those that the file's rate can hold, and at least one."""
    return np.asarray(FREQS_HZ[: max(1, FREQS_HZ.searchsorted(recording.sfreq / 2))])


def trend_columns(recording: Recording) -> int:
    return math.ceil(recording.duration_s / STEP_S)


def trend(recording: Recording, first: int, count: int) -> Floats:
    """Mean power as columns × rows × FREQS_HZ, in dB re 1 µV²/Hz.

    Column i covers [i·STEP_S, (i+1)·STEP_S). Its window is centred there, but moved to stay between
    gaps. NaN marks columns where no window fits, and frequencies that the file's rate cannot hold.
    """
    rows = _rows(recording)
    power = np.full((count, len(rows), len(FREQS_HZ)), np.nan, np.float32)
    size = 2 * round(WINDOW_S * recording.sfreq / 2)
    if not rows or size <= 2 * _TIME_BANDWIDTH:  # too few samples for the tapers
        return power
    names = [name for row in rows.values() for name in row]
    ends = np.cumsum([len(row) for row in rows.values()])
    at_once = max(1, 2 * _SAMPLES_AT_ONCE // (size * len(names)))
    for columns, starts in _windows(recording, first, count, size, at_once):
        data = recording.read_samples(names, int(starts[0]), int(starts[-1]) + size)
        spectra = [_spectra(wave, starts - starts[0], size, recording.sfreq) for wave in data]
        for row, members in enumerate(np.split(np.array(spectra), ends[:-1])):
            power[columns - first, row] = members.mean(axis=0)
    power[..., recording.sfreq / 2 <= FREQS_HZ] = np.nan
    return np.asarray(10 * np.log10(np.maximum(power, _LEAST_POWER)))


def _rows(recording: Recording) -> dict[str, list[str]]:
    chains = {
        title: [pair for pair in pairs if recording.has(pair)]
        for title, pairs in CHAINS.items()
        if side(pairs[0]) != "midline"
    }
    if all(chains.values()):
        return chains
    eeg = [channel for channel in recording.channels if channel.kind == "eeg"]
    pairs = [pair for chain in chains.values() for pair in chain]
    for names in (pairs, [channel.label for channel in eeg if channel.ends]):
        halves = {
            f"{half.title()} hemisphere": [name for name in names if side(name) == half]
            for half in ("left", "right")
        }
        if all(halves.values()):
            return halves
    if len(eeg) <= len(chains):
        return {channel.label: [channel.label] for channel in eeg}
    return {"All EEG": [channel.label for channel in eeg]}


def _windows(
    recording: Recording, first: int, count: int, size: int, at_once: int
) -> Iterator[tuple[NDArray[np.int64], NDArray[np.int64]]]:
    """Batches of columns within one run, and the first sample of each one's window."""
    sfreq = recording.sfreq
    columns = np.arange(max(first, 0), min(first + count, trend_columns(recording)))
    if not len(columns):
        return
    last = round(recording.duration_s * sfreq) - 2
    centres = np.minimum(np.rint((columns + 0.5) * STEP_S * sfreq).astype(np.int64), last)
    for run_first, run_stop in recording.sample_runs(sfreq, int(centres[0]), int(centres[-1]) + 1):
        if run_stop - run_first >= size:
            low, high = np.searchsorted(centres, [run_first, run_stop])
            for at in range(low, high, at_once):
                batch = slice(at, min(at + at_once, high))
                yield columns[batch], (centres[batch] - size // 2).clip(run_first, run_stop - size)


def _spectra(wave: Floats, starts: NDArray[np.int64], size: int, sfreq: float) -> Floats:
    """Each window's power spectral density, as windows × FREQS_HZ.

    So few frequencies are wanted that a matrix product beats an FFT. Every tapered wave is even or
    odd about the window's centre, so folding the window there halves the work again.
    """
    windows = sliding_window_view(wave, size)[starts]
    early, late = windows[:, : size // 2], windows[:, : size // 2 - 1 : -1]
    even = early + late
    even -= even.mean(axis=1, keepdims=True)
    even_waves, odd_waves = _tapered_waves(size, sfreq)
    squares = np.square(even @ even_waves) + np.square((early - late) @ odd_waves)
    return np.asarray(squares.reshape(len(starts), _N_TAPERS, -1).sum(axis=1))


@lru_cache(maxsize=4)
def _tapered_waves(size: int, sfreq: float) -> tuple[Floats, Floats]:
    """The first half of each even and each odd wave, as samples × (tapers · frequencies)."""
    from mne.time_frequency import dpss_windows  # slow to import, and not needed for traces

    tapers, concentrations = dpss_windows(size, _TIME_BANDWIDTH, _N_TAPERS, low_bias=False)
    tapers = tapers * np.sqrt(2 * concentrations / concentrations.sum() / sfreq)[:, None]
    phases = 2 * np.pi * np.outer(np.arange(size) - (size - 1) / 2, FREQS_HZ) / sfreq
    cos, sin = np.cos(phases), np.sin(phases)
    # The tapers are themselves even and odd in turn.
    even = np.hstack([taper[:, None] * (sin if k % 2 else cos) for k, taper in enumerate(tapers)])
    odd = np.hstack([taper[:, None] * (cos if k % 2 else sin) for k, taper in enumerate(tapers)])
    return even[: size // 2].astype(np.float32), odd[: size // 2].astype(np.float32)
