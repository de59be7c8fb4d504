"""A stretch of one patient's resting EEG, on which events are then drawn."""

import numpy as np
from scipy import fft

from eegcp_ui.corpora.simulator.patient import Patient
from eegcp_ui.corpora.simulator.scalp import ELECTRODES, Floats, X, Y, field, paired_field

SFREQ = 256
_MAINS_HZ = 60

# Neighbouring electrodes see much the same cortex.
_BLUR = np.array([field(x, y, 0.36) for x, y in zip(X, Y, strict=True)])
_BLUR /= np.linalg.norm(_BLUR, axis=1, keepdims=True)
_OCCIPITAL = np.array([field(x, -1.1, 0.48) for x in (-0.35, 0.35)]).T
# Temporalis and frontalis lie under the temporal and frontopolar electrodes.
MUSCLES = np.maximum(paired_field(1.0, 0.2, 0.35), 0.7 * paired_field(0.3, 1.0, 0.3))


class Scene:
    """Microvolts at each electrode against an ideal reference, (electrodes, samples)."""

    def __init__(self, patient: Patient, duration_s: float, rng: np.random.RandomState) -> None:
        self.patient = patient
        self.rng = rng
        self.times_s = np.arange(round(duration_s * SFREQ)) / SFREQ
        self._rhythm = self._posterior_rhythm()
        self._rest = self._cortex() + self._interference()

    def signals(self) -> Floats:
        return self.patient.gain * (self._rhythm + self._rest)

    def during(self, start_s: float, stop_s: float) -> slice:
        first, last = np.searchsorted(self.times_s, [start_s, stop_s])
        return slice(int(first), int(last))

    def add(self, where: Floats, span: slice, wave: Floats) -> None:
        """Add one wave, or one for each electrode, scaled by the field `where`."""
        self._rest[:, span] += where[:, None] * wave

    def damp_rhythm(self, where: Floats, start_s: float, stop_s: float) -> None:
        span = self.during(start_s, stop_s)
        self._rhythm[:, span] *= 1 - where[:, None] * self.envelope(start_s, stop_s)

    def envelope(self, start_s: float, stop_s: float, ramp_s: float = 0.4) -> Floats:
        """Rises from 0 to 1 and falls again, over the samples of `during`."""
        times_s = self.times_s[self.during(start_s, stop_s)]
        return np.clip(np.minimum(times_s - start_s, stop_s - times_s) / ramp_s, 0, 1)

    def noise(self, rows: int, samples: int, low_hz: float, high_hz: float, tilt: float) -> Floats:
        """Noise of unit variance in a band, whose amplitude falls as frequency to the `tilt`."""
        length = fft.next_fast_len(max(samples, 4 * SFREQ), real=True)
        freqs_hz = fft.rfftfreq(length, 1 / SFREQ)
        freqs_hz = freqs_hz[freqs_hz <= 2 * high_hz][1:]
        # Skirts this steep keep a narrow band narrow, and still look like a filter's.
        order = max(2.0, 2 * high_hz / (high_hz - low_hz))
        shape = freqs_hz**-tilt / (1 + (low_hz / freqs_hz) ** order)
        shape /= 1 + (freqs_hz / high_hz) ** (2 * order)
        shape *= length / (2 * np.linalg.norm(shape))
        draws = self.rng.standard_normal((rows, 2 * len(shape))).view(np.complex128)
        waves: Floats = fft.irfft(np.pad(draws * shape, ((0, 0), (1, 0))), length)
        return waves[:, :samples]

    def slow_waves(self, where: Floats, start_s: float, stop_s: float) -> None:
        """Polymorphic delta and theta, `where` microvolts in size."""
        span = self.during(start_s, stop_s)
        waves = _BLUR @ self.noise(len(ELECTRODES), span.stop - span.start, 1.0, 5.0, 0.6)
        self.add(where, span, waves * self.envelope(start_s, stop_s))

    def _posterior_rhythm(self) -> Floats:
        """Waxes and wanes, much alike on the two sides."""
        hz = self.patient.rhythm_hz
        shared, left, right = self.noise(3, len(self.times_s), hz - 0.5, hz + 0.5, 0)
        sides = 0.9 * shared + 0.4 * np.array([left, right])
        return np.asarray(0.7 * self.patient.rhythm_uv * _OCCIPITAL @ sides)

    def _cortex(self) -> Floats:
        rows, samples, patient = len(ELECTRODES), len(self.times_s), self.patient
        broad = 9 * self.noise(rows, samples, 0.7, 35, 0.75)
        slow = patient.slowing_uv * self.noise(rows, samples, 1.2, 6, 0.4)
        beta = patient.beta_uv * self.noise(rows, samples, 15, 25, 0)
        total: Floats = _BLUR @ (broad + slow + (0.4 + field(0, 0.4, 0.6))[:, None] * beta)
        return total

    def _interference(self) -> Floats:
        rows, patient = len(ELECTRODES), self.patient
        tone = (0.5 + patient.muscle_uv * MUSCLES)[:, None]
        hum = np.sin(2 * np.pi * _MAINS_HZ * self.times_s)
        pickup = patient.mains_uv * self.rng.lognormal(0, 0.5, (rows, 1))
        total: Floats = tone * self.noise(rows, len(hum), 20, 60, 0) + pickup * hum
        return total
