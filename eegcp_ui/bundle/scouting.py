"""Trains a bundle's scout, on everyone but the test patients and on simulated rhythms."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from eegcp_ui.bundle.bundle import StoredScout
from eegcp_ui.bundle.examples import Examples, Report, Rows, quiet, training_set
from eegcp_ui.corpora.simulator.rhythms import FASTEST_HZ, rhythm
from eegcp_ui.corpora.splits import Split
from eegcp_ui.recording.labels.label import SEIZURE, usual_name
from eegcp_ui.recording.montages import LONGITUDINAL
from eegcp_ui.recording.resample import Floats

if TYPE_CHECKING:
    from eegcp_ui.model.training import TrainingSet

SPEED_SPREAD = 0.25  # of a seizure's log speed, as the next patient's has another rate
SIMULATED_SHARE = 0.1  # of background windows get a rhythm, and count as seizures


def train_scout(
    examples: Examples, split: Split, seed: int, steps: int | None = None, report: Report = quiet
) -> StoredScout | None:
    """None for any task but the one that it was designed and measured on."""
    from eegcp_ui.model.scout import Scout
    from eegcp_ui.model.training import fit

    corpus, spec = examples.corpus, examples.spec
    findings = [usual_name(name) for name in corpus.classes if name != corpus.background]
    suits = set(spec.pairs) <= set(LONGITUDINAL) and spec.cutoff_hz > FASTEST_HZ and not spec.epochs
    if findings != [SEIZURE] or not suits:
        return None

    def draw(data: "TrainingSet", batch: Rows, rng: np.random.Generator) -> tuple[Floats, Rows]:
        labels = data.labels[batch]
        calm = labels == corpus.background_label
        speeds = rng.lognormal(0, np.where(calm, SPEED_SPREAD / 2, SPEED_SPREAD))
        waveforms = np.stack([played(data, *it, rng) for it in zip(batch, speeds, strict=True)])
        for row in np.flatnonzero(calm & (rng.random(len(batch)) < SIMULATED_SHARE)):
            waveforms[row] += rhythm(spec.pairs, spec.sfreq, waveforms[row].astype(float), rng)
            labels[row] = 1 - labels[row]
        mirrored = rng.random(len(batch)) < 0.5
        waveforms[mirrored] = waveforms[mirrored][:, spec.twins]
        return waveforms, labels

    people = tuple(sorted(split.training + split.validation + split.calibration))
    data, new = training_set(examples, examples.rows(people)), partial(Scout, spec, 2)
    scout = fit(new, data, seed, steps, partial(report, "Training the scout"), draw)
    return StoredScout.of(scout, corpus.classes, people)


def played(data: "TrainingSet", place: int, speed: float, rng: np.random.Generator) -> Floats:
    """A window's worth of it and its sequel, at that speed or the fastest that they allow."""
    from scipy.signal import resample

    signal = np.hstack(data.waveforms[np.unique([data.rows[place], data.next_rows[place]])])
    samples = data.waveforms.shape[-1]
    length = min(round(samples * speed), signal.shape[1])
    first = rng.integers(signal.shape[1] - length + 1)
    return np.asarray(resample(signal[:, first : first + length], samples, axis=1))
