"""Varies training windows as patients and amplifiers vary."""

import numpy as np

from eegcp_ui.recording.resample import Floats


def augmented(waveforms: Floats, sequels: Floats, rng: np.random.Generator) -> Floats:
    """Both are (windows, pairs, samples). A window with no sequel stands in for its own."""
    count, pairs, samples = waveforms.shape
    result = np.empty_like(waveforms)
    for row, (first, second) in enumerate(zip(waveforms, sequels, strict=True)):
        shift = 0 if np.array_equal(first, second, equal_nan=True) else rng.integers(samples)
        result[row] = np.hstack([first[:, shift:], second[:, :shift]])
    result[np.isnan(result[..., -1])] = np.nan
    result *= np.exp(rng.normal(0, 0.2, (count, 1, 1)) + rng.normal(0, 0.1, (count, pairs, 1)))
    result[rng.random((count, pairs)) < rng.uniform(0, 0.2, (count, 1))] = np.nan
    return result
