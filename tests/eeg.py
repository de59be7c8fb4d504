"""Simulated EEG in which the shipped seizure model finds something."""

import numpy as np

from tests.edf_files import SCALP, noise, write_edf

SFREQ = 256
_FIELD = {"T3": 1, "F7": 0.6, "T5": 0.55, "C3": 0.35, "F3": 0.15, "P3": 0.2, "Fp1": 0.1, "O1": 0.05}


def with_seizures(duration_s, seizures, seed=0):
    """Quiet noise by electrode, with a sharp left temporal rhythm in each (start, stop)."""
    signals = {name: 0.4 * wave for name, wave in noise(SCALP, duration_s, SFREQ, seed).items()}
    for start_s, stop_s in seizures:
        share = np.linspace(0, 1, round((stop_s - start_s) * SFREQ))
        phase = 2 * np.pi * np.cumsum(5.5 - 1.5 * share) / SFREQ
        rhythm = 260 * (np.sin(phase) + 0.5 * np.sin(2 * phase) + 0.3 * np.sin(3 * phase + 1))
        for name, gain in _FIELD.items():
            signals[name][round(start_s * SFREQ) :][: len(share)] += gain * rhythm
    return signals


def write_seizures(path, duration_s=120, seizures=((40, 70),), seed=0, **options):
    return write_edf(path, with_seizures(duration_s, seizures, seed), **options)
