"""Runs a study: for each seed a split, a network, and every method's sets on the test windows."""

from dataclasses import dataclass, replace

import numpy as np

from eegcp_ui.bundle.bank import Bank
from eegcp_ui.bundle.calibration import bank_rows, make_bank, tune
from eegcp_ui.bundle.examples import Examples, Report, Rows, input_of, prepare, quiet
from eegcp_ui.conformal import METHODS
from eegcp_ui.corpora.corpus import Corpus
from eegcp_ui.corpora.splits import set_aside
from eegcp_ui.model.network import Network
from eegcp_ui.recording.resample import Floats
from eegcp_ui.study.embedding_map import EmbeddingMap, map_of
from eegcp_ui.study.networks import trained_network
from eegcp_ui.study.outcomes import Outcomes, joined, lifetimes
from eegcp_ui.study.partition import Partition, partition
from eegcp_ui.study.results import About, Design, Results
from eegcp_ui.study.skill import skill_by_corpus


@dataclass(frozen=True)
class _Run:
    outcomes: Outcomes
    probs: Floats
    map: EmbeddingMap


def run_study(corpus: Corpus, design: Design, report: Report = quiet) -> Results:
    aside = () if design.everyone else set_aside(corpus.windows)
    names = tuple(dict.fromkeys(corpus.windows.corpora.tolist()))
    corpus = replace(corpus, windows=corpus.windows.take(~np.isin(corpus.windows.patients, aside)))
    examples = prepare(corpus, input_of(corpus, design.architecture, design.sfreq), report)
    partitions = [partition(examples, design, seed) for seed in range(design.seeds)]
    runs = [_run(examples, parts, design, seed, report) for seed, parts in enumerate(partitions)]

    outcomes = joined([run.outcomes for run in runs])
    by_part = dict(zip(Partition._fields, zip(*partitions, strict=True), strict=True))
    about = About(
        design=design,
        corpora=names,
        classes=corpus.classes,
        background=corpus.background,
        simulated=corpus.simulated,
        methods=tuple(METHODS),
        set_aside=len(aside),
        unsound_windows=int(np.count_nonzero(examples.status)),
        mean_windows={name: round(np.mean(list(map(len, each)))) for name, each in by_part.items()},
        mean_patients={
            name: round(np.mean([len(set(corpus.windows.patients[rows])) for rows in each]))
            for name, each in by_part.items()
        },
        skill=skill_by_corpus(outcomes, np.concatenate([run.probs for run in runs])),
        credits=corpus.credits,
    )
    return Results(about, outcomes, runs[0].map)


def _run(examples: Examples, parts: Partition, design: Design, seed: int, report: Report) -> _Run:
    def report_seed(stage: str, share: float) -> None:
        report(f"Seed {seed + 1} of {design.seeds}: {stage.lower()}", share)

    network = trained_network(examples, parts.training, design, seed, report_seed)
    report_seed("Calibrating", 0)
    bank = _bank(network, examples, parts.calibration, design)
    test = make_bank(network, examples, parts.test)
    embedding_map = map_of(
        np.concatenate([bank.embeddings, test.embeddings]),
        np.arange(len(bank) + len(test)) >= len(bank),
        np.concatenate([bank.patients, test.patients]),
        np.concatenate([bank.labels, test.labels]),
    )
    if design.split == "random":
        # A test window finds its own patient in the bank, so a bank window must find its own too.
        bank = replace(bank, patients=np.arange(len(bank)).astype(str))
    validation = _bank(network, examples, parts.validation, design)
    conformal = tune(bank, validation, design.conformal)

    predictions = []
    for done, method in enumerate(METHODS):
        report_seed("Calibrating", done / len(METHODS))
        predictions.append(bank.predictor(method, conformal).predict(test.probs, test.embeddings))
    outcomes = Outcomes(
        seeds=np.full(len(test), seed),
        patients=test.patients,
        corpora=test.corpora,
        labels=test.labels,
        top_classes=test.probs.argmax(axis=1),
        lifetimes=lifetimes(predictions),
    )
    return _Run(outcomes, test.probs, embedding_map)


def _bank(network: Network, examples: Examples, rows: Rows, design: Design) -> Bank:
    if design.weighted:
        return make_bank(network, examples, bank_rows(examples, rows))
    return replace(make_bank(network, examples, rows), weights=np.ones(len(rows)))
