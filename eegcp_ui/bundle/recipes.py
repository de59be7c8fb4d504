"""How the shipped bundles of real EEG are made, from a folder that holds the public corpora."""

from dataclasses import dataclass
from pathlib import Path

from eegcp_ui.bundle.building import About, train_bundle
from eegcp_ui.bundle.bundle import Bundle
from eegcp_ui.bundle.examples import Report, input_of
from eegcp_ui.corpora.corpus import Corpus
from eegcp_ui.corpora.readers import read_corpora
from eegcp_ui.corpora.splits import set_aside, split_people
from eegcp_ui.errors import BundleError


@dataclass(frozen=True)
class Recipe:
    corpora: tuple[str, ...]
    about: About

    def read(self, folder: Path) -> Corpus:
        return read_corpora([str(folder / name) for name in self.corpora])


RECIPES = {
    "seizure": Recipe(
        ("chbmit", "siena", "mumtaz", "eegmat", "eegmmidb"),
        About(
            "Seizure or background",
            "Tells a seizure from background in 5 s of scalp EEG. It learnt seizures from children "
            "in Boston and adults in Siena, and normal EEG from awake adults.",
            "Care of patients. It has seen no newborns, intensive care or intracranial EEG, and "
            "almost no sleep or EEG from long between seizures, so its false alarms per day are "
            "unknown.",
        ),
    ),
    "sleep": Recipe(
        ("sleepedf-20hz",),
        About(
            "Sleep stages",
            "Gives each 30 s of Fpz-Cz and Pz-Oz one of five sleep stages, from that epoch alone. "
            "It learnt from nights of adults who were healthy or had mild trouble falling asleep.",
            "Care of patients, children, or people with sleep disorders. It reads no eye or chin "
            "channel, so it confuses N1 with REM.",
        ),
    ),
}


def rebuild(name: str, corpora: Path, folder: Path, report: Report) -> Bundle:
    """The people set aside are measured for the card. No waveform is kept."""
    if name not in RECIPES:
        raise BundleError(f'There is no recipe "{name}": choose {" or ".join(RECIPES)}.')
    corpus = RECIPES[name].read(corpora)
    split = split_people(corpus.windows, test=set_aside(corpus.windows))
    spec, about = input_of(corpus, "shared"), RECIPES[name].about
    return train_bundle(
        corpus, split, "shared", spec, folder, about=about, keep_waveforms=False, report=report
    )
