"""What a point of the map might look like as EEG. An illustration: the model never sees it."""

import numpy as np

from eegcp_ui.conformal.arrays import Floats

SECONDS = 4
_SFREQ = 160
_FIELD = np.array([[0.7], [1.0], [0.6]])  # the discharges' size in each channel


def waveform(noise: float, activity: float) -> Floats:
    """(channels, samples), in units of the distance between channels."""
    rng = np.random.default_rng(0)
    time_s = np.arange(SECONDS * _SFREQ) / _SFREQ
    freqs_hz = np.fft.rfftfreq(len(time_s), 1 / _SFREQ)
    spectrum = 1 / (1 + freqs_hz) + 0.3 * np.exp(-((freqs_hz - 9.5) ** 2))
    phases = np.exp(2j * np.pi * rng.random((len(_FIELD), len(freqs_hz))))
    background = np.fft.irfft(spectrum * phases)
    muscle = np.fft.irfft((freqs_hz > 18) * phases)

    # Readers call discharges a seizure once they pass 2.5 Hz, which is where the two classes meet.
    rate_hz = np.interp(activity, [0, 1, 3], [1.2, 2.5, 4])
    since_s = (time_s + 0.2) % (1 / rate_hz)
    discharges = np.exp(-(((since_s - 0.04) / 0.016) ** 2))
    discharges -= 0.4 * np.exp(-(((since_s - 0.14) / 0.05) ** 2))
    size = np.interp(activity, [-2, -1, 0, 3], [0, 0.2, 0.5, 0.75])
    blur = np.interp(noise, [-2, 0, 1.5, 5], [0, 0.03, 0.11, 0.25])
    return np.asarray(
        0.06 * background / background.std()
        + size * _FIELD * discharges
        + blur * muscle / muscle.std()
    )
