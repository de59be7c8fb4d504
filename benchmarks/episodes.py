"""How many seizures the episodes find in new people, and how many false episodes they bring.

python -m benchmarks.episodes CORPORA [SPLITS]

It also writes the shipped `seizure` bundle's results/hidden.json.
"""

import sys
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
from timescoring.annotations import Annotation
from timescoring.scoring import EventScoring, SampleScoring

from benchmarks.accuracy import WITH_SEIZURES, WITHOUT_SEIZURES
from benchmarks.clips import development, pooled, print_figures, set_aside
from eegcp_ui.bundle import load_bundle
from eegcp_ui.bundle.card import ALPHAS
from eegcp_ui.folders import replacing
from eegcp_ui.review.analysis import DEFAULT_ALPHA, DEFAULT_METHODS
from eegcp_ui.review.findings import Review
from eegcp_ui.review.listing import Hidden
from eegcp_ui.study.partition import FOLDS

_SCORING_HZ = 10
KINDS = ("episodes", "with unsure", "no scout")


def spans(findings):
    return [(finding.episode.start_s, finding.episode.stop_s) for finding in findings]


def touched(seizures, found):
    return sum(any(a < stop_s and start_s < b for a, b in found) for start_s, stop_s in seizures)


@lru_cache(maxsize=1)
def without_scout(bundle):
    """One copy for all of a bundle's clips, as each new one is calibrated afresh."""
    return replace(bundle, stored_scout=None)


def counts(clip):
    analysis, duration_s = clip.analysis(), clip.recording.duration_s
    seizures = [(label.start_s, label.stop_s) for label in clip.entry.labels]
    review = Review(analysis, DEFAULT_ALPHA)
    sure, unsure = spans(review.episodes), spans(review.unsure)
    row = {
        "corpus": clip.corpus,
        "patient": clip.entry.patient,
        "hours": duration_s / 3600,
        "seizures": len(seizures),
        "free": not seizures,
        "analysed_s": analysis.count * analysis.spec.step_s,
        "to_read_s": review.workload.to_read_s,
    }
    unscouted = replace(clip, bundle=without_scout(clip.bundle)).analysis()
    alone = spans(Review(unscouted, DEFAULT_ALPHA).episodes)
    for kind, found in zip(KINDS, (sure, sure + unsure, alone), strict=True):
        row[f"found, {kind}"] = touched(seizures, found)
        row[f"alarmed, {kind}"] = bool(found) and not seizures
        row[f"listed, {kind}"] = len(found)
    samples = round(duration_s * _SCORING_HZ)
    truth, claim = (Annotation(events, _SCORING_HZ, samples) for events in (seizures, sure))
    for unit, scoring in (("event", EventScoring), ("second", SampleScoring)):
        score = scoring(truth, claim)
        row[unit] = np.array([score.tp, score.fp, score.refTrue])
    # A seizure in bad signal alone counts too: nothing leads the reader to it.
    reviews = (Review(analysis, alpha) for alpha in ALPHAS)
    shown = [touched(seizures, spans(r.episodes + r.unsure)) for r in reviews] if seizures else 0
    return row | {"hidden": np.full(len(ALPHAS), len(seizures)) - shown}


def figures(table):
    found = {}
    well = table[table.corpus.isin(WITHOUT_SEIZURES)]
    for kind in KINDS:
        for corpus in WITH_SEIZURES:
            own = table[table.corpus == corpus]
            found[f"Seizures found, {corpus}, {kind}"] = pooled(own, f"found, {kind}", "seizures")
            found[f"Free clips with one, {corpus}, {kind}"] = pooled(
                own, f"alarmed, {kind}", "free"
            )
        found[f"Clips with one, no seizures, {kind}"] = pooled(well, f"alarmed, {kind}", "free")
        for corpus, own in [("no seizures", well), *well.groupby("corpus")]:
            found[f"Per hour, {corpus}, {kind}"] = pooled(own, f"listed, {kind}", "hours")
    found["Time to read, no seizures"] = pooled(well, "to_read_s", "analysed_s")
    for corpus in WITH_SEIZURES:
        own = table[table.corpus == corpus]
        found[f"Time to read, free clips, {corpus}"] = pooled(
            own[own.free], "to_read_s", "analysed_s"
        )
        for unit in ("event", "second"):
            right, wrong, true = own[unit].sum()
            scores = right / true, right / (right + wrong), 2 * right / (right + wrong + true)
            name = f"timescoring by {unit}, {corpus}: sensitivity, precision, F1"
            found[name] = ", ".join(f"{score:.2f}" for score in scores)
    for alpha in (0.05, 0.1, 0.2, 0.5):
        found[f"Seizures hidden at α = {alpha}"] = f"{hidden_shares(table)[alpha]:.3f}"
    for corpus, own in table.groupby("corpus"):
        sizes = own.patient.nunique(), own.seizures.sum(), own.free.sum(), own.hours.sum()
        found[f"Tested in all splits, {corpus}"] = (
            "{} people, {} seizures, {} free clips, {:.1f} h".format(*sizes)
        )
    return found


def print_left_out(folder):
    print(
        "\n| Clips with one, in a corpus that was left out | Episodes | No scout |\n|---|---|---|"
    )
    for corpus in WITHOUT_SEIZURES:
        clips = (it for it in development(folder, 3, (corpus,)) if it.corpus == corpus)
        table = pd.DataFrame(map(counts, clips))
        cells = (pooled(table, f"alarmed, {kind}", "free") for kind in ("episodes", "no scout"))
        print(f"| {corpus} |", " | ".join(cells), "|", flush=True)


def hidden_shares(table):
    return dict(zip(ALPHAS, (table.hidden.sum() / table.seizures.sum()).round(3), strict=True))


def write_hidden(table):
    people = table.patient[table.seizures > 0].nunique()
    only_unsure = table["found, with unsure"].sum() - table["found, episodes"].sum()
    how = (
        f"That is of {table.seizures.sum()} seizures in {people} patients of CHB-MIT and Siena, "
        f"who were left out of training and calibration. At α = {DEFAULT_ALPHA}, {only_unsure} of "
        "those seizures showed only as unsure stretches, so read those too."
    )
    hidden = Hidden(how=how, method=DEFAULT_METHODS[-1], shares=hidden_shares(table))
    with replacing(load_bundle("seizure").folder / "results" / "hidden.json") as draft:
        draft.write_text(hidden.model_dump_json(indent=1) + "\n", encoding="utf-8")


def main(folder, splits=10):
    developed = pd.DataFrame(map(counts, development(folder, splits)))
    aside = pd.DataFrame(map(counts, set_aside(folder)))
    # Development people are tested once in every FOLDS splits, and must not outweigh the others.
    everyone = pd.concat([developed, *[aside] * max(1, splits // FOLDS)], ignore_index=True)
    print_figures(figures(developed), figures(aside), figures(everyone))
    write_hidden(aside)
    print_left_out(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
