"""Finds the pairs that carry no usable EEG, window by window.

Everything is measured second by second and then averaged over a window, so a window's faults
depend on its own samples alone.
"""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from eegcp_ui.recording.resample import Floats, Seconds

# Why a pair is left out of a window; index 0 is none.
FAULTS = ("", "missing", "flat", "saturated", "disconnected", "mains", "noise")
MISSING, FLAT, SATURATED, DISCONNECTED, MAINS, NOISE = range(1, len(FAULTS))

Faults = NDArray[np.uint8]

FLAT_UV = 0.5  # RMS; scalp EEG, even suppressed, is above this
SILENT_UV = 1  # RMS at 2–28 Hz; below this is the amplifier alone, whatever its spectrum
DISCONNECTED_UV = 1000  # RMS; the largest seizures stay below this
SATURATED_SHARE = 0.7  # of samples that repeat the one before; a clipped seizure has fewer
MAINS_RATIO = 10  # of the hum's RMS to that at 2–28 Hz
# Power per hertz at 2–8 Hz is many times that at 18–28 Hz in EEG, and the same in an amplifier.
NOISE_RATIO = 2.5
NOISE_UV = 2  # RMS; above this, a flat spectrum is muscle unless every pair has it
EVEN_RATIO = 1.75  # how far the pairs' ratios then stray from 1, as a root mean square
BAD_SHARE = 0.39  # of a window's seconds

_SLOW_HZ, _FAST_HZ, _MAINS_HZ = range(2, 9), range(18, 29), (50, 60)
_HANN_BANDWIDTH_HZ = 1.5
_PROBES = 16  # samples a second that show whether an electrode is stuck


def pair_faults(seconds: Seconds, resampled: Floats, window_s: int, step_s: int) -> Faults:
    """Give (pairs, windows). `resampled` is the same signal as (pairs, seconds, model's rate)."""

    def over_windows(values: NDArray[np.generic]) -> Floats:
        return _window_means(values, window_s, step_s)

    raw, sfreq = seconds.samples, resampled.shape[-1]
    centred = resampled - resampled @ np.full((sfreq, 1), 1 / sfreq, np.float32)
    power = np.einsum("pst,pst->ps", centred, centred) / sfreq
    repeats = (raw[..., 1:] == raw[..., :-1]).view(np.uint8).sum(axis=-1, dtype=np.uint16)
    # The resampled signal is less work, where it reaches high enough.
    blocks, blocks_hz = (centred, sfreq) if sfreq > 2 * _FAST_HZ.stop else (raw, seconds.sfreq)
    band_hz = tuple(range(_SLOW_HZ.start, min(_FAST_HZ.stop, int(blocks_hz / 2) - 1)))
    spectrum = _spectrum(blocks, blocks_hz, band_hz)
    in_band = over_windows(np.einsum("psf->ps", spectrum)) / _HANN_BANDWIDTH_HZ
    faults = (in_band < SILENT_UV**2) * np.uint8(NOISE)

    if _FAST_HZ[-1] in band_hz:
        slow = over_windows(np.einsum("psf->ps", spectrum[..., : len(_SLOW_HZ)])) / len(_SLOW_HZ)
        fast = over_windows(np.einsum("psf->ps", spectrum[..., -len(_FAST_HZ) :])) / len(_FAST_HZ)
        tilt = np.abs(np.log((slow + 1e-6) / (fast + 1e-6)))
        faint = (tilt < np.log(NOISE_RATIO)) & (in_band < NOISE_UV**2)
        faults[faint | (np.square(tilt).mean(axis=0) < np.log(EVEN_RATIO) ** 2)] = NOISE
    faults[over_windows(power > DISCONNECTED_UV**2) > BAD_SHARE] = DISCONNECTED
    faults[over_windows(repeats > SATURATED_SHARE * raw.shape[-1]) > BAD_SHARE] = SATURATED
    faults[over_windows(power < FLAT_UV**2) > BAD_SHARE] = FLAT
    if seconds.sfreq >= 2 * _MAINS_HZ[0]:
        hum = over_windows(np.einsum("psf->ps", _spectrum(raw, seconds.sfreq, _MAINS_HZ)))
        faults[hum > MAINS_RATIO**2 * np.maximum(in_band, FLAT_UV**2)] = MAINS
    return faults


def electrode_faults(seconds: Seconds, window_s: int, step_s: int) -> Faults:
    """Give (electrodes, windows). In a pair, a dead electrode hides behind its partner."""
    raw = seconds.samples
    probes = np.moveaxis(raw[..., :: max(1, raw.shape[-1] // _PROBES)], -1, 0).copy()
    low, high = probes.min(axis=0), probes.max(axis=0)
    railed = ((probes == low) | (probes == high)).all(axis=0)
    faults = (_window_means(railed, window_s, step_s) > BAD_SHARE) * np.uint8(SATURATED)
    faults[_window_means(high - low < 2 * FLAT_UV, window_s, step_s) > BAD_SHARE] = FLAT
    return faults


def _window_means(values: NDArray[np.generic], window_s: int, step_s: int) -> Floats:
    windows = sliding_window_view(values.astype(np.float32), window_s, axis=-1)[:, ::step_s]
    means: Floats = np.einsum("cws->cw", windows) / window_s
    return means


def _spectrum(blocks: Floats, sfreq: float, freqs_hz: tuple[int, ...]) -> Floats:
    """Each second's power at these frequencies; a sine at one of them has its own there."""
    parts = np.square(blocks @ _waves(blocks.shape[-1], sfreq, freqs_hz))
    power: Floats = parts[..., : len(freqs_hz)] + parts[..., len(freqs_hz) :]
    return power


@lru_cache(maxsize=32)
def _waves(length: int, sfreq: float, freqs_hz: tuple[int, ...]) -> Floats:
    taper = np.hanning(length + 1)[:-1, None]
    angles = 2 * np.pi * np.outer(np.arange(length) / sfreq, freqs_hz)
    waves = np.hstack([np.cos(angles), np.sin(angles)]) * taper * np.sqrt(2) / taper.sum()
    result: Floats = waves.astype(np.float32)
    return result
