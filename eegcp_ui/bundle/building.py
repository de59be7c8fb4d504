"""From a corpus to a bundle: by training a network, or by calibrating one that exists."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from eegcp_ui.bundle.bundle import Bundle, StoredScout, check_free, save_bundle
from eegcp_ui.bundle.calibration import bank_rows, make_bank, tune
from eegcp_ui.bundle.card import MAX_CLASSES, Card, Conformal
from eegcp_ui.bundle.examples import Examples, Report, input_of, prepare, quiet, train
from eegcp_ui.bundle.figures import measure
from eegcp_ui.bundle.scouting import train_scout
from eegcp_ui.corpora.corpus import Corpus, Task
from eegcp_ui.corpora.splits import Split, split_for_calibration
from eegcp_ui.errors import BundleError
from eegcp_ui.model.architectures import Architecture
from eegcp_ui.model.spec import InputSpec

if TYPE_CHECKING:
    from eegcp_ui.model.network import Network


@dataclass(frozen=True)
class About:
    """The words of a card."""

    title: str
    summary: str
    not_for: str


def train_bundle(
    corpus: Corpus,
    split: Split,
    architecture: Architecture,
    spec: InputSpec,
    folder: Path,
    *,
    about: About | None = None,
    seed: int = 0,
    steps: int | None = None,
    keep_waveforms: bool = True,
    report: Report = quiet,
) -> Bundle:
    check_free(folder)
    examples = prepare(corpus, spec, report)
    for part, people in (("training", split.training), ("calibration", split.calibration)):
        _check_classes(examples, part, people)
    rows = examples.rows(split.training)
    network = train(examples, rows, architecture, seed=seed, steps=steps, report=report)
    scout = train_scout(examples, split, seed, steps, report) if architecture == "shared" else None
    return build_bundle(
        network,
        examples,
        split,
        folder,
        scout=scout,
        about=about,
        keep_waveforms=keep_waveforms,
        report=report,
    )


def calibrate_bundle(model: Bundle, corpus: Corpus, folder: Path, report: Report = quiet) -> Bundle:
    """Give a bundle's network a new bank, of patients whom it did not train on."""
    card = model.card
    split = split_for_calibration(corpus, card.splits.training)
    corpus = replace(
        corpus.with_classes(card.classes),
        background=card.background,
        simulated=corpus.simulated or card.simulated,
        credits=tuple(dict.fromkeys(card.credits + corpus.credits)),
    )
    about = About(
        folder.resolve().name,
        f'The network of "{card.title}", calibrated on {_people(corpus, split.calibration)}.',
        card.not_for,
    )
    examples = prepare(corpus, card.input, report)
    return build_bundle(
        model.network,
        examples,
        split,
        folder,
        scout=model.stored_scout,
        about=about,
        conformal=card.conformal,
        report=report,
    )


def import_bundle(
    checkpoint: Path, corpus: Corpus, task: Task, sfreq: int | None, folder: Path, report: Report
) -> Bundle:
    """Calibrate PyHealth's ContraWR. A checkpoint does not say which output is which class."""
    from eegcp_ui.model.checkpoint import load_checkpoint

    if not (task.classes and task.pairs):
        raise BundleError(
            "A checkpoint needs --classes and --pairs, in the order that it has them."
        )
    corpus = corpus.with_classes(task.classes)
    spec = input_of(corpus, "plain", sfreq)
    network = load_checkpoint(checkpoint, spec, len(corpus.classes))
    split = split_for_calibration(corpus, trained_on=())
    about = About(
        folder.resolve().name,
        f"PyHealth's ContraWR from {checkpoint.name}, calibrated on "
        f"{_people(corpus, split.calibration)}.",
        "Care of patients. Nothing here shows whom it was trained on: if any of them are in the "
        "bank, its sets are too small.",
    )
    examples = prepare(corpus, spec, report)
    return build_bundle(network, examples, split, folder, about=about, report=report)


def build_bundle(
    network: "Network",
    examples: Examples,
    split: Split,
    folder: Path,
    *,
    scout: StoredScout | None = None,
    about: About | None = None,
    conformal: Conformal | None = None,
    keep_waveforms: bool = True,
    report: Report = quiet,
) -> Bundle:
    """Calibrate and measure a trained network, and write the bundle."""
    corpus, name = examples.corpus, folder.resolve().name
    _check_classes(examples, "calibration", split.calibration)
    report("Calibrating", 0)
    rows = bank_rows(examples, examples.rows(split.calibration))
    bank = make_bank(network, examples, rows)
    conformal = conformal or Conformal()
    if len(validation := bank_rows(examples, examples.rows(split.validation))):
        conformal = tune(bank, make_bank(network, examples, validation), conformal)
    report("Measuring", 0.5)
    test_rows = examples.rows(split.test)
    test = make_bank(network, examples, test_rows) if len(test_rows) else None
    about = about or About(
        name,
        f"Tells {', '.join(corpus.classes)} apart. "
        f"Calibrated on {_people(corpus, split.calibration)}.",
        "Care of patients, or people and amplifiers unlike those that it was made from.",
    )
    card = Card(
        name=name,
        title=about.title,
        summary=about.summary,
        not_for=about.not_for,
        classes=corpus.classes,
        background=corpus.background,
        simulated=corpus.simulated,
        architecture=network.architecture,
        input=examples.spec,
        conformal=conformal,
        splits=split,
        figures=measure(corpus, bank, test, conformal),
        credits=corpus.credits,
    )
    waveforms = examples.waveforms[rows] if keep_waveforms else None
    return save_bundle(folder, card, network, bank, waveforms, scout)


def _check_classes(examples: Examples, part: str, people: tuple[str, ...]) -> None:
    if (count := len(examples.corpus.classes)) > MAX_CLASSES:
        raise BundleError(f"The labels name {count} classes: choose {MAX_CLASSES} or fewer.")
    labels = examples.windows.labels[examples.rows(people)]
    counts = np.bincount(labels, minlength=len(examples.corpus.classes))
    if not counts.all():
        raise BundleError(
            f'No {part} patient has a sound window of "{examples.corpus.classes[counts.argmin()]}":'
            " add patients who do, or place them with the manifest's split column."
        )


def _people(corpus: Corpus, people: tuple[str, ...]) -> str:
    names = np.unique(corpus.windows.corpora[np.isin(corpus.windows.patients, people)])
    return f"{len(people)} {'person' if len(people) == 1 else 'people'} of {', '.join(names)}"
