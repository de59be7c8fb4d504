"""What the eyes, the muscles and the electrodes add. Arguments are as in `discharges`."""

import numpy as np

from eegcp_ui.corpora.simulator.discharges import brief_event_times, bump
from eegcp_ui.corpora.simulator.scalp import ELECTRODES, Floats, X, Y, field, paired_field
from eegcp_ui.corpora.simulator.scene import MUSCLES, Scene

# The cornea is positive. A blink turns it up, towards Fp1 and Fp2; a glance, towards F7 or F8.
_BLINK = paired_field(0.35, 1.35, 0.48)
_GLANCE_LEFT = field(-0.95, 0.75, 0.36) - field(0.95, 0.75, 0.36)


def blinks(scene: Scene, start_s: float, stop_s: float, size: float) -> None:
    rng = scene.rng
    for time_s in brief_event_times(scene, start_s, stop_s, rng.uniform(0.9, 2.6)):
        span, rise_s = scene.during(time_s - 0.4, time_s + 1.6), rng.uniform(0.04, 0.07)
        times_s = scene.times_s[span]
        wave = bump(times_s, time_s, rise_s, 1.8 * rise_s)
        wave -= 0.12 * bump(times_s, time_s + 0.4, 0.15, 0.35)
        scene.add(size * scene.patient.blink_uv * rng.lognormal(0, 0.2) * _BLINK, span, wave)


def glances(scene: Scene, start_s: float, stop_s: float, size: float) -> None:
    """To one side and back, so that F7 and F8 move in opposite directions."""
    direction = scene.rng.choice([1.0, -1.0])
    for time_s in brief_event_times(scene, start_s, stop_s, scene.rng.uniform(0.9, 2.0)):
        size_uv = direction * 0.45 * size * scene.patient.blink_uv * scene.rng.lognormal(0, 0.2)
        _step(scene, size_uv * _GLANCE_LEFT, time_s, rise_s=0.025, decay_s=0.6)
        direction = -direction


def electrode_pops(scene: Scene, start_s: float, stop_s: float, size: float) -> None:
    """One electrode jumps and recovers. Unlike a spike, it has no field."""
    rng = scene.rng
    where = np.eye(len(ELECTRODES))[rng.randint(len(ELECTRODES))] * rng.choice([1.0, -1.0])
    decay_s = rng.uniform(0.05, 0.3)
    for time_s in brief_event_times(scene, start_s, stop_s, rng.uniform(0.8, 2.6)):
        _step(scene, 140 * size * rng.lognormal(0, 0.3) * where, time_s, 0.004, decay_s)


def muscle(scene: Scene, start_s: float, stop_s: float, size: float) -> None:
    """A clenched jaw, or the bursts of chewing."""
    rng, span = scene.rng, scene.during(start_s, stop_s)
    times_s = scene.times_s[span]
    chewing = rng.uniform(0, 1) * np.sin(2 * np.pi * rng.uniform(0.9, 1.6) * times_s)
    strength = np.clip(0.7 + chewing, 0.1, None) * scene.envelope(start_s, stop_s, 0.15)
    where = 20 * size * (0.08 + MUSCLES) * (1 + rng.uniform(-0.7, 0.7) * X)
    scene.add(where, span, strength * scene.noise(len(ELECTRODES), len(times_s), 22, 60, 0))


def movement(scene: Scene, start_s: float, stop_s: float, size: float) -> None:
    """Swaying leads: large slow swings that differ from one electrode to the next."""
    span, under = scene.during(start_s, stop_s), scene.rng.randint(len(ELECTRODES))
    swings = scene.noise(len(ELECTRODES), span.stop - span.start, 0.5, 2.2, 0.5)
    where = 40 * size * field(X[under], Y[under], 0.5)
    scene.add(where, span, swings * scene.envelope(start_s, stop_s))
    muscle(scene, start_s, stop_s, 0.2 * size)


def _step(scene: Scene, where: Floats, time_s: float, rise_s: float, decay_s: float) -> None:
    """A sudden change of potential, as an amplifier's low filter shows it."""
    span = scene.during(time_s, time_s + 7 * decay_s)
    lag_s = scene.times_s[span] - time_s
    scene.add(where, span, (1 - np.exp(-lag_s / rise_s)) * np.exp(-lag_s / decay_s))
