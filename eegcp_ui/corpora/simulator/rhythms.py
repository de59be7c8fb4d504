"""Simulated seizure rhythms, to lay over real background when a scout is trained.

A few patients show few kinds of seizure. These have any place, rate and sharpness, so that a
steady rhythm counts wherever it is.
"""

import numpy as np

from eegcp_ui.corpora.simulator.scalp import ELECTRODES, Floats, field

SLOWEST_HZ, FASTEST_HZ = 2, 24
_FINER = 4  # sharp waves are drawn at this many times the rate, so that they do not alias


def rhythm(
    pairs: tuple[str, ...], sfreq: int, background: Floats, rng: np.random.Generator
) -> Floats:
    """(pairs, samples) in µV: about as large as the background, or up to twice that."""
    samples = background.shape[1]
    times_s = np.arange(samples * _FINER) / (sfreq * _FINER)
    rate_hz = np.exp(rng.uniform(np.log(SLOWEST_HZ), np.log(FASTEST_HZ)))
    drift = rng.normal(0, 0.06) * (times_s - times_s.mean()) + 0.07 * _wander(times_s, 12, rng)
    phase = 2 * np.pi * np.cumsum(rate_hz * (1 + drift)) / (sfreq * _FINER)
    waves = _source(pairs, phase, rng) + rng.random() * _source(pairs, phase, rng)
    waves /= max(waves.std(axis=1).max(), 1e-3)
    waves = np.fft.irfft(np.fft.rfft(waves)[:, : samples // 2 + 1], samples) / _FINER
    usual_uv = np.clip(np.nanmedian(background.std(axis=1)), 15, 70)
    # As in real EEG, faster rhythms are smaller.
    return np.asarray(waves * usual_uv * rng.uniform(0.8, 2.4) * min(4 / rate_hz, 1.3) ** 0.6)


def _source(pairs: tuple[str, ...], phase: Floats, rng: np.random.Generator) -> Floats:
    """A wave with a spike in each cycle, as the pairs see it from a place drawn at random."""
    wave_lag, spike_lag, bearing = rng.uniform(0, 2 * np.pi, 3)
    spike = np.exp(rng.uniform(2, 16) * (np.cos(phase + spike_lag) - 1))
    wave = np.sin(phase + wave_lag) + rng.uniform(-4, 4) * spike
    wave *= 1 + 0.25 * _wander(phase, 10, rng)
    radius = np.sqrt(rng.random())
    seen = field(radius * np.cos(bearing), radius * np.sin(bearing), rng.uniform(0.25, 1.1))
    at = dict(zip(ELECTRODES, seen * rng.normal(1, 0.3, len(seen)), strict=True))
    ends = (pair.split("-") for pair in pairs)
    return np.outer([at[first] - at[second] for first, second in ends], wave - wave.mean())


def _wander(like: Floats, turns: int, rng: np.random.Generator) -> Floats:
    return np.interp(np.linspace(0, turns - 1, len(like)), range(turns), rng.normal(size=turns))
