"""A simulated recording to look at, of a patient on whom nothing was trained or calibrated."""

from dataclasses import replace
from datetime import date, time
from pathlib import Path

import edfio
import numpy as np

from eegcp_ui.corpora.simulator.artefacts import blinks, electrode_pops, glances, movement, muscle
from eegcp_ui.corpora.simulator.discharges import (
    bump,
    generalised_periodic,
    lateralised_periodic,
    seizure,
    sporadic_spikes,
)
from eegcp_ui.corpora.simulator.patient import draw_patient
from eegcp_ui.corpora.simulator.scalp import ELECTRODES, POSITIONS, Floats
from eegcp_ui.corpora.simulator.scene import SFREQ, Scene
from eegcp_ui.folders import replacing

DURATION_S = 600
_PATIENT = 1_000_003  # far beyond the numbers that a simulated corpus uses
_SEIZURE_S = (392, 452)

# Label, pattern, start, stop, size. Each class comes once plainly, and again faintly.
_SCRIPT = (
    ("SPSW", sporadic_spikes, 0, 9, 1.1),
    ("EYEM", blinks, 14, 23, 1.0),
    ("ARTF", muscle, 34, 42, 1.2),
    ("PLED", lateralised_periodic, 56, 84, 1.1),
    ("EYEM", glances, 100, 110, 1.2),
    ("GPED", generalised_periodic, 126, 156, 1.1),
    ("ARTF", electrode_pops, 174, 184, 1.1),
    ("SPSW", sporadic_spikes, 204, 216, 0.55),
    ("ARTF", movement, 238, 246, 1.2),
    ("GPED", generalised_periodic, 268, 290, 0.45),
    ("EYEM", blinks, 310, 318, 0.45),
    ("SPSW", sporadic_spikes, 338, 348, 0.9),
    ("PLED", lateralised_periodic, 362, 386, 0.5),
    ("seizure", seizure, *_SEIZURE_S, 1.0),
    ("PLED", lateralised_periodic, 484, 512, 0.9),
    ("ARTF", muscle, 534, 541, 0.5),
    ("EYEM", glances, 560, 570, 0.8),
)
_QUIET_S = (576, DURATION_S)


def write_demo(path: Path) -> None:
    """Write ten minutes of EDF+ with ECG, and an annotation for each event, named by its class."""
    rng = np.random.RandomState(_PATIENT)
    # As in a textbook: narrow spikes that reverse phase at T3.
    patient = replace(
        draw_patient(_PATIENT), focus=POSITIONS["T3"], spike_s=0.075, discharge_uv=130, spread=0.15
    )
    scene = Scene(patient, DURATION_S, rng)
    annotations = [edfio.EdfAnnotation(_QUIET_S[0], _QUIET_S[1] - _QUIET_S[0], "BCKG")]
    for label, pattern, start_s, stop_s, size in _SCRIPT:
        pattern(scene, start_s, stop_s, size)
        annotations.append(edfio.EdfAnnotation(start_s, stop_s - start_s, label))

    labels = [*(f"EEG {name}-REF" for name in ELECTRODES), "ECG"]
    signals = [
        edfio.EdfSignal(
            values, SFREQ, label=label, physical_dimension="uV", physical_range=(-3200, 3200)
        )
        for label, values in zip(labels, [*scene.signals(), _ecg(scene)], strict=True)
    ]
    edf = edfio.Edf(
        signals,
        patient=edfio.Patient(name="Simulated_patient"),
        recording=edfio.Recording(startdate=date(2025, 1, 1), equipment_code="simulated"),
        starttime=time(9),
        annotations=annotations,
    )
    with replacing(Path(path)) as draft:
        edf.write(draft)


def _ecg(scene: Scene) -> Floats:
    """Sinus rhythm that follows the breath, and races in the seizure."""
    times_s, (onset_s, end_s) = scene.times_s, _SEIZURE_S
    per_minute = np.interp(times_s, [onset_s, onset_s + 20, end_s, end_s + 60], [68, 118, 118, 68])
    per_minute += 3 * np.sin(2 * np.pi * times_s / 4.2)
    since_s = np.cumsum(per_minute / 60 / SFREQ) % 1 * 60 / per_minute
    # P, Q, R, S and T: time in the beat, width, size.
    waves = ((0.06, 0.02, 90), (0.175, 0.008, -80), (0.2, 0.01, 800), (0.228, 0.009, -190),
             (0.41, 0.036, 200))  # fmt: skip
    beats: Floats = np.sum([uv * bump(since_s, at, wide, wide) for at, wide, uv in waves], axis=0)
    return beats + 4 * scene.rng.standard_normal(len(times_s))
