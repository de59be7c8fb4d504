"""Trains a network on windows that may lie on disk."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import cross_entropy

from eegcp_ui.model.network import Network, as_inputs
from eegcp_ui.model.plain import PlainContraWR
from eegcp_ui.model.spec import InputSpec
from eegcp_ui.recording.electrodes import mirror
from eegcp_ui.recording.resample import Floats

BATCH = 96
EPOCHS = 12
MIN_STEPS = 300
PLAIN_RATE = 1e-3
RATE = 5e-3
# Weight decay times steps, so that a small corpus is held back harder than a large one.
DECAY = 500
SMOOTHING = 0.05

GAIN = 0.2  # the spread of a window's log gain
MOST_DROPPED = 0.2  # of a window's pairs, at random
ELECTRODES_LOST = 0.5  # of windows lose an electrode and its mirror, as a sparser cap does

Indices = NDArray[np.int64]


@dataclass(frozen=True)
class TrainingSet:
    """Every array but `waveforms` has one entry per window to train on."""

    waveforms: Floats  # (any number, pairs, samples), NaN for a pair left out
    rows: Indices  # into the waveforms
    next_rows: Indices  # the window that continues each with its label, or else itself
    labels: Indices
    chances: NDArray[np.float64]  # of being drawn


# Gives the waveforms and labels of a batch of a training set's windows.
Draw = Callable[[TrainingSet, Indices, np.random.Generator], tuple[Floats, Indices]]
N = TypeVar("N", bound=Network)


def fit(
    new_network: Callable[[], N],
    data: TrainingSet,
    seed: int,
    steps: int | None,
    report: Callable[[float], None],
    draw: Draw | None = None,
) -> N:
    """The same seed gives the same weights, on the same machine with as many threads.

    The plain network is trained plainly: Adam at one rate, on windows drawn evenly and unchanged.
    """
    steps = steps or max(MIN_STEPS, EPOCHS * len(data.rows) // BATCH)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    network = new_network().to(device)
    plain = isinstance(network, PlainContraWR)
    decay = 0 if plain else DECAY / max(steps, MIN_STEPS)
    optimiser = torch.optim.AdamW(network.parameters(), PLAIN_RATE, weight_decay=decay, fused=True)
    losses = _losses(network.spec)
    batches = rng.choice(len(data.rows), (steps, BATCH), p=None if plain else data.chances)
    for step, batch in enumerate(batches):
        waveforms, labels = (draw or (_unchanged if plain else _shifted))(data, batch, rng)
        if not plain:
            optimiser.param_groups[0]["lr"] = RATE * _schedule((step + 0.5) / steps)
            _vary(waveforms, losses, rng)
        logits = network.head(network(*as_inputs(waveforms, device)))
        truth = torch.tensor(labels, device=device)
        loss = cross_entropy(logits, truth, label_smoothing=0 if plain else SMOOTHING)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        report((step + 1) / steps)
    return network.cpu().eval()


def _schedule(done: float) -> float:
    """Up for the first seventh, then down to nothing."""
    return min(7 * done, (1 - done) * 7 / 6)


def _unchanged(data: TrainingSet, batch: Indices, _: np.random.Generator) -> tuple[Floats, Indices]:
    return data.waveforms[data.rows[batch]], data.labels[batch]


def _shifted(data: TrainingSet, batch: Indices, rng: np.random.Generator) -> tuple[Floats, Indices]:
    """Each window slid part of the way to its sequel, since review sees every offset."""
    waveforms, labels = _unchanged(data, batch, rng)
    for window, row, sequel in zip(waveforms, data.rows[batch], data.next_rows[batch], strict=True):
        if sequel != row:
            shift = rng.integers(1, window.shape[1])
            window[:] = np.hstack([window[:, shift:], data.waveforms[sequel, :, :shift]])
    waveforms[np.isnan(waveforms[..., -1])] = np.nan
    return waveforms, labels


def _vary(waveforms: Floats, losses: NDArray[np.bool_], rng: np.random.Generator) -> None:
    """Change the gain, and leave pairs out."""
    count = len(waveforms)
    waveforms *= np.exp(rng.normal(0, GAIN, (count, 1, 1))).astype(np.float32)
    dropped = rng.random(waveforms.shape[:2]) < rng.uniform(0, MOST_DROPPED, (count, 1))
    dropped |= rng.choice(losses, count) & (rng.random((count, 1)) < ELECTRODES_LOST)
    waveforms[dropped] = np.nan


def _losses(spec: InputSpec) -> NDArray[np.bool_]:
    """A row for each electrode: the pairs that go with it and its mirror, if they are few."""
    ends = [set(pair.split("-")) for pair in spec.pairs]
    electrodes = sorted(set().union(*ends))
    lost = np.array([[bool(it & {name, mirror(name)}) for it in ends] for name in electrodes])
    return np.asarray(lost & (lost.mean(axis=1, keepdims=True) < 1 / 3))
