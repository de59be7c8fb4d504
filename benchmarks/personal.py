"""What a reader's marks on one record do for the sets of that patient's other records.

python -m benchmarks.personal CORPORA [SPLITS]
"""

import sys
import tempfile
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.accuracy import over_patients, spelt
from benchmarks.clips import development, print_figures, set_aside
from eegcp_ui.recording.labels import window_labels
from eegcp_ui.recording.labels.label import BACKGROUND, SEIZURE, UNKNOWN
from eegcp_ui.review.analysis import DEFAULT_ALPHA, DEFAULT_METHODS
from eegcp_ui.review.findings import Review
from eegcp_ui.review.marks import Mark, MarkBook
from eegcp_ui.review.personal import keep_marked, personal_windows
from eegcp_ui.study.resampling import mean_with_interval, patient_draws

BACKGROUND_S = 60


def no_marks(clips):
    return []


def drawn(clips):
    """The record's first seizure, and the first minute that its clips have without one."""
    first = next(clip for clip in clips if clip.entry.labels)
    seizure = first.entry.labels[0]
    yield first, Mark(seizure.start_s, seizure.stop_s, SEIZURE)
    left_s = BACKGROUND_S
    for clip in clips:
        start_s = max((label.stop_s for label in clip.entry.labels), default=0)
        if (length_s := min(left_s, clip.recording.duration_s - start_s)) > 0:
            yield clip, Mark(start_s, start_s + length_s, BACKGROUND)
            left_s -= length_s


def flagged(clips):
    """A verdict on each episode and unsure stretch: the class of most of it."""
    for clip in clips:
        review = Review(clip.analysis(), DEFAULT_ALPHA)
        for finding in review.episodes + review.unsure:
            start_s, stop_s = finding.episode.start_s, finding.episode.stop_s
            inside_s = sum(
                max(0, min(stop_s, label.stop_s) - max(start_s, label.start_s))
                for label in clip.entry.labels
            )
            name = SEIZURE if 2 * inside_s >= stop_s - start_s else BACKGROUND
            yield clip, Mark(start_s, stop_s, name, origin="flagged")


READERS = {"no marks": no_marks, "drawn": drawn, "flagged": flagged}


def played(reader, marked, others):
    """Each other clip's analysis, once the reader has marked one record and grouped them all."""
    with tempfile.TemporaryDirectory() as scratch:
        book = MarkBook(Path(scratch) / "marks.sqlite")
        for clip, mark in reader(marked):
            sample_hash = clip.recording.sample_hash()
            book.set_patient(sample_hash, clip.entry.patient)
            book.add(sample_hash, mark)
            keep_marked(book, sample_hash, clip.recording, clip.bundle)
        for clip in others:
            sample_hash = clip.recording.sample_hash()
            book.set_patient(sample_hash, clip.entry.patient)
            yield clip, clip.analysis(personal_windows(book, sample_hash, clip.bundle))


def windows(clip, analysis):
    """A window with no set, for bad signal, is missed. An empty set counts as both classes."""
    classes, window_s = analysis.card.classes, analysis.spec.window_s
    truth = window_labels(clip.entry.labels, classes, analysis.starts_s, window_s, BACKGROUND)
    rows = np.flatnonzero((truth != UNKNOWN) & ~analysis.calibrating)
    for place, rule in enumerate(analysis.rules):
        sets = analysis.sets(DEFAULT_ALPHA, place)[rows]
        columns = {
            "patient": clip.entry.patient,
            "seed": clip.bundle.key,
            "method": rule.method,
            "label": np.array(classes)[truth[rows]],
            "covered": sets[np.arange(len(rows)), truth[rows]],
            "size": np.where(sets.any(axis=1), sets.sum(axis=1), len(classes)),
        }
        yield pd.DataFrame(columns)


def outcomes(all_clips):
    tables = []
    for _, group in groupby(all_clips, lambda clip: (clip.bundle, clip.entry.patient)):
        clips = list(group)
        records = list(dict.fromkeys(clip.entry.record for clip in clips if clip.entry.labels))
        if len(records) > 1:
            marked = [clip for clip in clips if clip.entry.record == records[0]]
            others = [clip for clip in clips if clip.entry.record != records[0]]
            for name, reader in READERS.items():
                for clip, analysis in played(reader, marked, others):
                    tables += [table.assign(reader=name) for table in windows(clip, analysis)]
    return pd.concat(tables, ignore_index=True)


def shortfalls(table):
    """For each patient, the mean over splits of how far coverage is below 1 − α."""
    covered = table.groupby(["patient", "seed"]).covered.mean()
    return (1 - DEFAULT_ALPHA - covered).clip(lower=0).groupby("patient").mean()


def mean(values):
    column = values.to_numpy(float)[:, None]
    draws = patient_draws(len(column))
    return spelt(*mean_with_interval(column, np.ones_like(column), draws)[:, 0])


def figures(table):
    found = {"Patients": table.patient.nunique()}
    for method in reversed(DEFAULT_METHODS):
        tables = {
            name: table[(table.method == method) & (table.reader == name)] for name in READERS
        }
        for reader, own in tables.items():
            figured = {"Shortfall": mean(shortfalls(own))}
            if reader != "no marks":
                change = shortfalls(own) - shortfalls(tables["no marks"])
                figured["Change in shortfall"] = mean(change)
            figured["Set size"] = over_patients(own, "size")
            figured["Coverage"] = over_patients(own, "covered")
            for name, part in own.groupby("label"):
                figured[f"Coverage of {name}"] = over_patients(part, "covered")
            found |= {f"{name}, {method}, {reader}": it for name, it in figured.items()}
    return found


def main(folder, splits=10):
    developed, aside = outcomes(development(folder, splits)), outcomes(set_aside(folder))
    print_figures(figures(developed), figures(aside))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
