"""How the `seizure` and `sleep` recipes do on new people.

python -m benchmarks.accuracy CORPORA [SPLITS]

CORPORA holds the public corpora. Development figures come from SPLITS patient-wise splits of the
people who are not set aside; the last column is the shipped bundles on those who are.
"""

import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from eegcp_ui.bundle import load_bundle
from eegcp_ui.bundle.calibration import bank_rows, make_bank, tune
from eegcp_ui.bundle.card import Conformal
from eegcp_ui.bundle.examples import embed, input_of, prepare, quiet
from eegcp_ui.bundle.recipes import RECIPES
from eegcp_ui.corpora.splits import set_aside
from eegcp_ui.study.networks import trained_network
from eegcp_ui.study.outcomes import Outcomes, joined, lifetimes
from eegcp_ui.study.partition import partition
from eegcp_ui.study.resampling import mean_with_interval, patient_draws
from eegcp_ui.study.results import Design
from eegcp_ui.study.skill import skill_by_corpus

METHODS = ("ncp", "naive")
WITH_SEIZURES = ("chbmit", "siena")
WITHOUT_SEIZURES = ("mumtaz", "eegmat", "eegmmidb")


@dataclass(frozen=True)
class Trial:
    """Every test window; one with bad signal has NaN probabilities and no class in its sets."""

    outcomes: Outcomes
    probs: np.ndarray

    def table(self, method="ncp", alpha=0.1):
        outcomes, sound = self.outcomes, ~np.isnan(self.probs[:, 0])
        sets = outcomes.sets(alpha)[:, METHODS.index(method)]
        sizes = sets.sum(axis=1)
        columns = {
            "seed": outcomes.seeds,
            "patient": outcomes.patients,
            "corpus": outcomes.corpora,
            "label": outcomes.labels,
            "no_set": ~sound,
            "right": sound & (outcomes.top_classes == outcomes.labels),
            "covered": sets[np.arange(len(sets)), outcomes.labels],
            "size": np.where(sizes, sizes, sets.shape[1]),
            "last_alone": sets[:, -1] & (sizes == 1),
        }
        return pd.DataFrame(columns)

    def auc(self, corpus):
        rows = (self.outcomes.corpora == corpus) & ~np.isnan(self.probs[:, 0])
        part = Outcomes(*(column[rows] for column in vars(self.outcomes).values()))
        (skill,) = skill_by_corpus(part, self.probs[rows])
        return spelt(skill.auc, skill.auc_low, skill.auc_high)


def trial(network, bank, conformal, examples, people, seed=0):
    rows = np.flatnonzero(np.isin(examples.windows.patients, people))
    windows, unsound = examples.windows.take(rows), examples.status[rows] != 0
    probs, embeddings = embed(network, examples, rows)
    counts = lifetimes([bank.predictor(m, conformal).predict(probs, embeddings) for m in METHODS])
    counts[unsound], probs[unsound] = 0, np.nan
    labels, tops = windows.labels, probs.argmax(axis=1)
    seeds = np.full(len(rows), seed)
    return Trial(Outcomes(seeds, windows.patients, windows.corpora, labels, tops, counts), probs)


def design_of(architecture, splits, left_out=(), by_class=True):
    return Design(
        split="transfer" if left_out else "patient",
        test_corpora=left_out,
        architecture=architecture,
        seeds=splits,
        conformal=Conformal(by_class=by_class),
        weighted=True,
    )


def develop(examples, architecture, splits, *, left_out=(), by_class=True):
    design = design_of(architecture, splits, left_out, by_class)
    trials = []
    for seed in range(splits):
        parts = partition(examples, design, seed)
        network = trained_network(examples, parts.training, design, seed, quiet)
        bank, validation = (
            make_bank(network, examples, bank_rows(examples, rows))
            for rows in (parts.calibration, parts.validation)
        )
        conformal = tune(bank, validation, design.conformal)
        people = examples.windows.patients[parts.test]
        trials.append(trial(network, bank, conformal, examples, people, seed))
    return together(trials)


def together(trials):
    return Trial(joined([it.outcomes for it in trials]), np.vstack([it.probs for it in trials]))


def spelt(mean, low, high):
    return f"{mean:.3f} ({low:.3f}–{high:.3f})" if low is not None else f"{mean:.3f}"


def over_patients(table, column, then=lambda means: means):
    """Each patient counts once."""
    means = then(table.groupby(["patient", "seed"])[column].mean()).groupby("patient").mean()
    values = means.to_numpy(float)[:, None]
    return spelt(*mean_with_interval(values, np.ones_like(values), patient_draws(len(means)))[:, 0])


def shortfall(table):
    return over_patients(table, "covered", lambda covered: (0.9 - covered).clip(lower=0))


