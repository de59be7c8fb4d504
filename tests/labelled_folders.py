"""Small folders of simulated patients, whose "seizures" are a 5 Hz rhythm from 20 s to 40 s."""

import numpy as np

from tests.edf_files import SCALP, noise, write_edf

SFREQ = 128


def write_patient(path, seed, annotations=()):
    signals = noise(duration_s=60, sfreq=SFREQ, seed=seed)
    times = np.arange(60 * SFREQ) / SFREQ
    for label, phase in zip(SCALP, np.random.default_rng(seed).uniform(0, 6, 19), strict=True):
        signals[label] += 60 * np.sin(10 * np.pi * times + phase) * (times >= 20) * (times < 40)
    path.parent.mkdir(parents=True, exist_ok=True)
    return write_edf(path, signals, sfreq=SFREQ, annotations=annotations)


def write_folder(folder, people=8, first=0):
    """A folder for each patient, and a label file beside each recording."""
    for number in range(first, first + people):
        path = write_patient(folder / f"p{number}" / "day.edf", number)
        path.with_suffix(".csv").write_text("start_s,stop_s,label\n20,40,seizure\n")
    return folder
