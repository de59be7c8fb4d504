"""How often `eegcp fetch` accepts a window: the right one, altered, and wrong ones.

python benchmarks/fetch_matching.py CORPORA [WINDOWS]

The originals are not at hand, so each case is made from the copy that the bank was built on.
"""

import sys
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy import signal

from eegcp_ui.bundle import load_bundle
from eegcp_ui.bundle.fetching.matching import matching_window
from eegcp_ui.bundle.fetching.origins import ORIGINS, AsCopied
from eegcp_ui.recording import Signals, open_recording

CONTEXT_S = 20


@dataclass
class Excerpt:
    names: list[str]
    data: np.ndarray
    sfreq: float

    def __post_init__(self):
        self.duration_s = self.data.shape[1] / self.sfreq
        self.segments = [(0, self.duration_s)]

    def has(self, name):
        return name in self.names

    def read(self, names, start_s, stop_s):
        first, stop = round(start_s * self.sfreq), round(stop_s * self.sfreq)
        data = self.data[[self.names.index(name) for name in names], first:stop]
        return Signals(data, self.sfreq, tuple(names), first / self.sfreq)


def alterations(data, sfreq, notched, rng):
    """Each case's samples and rate."""

    def filtered(hz, kind):
        return signal.sosfiltfilt(signal.butter(2, hz, kind, fs=sfreq, output="sos"), data), sfreq

    times = np.arange(data.shape[1]) / sfreq
    each = rng.normal(size=(len(data), 1))
    yield "unchanged", (data, sfreq)
    yield "rounded to 0.5 µV", (np.round(data * 2) / 2, sfreq)
    yield "high-pass 0.1 Hz", filtered(0.1, "high")
    yield "high-pass 0.5 Hz", filtered(0.5, "high")
    yield "offset of 50 µV", (data + 50 * each, sfreq)
    if sfreq > 150:
        yield "low-pass 70 Hz", filtered(70, "low")
        yield "twice the rate", (signal.resample_poly(data, 2, 1, axis=1), 2 * sfreq)
    if notched:
        yield "50 Hz hum of 100 µV", (data + 100 * each * np.sin(100 * np.pi * times), sfreq)


def measure(name, corpora, count):
    bundle, rng = load_bundle(name), np.random.default_rng(0)
    bank, spec = bundle.bank, bundle.card.input
    opened = cache(lambda row: open_recording(corpora / bank.corpora[row] / bank.sources[row]))
    accepted = defaultdict(list)

    def trial(case, row, source, start_s):
        if 0 <= start_s <= source.duration_s - spec.window_s:
            source = AsCopied(source, ORIGINS[bank.corpora[row]])
            accepted[case].append(matching_window(bundle, row, source, start_s) is not None)

    for row in rng.permutation(np.flatnonzero(np.isin(bank.corpora, list(ORIGINS))))[:count]:
        copy, start_s = opened(row), bank.starts_s[row]
        electrodes = sorted({end for pair in spec.pairs for end in pair.split("-")})
        names = [name for name in (*spec.pairs, *electrodes) if copy.has(name)]
        first_s = max(0, start_s - CONTEXT_S)
        stop_s = min(copy.duration_s, start_s + spec.window_s + CONTEXT_S)
        data, notched = copy.read(names, first_s, stop_s).data, ORIGINS[bank.corpora[row]].notch_hz
        for case, altered in alterations(data, copy.sfreq, notched, rng):
            trial(f"right: {case}", row, Excerpt(names, *altered), start_s - first_s)
        for shift_s in (1, 2, 4, 30):
            trial(f"wrong: {shift_s} s off", row, copy, start_s + shift_s * rng.choice([-1, 1]))
        kin = (bank.corpora == bank.corpora[row]) & (bank.labels == bank.labels[row])
        others = np.flatnonzero(kin & (bank.records != bank.records[row]))
        own = others[bank.patients[others] == bank.patients[row]]
        if len(others):
            other = rng.choice(own if len(own) else others)
            trial("wrong: another record, same class", row, opened(other), bank.starts_s[other])
    for case, results in sorted(accepted.items()):
        print(f"{name}  {case:36} accepted {sum(results):4} of {len(results)}", flush=True)


if __name__ == "__main__":
    for name in ("seizure", "sleep"):
        measure(name, Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 300)