def seizure_figures(ours, paper):
    figures = {f"AUC within {corpus}": ours.auc(corpus) for corpus in WITH_SEIZURES}
    figures |= {f"AUC within {it}, paper's network": paper.auc(it) for it in WITH_SEIZURES}
    for corpora in (WITH_SEIZURES, *zip(WITH_SEIZURES)):
        among, where = f"corpus in {list(corpora)}", " and ".join(corpora)
        for alpha in (0.05, 0.1, 0.2):
            table = ours.table(alpha=alpha).query(among)
            figures[f"Coverage at α = {alpha}, {where}"] = over_patients(table, "covered")
        for method in METHODS if len(corpora) > 1 else ["ncp"]:
            table = ours.table(method).query(among)
            figures |= {
                f"Of seizure, {method}, {where}": over_patients(table[table.label == 1], "covered"),
                f"Of background, {method}, {where}": over_patients(
                    table[table.label == 0], "covered"
                ),
                f"Set size, {method}, {where}": over_patients(table, "size"),
                f"Shortfall, {method}, {where}": shortfall(table),
            }
        table = paper.table("naive").query(among)
        figures[f"Set size, paper's network and naive, {where}"] = over_patients(table, "size")
        figures[f"Shortfall, paper's network and naive, {where}"] = shortfall(table)
    table = ours.table()
    well = table[table.corpus.isin(WITHOUT_SEIZURES)]
    figures["Seizure alone, people without seizures"] = over_patients(well, "last_alone")
    figures["No set, background"] = over_patients(table[table.label == 0], "no_set")
    figures["No set, seizure"] = over_patients(table[table.label == 1], "no_set")
    return figures


def transfer_figures(examples):
    """Three splits for each corpus, as all of its people are tested in every one."""
    figures = {}
    for corpus in ("siena", *WITHOUT_SEIZURES):
        ours = develop(examples, "shared", 3, left_out=(corpus,))
        if corpus in WITH_SEIZURES:
            figures[f"AUC, {corpus} left out"] = ours.auc(corpus)
        else:
            figures[f"Seizure alone, {corpus} left out"] = over_patients(ours.table(), "last_alone")
    return figures


def sleep_figures(ours):
    columns = {"accuracy": "right", "coverage": "covered", "set size": "size"}
    return {f"Sleep: {name}": over_patients(ours.table(), it) for name, it in columns.items()}


def electrode_figure(corpus):
    """The share of a clip's sets that change when one electrode is lost, over all electrodes."""
    bundle = load_bundle("seizure")
    examples, pairs = prepare(corpus, bundle.card.input), bundle.card.input.pairs
    rows = examples.rows(bundle.card.splits.test)
    rows = rows[np.isin(examples.windows.corpora[rows], WITH_SEIZURES)]
    predictor, _ = bundle.predictor("ncp")

    def sets_without(electrode):
        waveforms = examples.waveforms[rows]
        waveforms[:, [electrode in pair.split("-") for pair in pairs]] = np.nan
        return predictor.predict(*bundle.network.predict(waveforms)).sets(0.1)

    whole, electrodes = sets_without(None), {end for pair in pairs for end in pair.split("-")}
    changed = np.mean([(sets_without(it) != whole).any(axis=1) for it in electrodes], axis=0)
    table = pd.DataFrame({"patient": examples.windows.patients[rows], "seed": 0, "share": changed})
    return {"Sets changed by one lost electrode": over_patients(table, "share")}


def shipped_trials(name, corpus, architectures):
    """The shipped bundle, and the paper's network with the same people in each part."""
    bundle = load_bundle(name)
    card, examples = bundle.card, prepare(corpus, bundle.card.input)
    yield trial(bundle.network, bundle.bank, card.conformal, examples, card.splits.test)
    if "plain" in architectures:
        examples, conformal = prepare(corpus, input_of(corpus, "plain")), Conformal(by_class=False)
        design = Design(
            split="patient", architecture="plain", seeds=1, conformal=conformal, weighted=True
        )
        network = trained_network(examples, examples.rows(card.splits.training), design, 0, quiet)
        rows = bank_rows(examples, examples.rows(card.splits.calibration))
        bank = make_bank(network, examples, rows)
        yield trial(network, bank, conformal, examples, card.splits.test)


def development_examples(corpus, architecture):
    rest = corpus.windows.take(~np.isin(corpus.windows.patients, set_aside(corpus.windows)))
    return prepare(replace(corpus, windows=rest), input_of(corpus, architecture))


def main(folder, splits=10):
    seizure, sleep = (RECIPES[name].read(folder) for name in ("seizure", "sleep"))
    examples = development_examples(seizure, "shared")
    paper = develop(development_examples(seizure, "plain"), "plain", splits, by_class=False)
    development = seizure_figures(develop(examples, "shared", splits), paper)
    development |= transfer_figures(examples)
    development |= sleep_figures(develop(development_examples(sleep, "shared"), "shared", 5))
    aside = seizure_figures(*shipped_trials("seizure", seizure, ["shared", "plain"]))
    aside |= sleep_figures(*shipped_trials("sleep", sleep, ["shared"]))
    aside |= electrode_figure(seizure)
    print("| | Development | Set aside |\n|---|---|---|")
    for name in development | aside:
        print(f"| {name} | {development.get(name, '')} | {aside.get(name, '')} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
