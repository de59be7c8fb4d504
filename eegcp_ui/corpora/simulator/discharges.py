"""Epileptiform activity: spikes, periodic discharges and a seizure. Spikes are surface-negative.

Each function draws a run from `start_s` to `stop_s`, which may reach past the scene's ends.
`size` scales it: 1 is the patient's usual, and at 0.4 it is hard to tell from the background.
"""

import numpy as np

from eegcp_ui.corpora.simulator.scalp import Floats, field, paired_field
from eegcp_ui.corpora.simulator.scene import SFREQ, Scene

# As in TUEV, a brief event is labelled together with the seconds on each side of it.
CONTEXT_S = 2.0


def bump(times_s: Floats, centre_s: float, rise_s: float, fall_s: float) -> Floats:
    lag_s = times_s - centre_s
    wave: Floats = np.exp(-0.5 * (lag_s / np.where(lag_s < 0, rise_s, fall_s)) ** 2)
    return wave


def brief_event_times(scene: Scene, start_s: float, stop_s: float, apart_s: float) -> Floats:
    """Irregular times about `apart_s` apart, the outer ones `CONTEXT_S` from the run's ends."""
    first_s, length_s = start_s + CONTEXT_S, max(stop_s - start_s - 2 * CONTEXT_S, 0)
    steps = scene.rng.uniform(0.55, 1.45, int(np.ceil(length_s / apart_s)))
    return np.asarray(first_s + length_s * np.r_[0, np.cumsum(steps) / steps.sum()])


def spike(scene: Scene, where: Floats, time_s: float, width_s: float) -> None:
    """A steep rise, a slower fall that overshoots the baseline, and a slow wave."""
    span = scene.during(time_s - 0.3, time_s + 0.9)
    lag_s = scene.times_s[span] - time_s
    wave = (
        0.15 * bump(lag_s, -0.55 * width_s, width_s / 5, width_s / 6)
        - bump(lag_s, 0, width_s / 6, width_s / 4)
        + 0.45 * bump(lag_s, 0.7 * width_s, width_s / 4, width_s / 2.5)
        - scene.rng.uniform(0.3, 0.55) * bump(lag_s, 0.14 + width_s, 0.06, 0.1)
    )
    scene.add(where * scene.rng.lognormal(0, 0.15), span, wave)


def sporadic_spikes(scene: Scene, start_s: float, stop_s: float, size: float) -> None:
    patient = scene.patient
    where = size * patient.discharge_uv * field(*patient.focus, patient.focus_width)
    for time_s in brief_event_times(scene, start_s, stop_s, scene.rng.uniform(2.0, 2.8)):
        spike(scene, where, time_s, patient.spike_s * scene.rng.uniform(0.8, 1.2))


def lateralised_periodic(scene: Scene, start_s: float, stop_s: float, size: float) -> None:
    patient = scene.patient
    where = paired_field(*patient.focus, 1.25 * patient.focus_width, patient.spread)
    hemisphere = field(np.sign(patient.focus[0]), -0.3, 0.9)
    _periodic(scene, where, hemisphere, start_s, stop_s, size)


def generalised_periodic(scene: Scene, start_s: float, stop_s: float, size: float) -> None:
    """Largest over the frontal lobes, and seldom quite symmetric."""
    lean = np.sign(scene.patient.focus[0])
    where = paired_field(0.45 * lean, 0.5, 0.58, 1 - 0.7 * scene.rng.beta(1, 3))
    _periodic(scene, 1.5 * where, np.ones_like(where), start_s, stop_s, size)


def _periodic(
    scene: Scene, where: Floats, injured: Floats, start_s: float, stop_s: float, size: float
) -> None:
    patient, rng = scene.patient, scene.rng
    injury = min(size, 1) * rng.uniform(0, 1) * injured
    scene.damp_rhythm(injury, start_s, stop_s)
    scene.slow_waves(7 * injury, start_s, stop_s)
    period_s = patient.period_s * rng.uniform(0.85, 1.25)
    for time_s in np.arange(start_s + 0.2, stop_s, period_s):
        jitter_s = rng.normal(0, 0.05 * period_s)
        spike(scene, size * patient.discharge_uv * where, time_s + jitter_s, 1.2 * patient.spike_s)


def seizure(scene: Scene, start_s: float, stop_s: float, size: float) -> None:
    """Low fast activity at the focus that grows, slows, sharpens and spreads; then slowing."""
    patient, span = scene.patient, scene.during(start_s, stop_s)
    progress = (scene.times_s[span] - start_s) / (stop_s - start_s)
    wobble, swell = scene.noise(2, len(progress), 0.2, 0.8, 0)
    rate_hz = np.interp(progress, [0, 0.15, 0.55, 0.85, 1], [9, 6.5, 4.5, 2.8, 1.6])
    phase = 2 * np.pi * np.cumsum(rate_hz * (1 + 0.05 * wobble)) / SFREQ
    size_uv = size * np.interp(progress, [0, 0.15, 0.6, 0.95, 1], [25, 70, 135, 150, 80])
    size_uv *= (1 + 0.15 * swell) * scene.envelope(start_s, stop_s)
    sharpness = np.interp(progress, [0, 0.4, 1], [0, 0.5, 1.3])

    x, y = patient.focus
    # Each region joins later than the last, and lags it within the cycle.
    regions = (((x, y), 0.0, 1.0), ((0.45 * x, 0.3), 0.25, 0.6), ((-0.7 * x, 0.4), 0.55, 0.4))
    for centre, joins, share in regions:
        cycle = phase - 2.5 * joins
        spiky = np.exp((rate_hz.max() / rate_hz) ** 2 * 1.5 * (np.cos(cycle - 1.9) - 1))
        wave = -0.6 * np.cos(cycle) - sharpness * (spiky - 0.15)
        joined = np.clip((progress - joins) / 0.15, 0, 1) if joins else 1
        scene.add(share * field(*centre, 0.48), span, joined * size_uv * wave)

    hemisphere = field(np.sign(x), 0, 0.8)
    scene.damp_rhythm(0.5 + 0.45 * hemisphere, start_s, stop_s + 25)
    scene.slow_waves(14 * size * hemisphere, (start_s + stop_s) / 2, stop_s + 25)
