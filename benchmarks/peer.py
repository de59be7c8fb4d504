"""PyHealth's side of `speed`. It runs in PyHealth's own environment, and imports nothing of ours.

peer.py prepare STATE BANK K       calibrate, and keep the predictors in STATE
peer.py sets STATE FILE [RUNS]     seconds from an EDF to both sets, for each run
peer.py conformal WINDOWS K        seconds for NCP's calibration and sets at ten values of α
"""

import contextlib
import json
import sys
import time
from itertools import pairwise
from types import SimpleNamespace

import mne
import numpy as np
import torch
from pyhealth.calib.predictionset import LABEL, NeighborhoodLabel
from pyhealth.datasets import create_sample_dataset
from pyhealth.models import ContraWR

SFREQ, WINDOW_S, BATCH = 200, 5, 128
CHAINS = ("Fp1 F7 T3 T5 O1", "Fp2 F8 T4 T6 O2", "Fp1 F3 C3 P3 O1", "Fp2 F4 C4 P4 O2")
PAIRS = [pair for chain in CHAINS for pair in pairwise(chain.split())]
ELECTRODES = sorted({name for pair in PAIRS for name in pair})


def dataset(signals, labels):
    """PyHealth pickles each sample, and a view would take all the others along."""
    samples = [
        {"patient_id": str(i), "signal": signal.clone(), "label": int(label)}
        for i, (signal, label) in enumerate(zip(signals, labels, strict=True))
    ]
    return create_sample_dataset(samples, {"signal": "tensor"}, {"label": "multiclass"})


def noise(rng, windows):
    signals = 20 * rng.standard_normal((windows, len(PAIRS), WINDOW_S * SFREQ), np.float32)
    return dataset(torch.from_numpy(signals), np.arange(windows) % 2)


class Known(torch.nn.Module):
    """Hands back outputs that are known, so that no predictor runs the network a second time."""

    mode, device = "multiclass", torch.device("cpu")

    def __init__(self, like):
        super().__init__()
        self.dataset, self.feature_keys, self.label_keys = like, ["signal"], ["label"]

    def forward(self, signal, label=None, embed=False, **_):
        return {"y_prob": signal[:, :2], "embed": signal[:, 2:], "y_true": label}


def outputs(network, signals):
    with torch.inference_mode():
        result = network(signal=signals, label=torch.zeros(len(signals)).long(), embed=True)
    return torch.cat([result["y_prob"], result["embed"]], dim=1)


def prepare(state, bank, k):
    """Untrained weights on noise: neither changes the time that a window takes."""
    data = noise(np.random.default_rng(0), int(bank))
    network = ContraWR(data).eval()
    signals = torch.stack([sample["signal"] for sample in data])
    known = torch.cat([outputs(network, batch) for batch in signals.split(BATCH)])
    known_data = dataset(known, np.arange(len(known)) % 2)
    naive = LABEL(Known(known_data), alpha=0.1)
    ncp = NeighborhoodLabel(Known(known_data), alpha=0.1, k_neighbors=int(k))
    naive.calibrate(known_data)
    ncp.calibrate(known_data, known[:, 2:].numpy())
    for part in (network, naive, ncp, naive.model, ncp.model):
        part.dataset = SimpleNamespace(output_schema={"label": "multiclass"})
    torch.save((network, naive, ncp), state)


def sets_of(path, network, naive, ncp):
    """As PyHealth's TUEV task reads a file, but only the electrodes that are used."""
    raw = mne.io.read_raw_edf(path, include=ELECTRODES, preload=True, verbose="error")
    raw.filter(0.1, 75.0, verbose="error").notch_filter(50.0, verbose="error")
    data = raw.resample(SFREQ, verbose="error").get_data(ELECTRODES, units="uV").astype(np.float32)
    waves = dict(zip(ELECTRODES, data, strict=True))
    pairs = torch.from_numpy(np.stack([waves[first] - waves[second] for first, second in PAIRS]))
    windows = pairs.unfold(1, WINDOW_S * SFREQ, SFREQ).transpose(0, 1)
    known = torch.cat([outputs(network, batch) for batch in windows.split(BATCH)])
    return naive(signal=known)["y_predset"], ncp(signal=known)["y_predset"]


def sets(state, path, runs=1):
    parts, times = torch.load(state, weights_only=False), []
    for _ in range(int(runs)):
        began = time.perf_counter()
        sets_of(path, *parts)
        times.append(time.perf_counter() - began)
    return times


def conformal(windows, k):
    """On embeddings as wide as its ContraWR's. Its corrected level is found anew for each α."""
    rng = np.random.default_rng(0)
    bank, test = (
        torch.from_numpy(
            np.hstack([rng.dirichlet([1, 1], int(windows)), rng.normal(size=(int(windows), 512))])
        ).float()
        for _ in range(2)
    )
    data = dataset(bank, rng.integers(2, size=len(bank)))
    began = time.perf_counter()
    for alpha in np.linspace(0.05, 0.5, 10):
        ncp = NeighborhoodLabel(Known(data), alpha=float(alpha), k_neighbors=int(k))
        ncp.calibrate(data, bank[:, 2:].numpy())
        ncp(signal=test)
    return [time.perf_counter() - began]


if __name__ == "__main__":
    with contextlib.redirect_stdout(sys.stderr):
        answer = {"prepare": prepare, "sets": sets, "conformal": conformal}[sys.argv[1]](
            *sys.argv[2:]
        )
    print(json.dumps(answer))
