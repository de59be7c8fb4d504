"""Trains a bundle's scout, on everyone but the test patients and on simulated rhythms."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.bundle.bundle import StoredScout
from eegcp_ui.bundle.examples import Examples, Report, quiet, training_set
from eegcp_ui.corpora.simulator.rhythms import FASTEST_HZ, rhythm
from eegcp_ui.corpora.splits import Split
from eegcp_ui.recording.labels.label import SEIZURE, usual_name
from eegcp_ui.recording.montages import LONGITUDINAL
from eegcp_ui.recording.resample import Floats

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

    def alter(waveforms: Floats, labels: NDArray[np.int64], rng: np.random.Generator) -> None:
        chosen = (labels == corpus.background_label) & (rng.random(len(labels)) < SIMULATED_SHARE)
        for row in np.flatnonzero(chosen):
            waveforms[row] += rhythm(spec.pairs, spec.sfreq, waveforms[row].astype(float), rng)
        labels[chosen] = 1 - labels[chosen]
        mirrored = rng.random(len(labels)) < 0.5
        waveforms[mirrored] = waveforms[mirrored][:, spec.twins]

    people = tuple(sorted(split.training + split.validation + split.calibration))
    data, new = training_set(examples, examples.rows(people)), partial(Scout, spec, 2)
    scout = fit(new, data, seed, steps, partial(report, "Training the scout"), alter)
    return StoredScout.of(scout, people)
