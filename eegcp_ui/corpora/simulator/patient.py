"""What sets one simulated patient apart from another."""

from dataclasses import dataclass

import numpy as np

# Left-sided places where discharges arise: anterior, mid and posterior temporal, and frontal.
_FOCI = ((-0.9, 0.45), (-1.0, 0.0), (-0.85, -0.45), (-0.5, 0.55))


@dataclass(frozen=True)
class Patient:
    gain: float
    rhythm_hz: float
    rhythm_uv: float
    slowing_uv: float
    beta_uv: float
    muscle_uv: float
    mains_uv: float
    focus: tuple[float, float]
    focus_width: float
    spike_s: float
    discharge_uv: float
    period_s: float
    spread: float
    """How much of a lateralised discharge the other hemisphere shows."""
    blink_uv: float


def draw_patient(number: int, shift: float = 0.0) -> Patient:
    """Patient `number`, moved by `shift` from the clinic (0) towards intensive care (1).

    A shifted patient has a slower and weaker posterior rhythm, more slowing, muscle and mains
    hum, and smaller, blunter discharges.
    """
    rng = np.random.RandomState(number)
    x, y = _FOCI[rng.choice(len(_FOCI), p=[0.35, 0.35, 0.15, 0.15])]
    side = rng.choice([1.0, -1.0])
    return Patient(
        gain=rng.lognormal(0, 0.2),
        rhythm_hz=rng.uniform(8.5, 11.5) - 3 * shift,
        rhythm_uv=rng.lognormal(np.log(17), 0.35) * (1 - 0.4 * shift),
        slowing_uv=rng.lognormal(np.log(4), 0.6) + 10 * shift,
        beta_uv=rng.lognormal(np.log(2), 0.4),
        muscle_uv=rng.lognormal(np.log(1.3), 0.6) + 2 * shift,
        mains_uv=rng.lognormal(np.log(0.4), 0.8) + 2 * shift,
        focus=(side * x + rng.normal(0, 0.06), y + rng.normal(0, 0.1)),
        focus_width=rng.uniform(0.36, 0.52),
        spike_s=rng.uniform(0.05, 0.14) + 0.04 * shift,
        discharge_uv=rng.lognormal(np.log(120), 0.25) * (1 - 0.25 * shift),
        period_s=rng.uniform(0.7, 1.7),
        spread=rng.beta(1.2, 3.0),
        blink_uv=rng.lognormal(np.log(130), 0.3),
    )
