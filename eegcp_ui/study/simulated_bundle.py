"""Builds the `events-simulated` bundle: `python -m eegcp_ui.study.simulated_bundle FOLDER`."""

import sys
from pathlib import Path

from eegcp_ui.bundle.building import About, train_bundle
from eegcp_ui.bundle.examples import input_of
from eegcp_ui.corpora.simulator.corpus import read_simulated
from eegcp_ui.corpora.splits import set_aside, split_people

# Many patients with few windows each: the network must learn events, and not people.
CORPUS = "simulated:patients=480,windows=28"
STEPS = 1000
ABOUT = About(
    "Six kinds of event (simulated)",
    "Tells TUEV's classes apart in 5 s of simulated EEG: spikes and sharp waves (SPSW), "
    "generalised and lateralised periodic discharges (GPED, PLED), eye movements (EYEM), "
    "artefact (ARTF) and background (BCKG). It was trained and calibrated on simulated patients.",
    "Real EEG, of which it has seen none. It has no class for a seizure.",
)


def build(folder: Path) -> None:
    corpus = read_simulated(CORPUS)
    split = split_people(corpus.windows, test=set_aside(corpus.windows))
    spec = input_of(corpus, "shared")
    train_bundle(
        corpus, split, "shared", spec, folder, about=ABOUT, steps=STEPS, keep_waveforms=False
    )


if __name__ == "__main__":
    build(Path(sys.argv[1]))
