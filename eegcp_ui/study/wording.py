"""A study's design and figures as text."""

import pandas as pd

from eegcp_ui.study.look import method_title
from eegcp_ui.study.results import About, Results

_NETWORKS = {"plain": "the paper's network", "shared": "eegcp's network"}
_NONE = "–"


def title(about: About) -> str:
    design = about.design
    sources = _listed([name for name in about.corpora if name not in design.test_corpora])
    split = {
        "patient": f"{sources}, split by patient",
        "random": f"{sources}, split at random",
        "transfer": f"{sources} → {_listed(list(design.test_corpora))}",
    }[design.split]
    return f"{split}, {_NETWORKS[design.architecture]}"


def description(about: About) -> str:
    design, people, windows = about.design, about.mean_patients, about.mean_windows
    parts = ", ".join(f"{part} {windows[part]:,} ({people[part]})" for part in windows)
    sentences = [
        "Simulated EEG." * about.simulated,
        f"{design.seeds} seed{'s' * (design.seeds > 1)}"
        + (f" of {design.steps:,} training steps." if design.steps else "."),
        f"Windows (and people) in each: {parts}.",
        "The same people are in every part, so this says nothing about a new patient."
        * (design.split == "random"),
        f"Score {'APS' if design.conformal.score == 'aps' else '1 − p'},"
        f" calibrated {'by class' if design.conformal.by_class else 'over all classes together'},"
        f" with a vote for each {'patient' if design.weighted else 'window'}.",
        f"{about.set_aside} people who are set aside took no part." * bool(about.set_aside),
        f"Windows left out for bad signal or a gap: {about.unsound_windows:,}."
        * bool(about.unsound_windows),
    ]
    return " ".join(filter(None, sentences))


def methods_table(results: Results, alpha: float) -> pd.DataFrame:
    rows = results.summary[results.summary["alpha"] == alpha]
    return pd.DataFrame(
        {
            "Method": method_title(row.method),
            "Coverage": _ranged(row.coverage, row.coverage_low, row.coverage_high, ".3f"),
            "Over seeds": f"{row.coverage_seed_min:.3f} to {row.coverage_seed_max:.3f}",
            "Minus Naive's": _ranged(row.gain, row.gain_low, row.gain_high, "+.3f")
            if row.method != "naive"
            else _NONE,
            "Set size": _ranged(row.size, row.size_low, row.size_high, ".2f"),
            "Empty": f"{row.empty:.1%}",
            "One class": f"{row.single:.1%}",
            "Mean patient": _number(row.patient_coverage, ".3f"),
            "Worst patient": _number(row.patient_worst, ".3f"),
            "Shortfall": _number(row.patient_shortfall, ".3f"),
        }
        for row in rows.itertuples()
    )


def methods_note(about: About) -> str:
    who = f"patients who have more than {about.background}" if about.background else "patients"
    return (
        "Coverage is the share of test windows whose set holds their label. In brackets: 95% "
        "intervals that resample test patients, for these networks and banks. The last three "
        f"columns are over {who}: their mean coverage, each seed's worst, and how far they fall "
        "below 1 − α on average."
    )


def skill_line(about: About) -> str:
    figures = "; ".join(
        f"{skill.corpus}, accuracy {skill.accuracy:.3f}"
        + f" and AUC {_ranged(skill.auc, skill.auc_low, skill.auc_high, '.3f')}"
        * (skill.auc is not None)
        for skill in about.skill
    )
    return f"The network within each corpus: {figures}."


def _listed(names: list[str]) -> str:
    return " + ".join(names) if len(names) <= 3 else f"{len(names)} corpora"


def _number(value: float | None, style: str) -> str:
    return _NONE if pd.isna(value) else format(value, style).replace("-", "−")


def _ranged(value: float | None, low: float | None, high: float | None, style: str) -> str:
    ends = "" if pd.isna(low) else f" ({_number(low, style)} to {_number(high, style)})"
    return _number(value, style) + ends
