"""The public clips, each with a `seizure` bundle that has never seen its person."""

import re
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from benchmarks.accuracy import design_of, development_examples, spelt
from eegcp_ui.bundle import Bundle, load_bundle
from eegcp_ui.bundle.building import build_bundle
from eegcp_ui.bundle.examples import quiet
from eegcp_ui.bundle.recipes import RECIPES
from eegcp_ui.bundle.scouting import train_scout
from eegcp_ui.corpora.manifest import Entry, list_entries
from eegcp_ui.corpora.splits import Split
from eegcp_ui.recording import Recording, open_recording
from eegcp_ui.review.analysis import DEFAULT_METHODS, Analysis
from eegcp_ui.review.calibration import Rule
from eegcp_ui.review.store import Store
from eegcp_ui.study.networks import trained_network
from eegcp_ui.study.partition import partition
from eegcp_ui.study.resampling import mean_with_interval, patient_draws


@dataclass(frozen=True)
class Clip:
    corpus: str
    entry: Entry  # its labels are its seizures
    recording: Recording
    bundle: Bundle
    store: Store = field(default_factory=Store)

    def analysis(self, personal=None):
        rules = [Rule.of(self.bundle, method) for method in DEFAULT_METHODS]
        analysis = Analysis(self.recording, self.bundle, rules, self.store)
        analysis.personalise(personal)
        analysis.finish()
        return analysis


def development(folder, splits, left_out=()):
    """The clips of each split that `benchmarks.accuracy` makes, and with the same networks."""
    examples = development_examples(RECIPES["seizure"].read(folder), "shared")
    design = design_of("shared", splits, left_out)
    for seed in range(splits):
        parts = partition(examples, design, seed)
        network = trained_network(examples, parts.training, design, seed, quiet)
        split = Split(*(tuple(np.unique(examples.windows.patients[p]).tolist()) for p in parts))
        with tempfile.TemporaryDirectory() as scratch:
            scout = train_scout(examples, split, seed)
            bundle = build_bundle(
                network, examples, split, Path(scratch), scout=scout, keep_waveforms=False
            )
        yield from clips_for(bundle, folder)


def set_aside(folder):
    return clips_for(load_bundle("seizure"), folder)


def clips_for(bundle, folder):
    """Of its test people: a person's stand together, in the order of their records' numbers."""
    for corpus in RECIPES["seizure"].corpora:
        for entry in sorted(list_entries(folder / corpus), key=_by_number):
            if entry.patient in bundle.card.splits.test:
                yield Clip(corpus, entry, open_recording(folder / corpus / entry.source), bundle)


def _by_number(entry):
    return [int(part) if part.isdigit() else part for part in re.split(r"(\d+)", entry.source)]


def pooled(table, total, count):
    """The ratio of two columns' sums, with a 95% interval that resamples people."""
    sums = table.groupby("patient")[[total, count]].sum().to_numpy(float)
    return spelt(*mean_with_interval(sums[:, :1], sums[:, 1:], patient_draws(len(sums)))[:, 0])


def print_figures(*columns):
    titles = ("Development", "Set aside", "Everyone")[: len(columns)]
    print("| |", " | ".join(titles), "|\n" + "|---" * (1 + len(titles)) + "|")
    for name in columns[0]:
        print(f"| {name} |", " | ".join(str(column[name]) for column in columns), "|")
