"""One labelled window, from its patient's number and its own."""

import numpy as np

from eegcp_ui.corpora.simulator.artefacts import blinks, electrode_pops, glances, movement, muscle
from eegcp_ui.corpora.simulator.discharges import (
    generalised_periodic,
    lateralised_periodic,
    sporadic_spikes,
)
from eegcp_ui.corpora.simulator.patient import draw_patient
from eegcp_ui.corpora.simulator.scalp import Floats
from eegcp_ui.corpora.simulator.scene import Scene
from eegcp_ui.corpora.tuev import BACKGROUND, WINDOW_S

MARGIN_S = 1  # on each side, for resampling

_PATTERNS = {
    "SPSW": (sporadic_spikes,),
    "GPED": (generalised_periodic,),
    "PLED": (lateralised_periodic,),
    "EYEM": (blinks, glances),
    "ARTF": (muscle, electrode_pops, movement),
}
_CYCLE = (*_PATTERNS, BACKGROUND, BACKGROUND)


def class_of(number: int) -> str:
    return _CYCLE[number % len(_CYCLE)]


def simulate_window(patient: int, number: int, shift: float = 0.0) -> Floats:
    """Microvolts at each electrode, margins included, of a window of class `class_of(number)`.

    It is labelled as a window that slides over a recording is: by the run of events that covers
    at least half of it. So events lie anywhere in it, and background may hold the end of a run.
    """
    rng = np.random.RandomState([patient, number])
    scene = Scene(draw_patient(patient, shift), WINDOW_S + 2 * MARGIN_S, rng)
    name, at_an_edge = class_of(number), rng.uniform() < 0.25
    if name == BACKGROUND:
        if at_an_edge:
            _draw_run(scene, rng.choice(list(_PATTERNS)), rng.uniform(0, WINDOW_S / 2))
    elif at_an_edge:
        _draw_run(scene, name, rng.uniform(WINDOW_S / 2, WINDOW_S))
    else:
        _draw_run(scene, name, rng.uniform(WINDOW_S, WINDOW_S + 4))
    return scene.signals()


def _draw_run(scene: Scene, name: str, reach_s: float) -> None:
    """A run that comes in from one side of the window, and ends `reach_s` past that side."""
    rng = scene.rng
    outside_s = rng.uniform(2, 6)
    start_s = -outside_s if rng.uniform() < 0.5 else WINDOW_S - reach_s
    pattern = _PATTERNS[name][rng.randint(len(_PATTERNS[name]))]
    start_s += MARGIN_S
    pattern(scene, start_s, start_s + outside_s + reach_s, rng.uniform(0.3, 1.3))
