"""Trains a network on windows that may lie on disk."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import cross_entropy

from eegcp_ui.model.architectures import Architecture, new_network
from eegcp_ui.model.augment import augmented
from eegcp_ui.model.network import Network, as_inputs
from eegcp_ui.model.spec import InputSpec
from eegcp_ui.recording.resample import Floats

BATCH = 48
EPOCHS = 6
MIN_STEPS = 300


@dataclass(frozen=True)
class TrainingSet:
    """Every array but `waveforms` has one entry per window to train on."""

    waveforms: Floats  # (any number, pairs, samples), NaN for a pair left out
    rows: NDArray[np.int64]  # into the waveforms
    next_rows: NDArray[np.int64]  # the window that continues each with its label, or else itself
    labels: NDArray[np.int64]
    chances: NDArray[np.float64]  # of being drawn


def fit(
    architecture: Architecture,
    spec: InputSpec,
    classes: int,
    data: TrainingSet,
    seed: int,
    steps: int | None,
    report: Callable[[str, float], None],
) -> Network:
    """The same seed gives the same weights, on the same machine with as many threads."""
    steps = steps or max(MIN_STEPS, EPOCHS * len(data.rows) // BATCH)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    network = new_network(architecture, spec, classes).to(device)
    plain = architecture == "plain"
    rate = 1e-3 if plain else 4e-3
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.05, fused=True)
    # The paper draws windows evenly, and keeps them as they are.
    batches = rng.choice(len(data.rows), (steps, BATCH), p=None if plain else data.chances)
    for step, batch in enumerate(batches):
        if not plain:
            optimiser.param_groups[0]["lr"] = rate * _schedule((step + 0.5) / steps)
        waveforms = data.waveforms[data.rows[batch]]
        if not plain:
            waveforms = augmented(waveforms, data.waveforms[data.next_rows[batch]], rng)
        logits = network.head(network(*as_inputs(waveforms, device)))
        labels = torch.tensor(data.labels[batch], device=device)
        optimiser.zero_grad()
        cross_entropy(logits, labels, label_smoothing=0 if plain else 0.05).backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        report("Training", (step + 1) / steps)
    return network.cpu().eval()


def _schedule(done: float) -> float:
    """Up for the first seventh, then down to nothing."""
    return min(7 * done, (1 - done) * 7 / 6)
