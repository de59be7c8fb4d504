"""Runs a network over a recording's windows."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.model.inputs import GAP, read_stretches
from eegcp_ui.model.spec import InputSpec
from eegcp_ui.recording.resample import Floats, SignalSource

if TYPE_CHECKING:
    from eegcp_ui.model.network import Network
    from eegcp_ui.model.scout import Scout


@dataclass(frozen=True)
class Inference:
    status: NDArray[np.uint8]  # (windows,), indices into STATUSES
    faults: NDArray[np.uint8]  # (windows, pairs), indices into FAULTS
    probs: Floats  # (windows, classes), NaN where the status is not "ok"
    embeddings: Floats  # (windows, dimensions), likewise
    scouted: Floats  # the scout's probabilities, likewise; all NaN with no scout


def infer(
    network: "Network",
    spec: InputSpec,
    recording: SignalSource,
    first: int,
    count: int,
    scout: "Scout | None" = None,
) -> Inference:
    """Windows `first` to `first + count`. The numbers do not depend on the chunking."""
    status = np.full(count, GAP, np.uint8)
    faults = np.zeros((count, len(spec.pairs)), np.uint8)
    probs = np.full((count, network.head.out_features), np.nan, np.float32)
    embeddings = np.full((count, network.head.in_features), np.nan, np.float32)
    scouted = probs.copy()
    for stretch in read_stretches(recording, spec, first * spec.step_s, count, spec.step_s):
        status[stretch.rows], faults[stretch.rows] = stretch.status, stretch.faults
        if scout:
            outputs, scouted[stretch.rows] = scout.beside(network, stretch)
        else:
            outputs = network.predict_stretch(stretch)
        probs[stretch.rows], embeddings[stretch.rows] = outputs
    probs[status != 0] = embeddings[status != 0] = scouted[status != 0] = np.nan
    return Inference(status, faults, probs, embeddings, scouted)
