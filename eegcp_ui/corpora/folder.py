"""A folder of EDFs as a corpus. Labels come from its manifest, label files or annotations."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path

import numpy as np

from eegcp_ui.corpora import public
from eegcp_ui.corpora.corpus import Corpus, Task, Windows, join_windows, windows_of
from eegcp_ui.corpora.manifest import Entry, list_entries
from eegcp_ui.errors import LabelError, RecordingError
from eegcp_ui.recording import Recording, open_recording
from eegcp_ui.recording.electrodes import split_label
from eegcp_ui.recording.labels import Label, class_of, labels_beside, window_labels
from eegcp_ui.recording.labels.label import BACKGROUND, SEIZURE, UNKNOWN, usual_name
from eegcp_ui.recording.montages import LONGITUDINAL

WINDOW_S = 5
SLEEP_WINDOW_S = 30


def read_folder(folder: Path, task: Task) -> Corpus:
    name = folder.resolve().name
    usual = public.TASKS.get(name, Task())
    asked = task.classes or usual.classes
    entries = list_entries(folder)
    recordings = {entry.source: _open(folder, entry.source) for entry in entries}
    for pair in task.pairs:
        if not (split_label(pair) or any(it.has(pair) for it in recordings.values())):
            raise RecordingError(f'"{pair}" is no pair of electrodes, and no channel in {name}.')
    labels = [_labels(entry, recordings[entry.source], asked, task) for entry in entries]

    names = {label.name for own in labels for label in own}
    listed = {listed for entry in entries for listed in entry.listed}
    classes = list(asked or sorted({usual_name(it) for it in names | listed}))
    background = task.background
    if not background and (
        len(classes) == 1 or {SEIZURE, BACKGROUND} & {*map(usual_name, classes)}
    ):
        background = BACKGROUND
    if background:
        if class_of(background, classes) == UNKNOWN:
            classes.insert(0, background)
        background = classes[class_of(background, classes)]
    if len({it.casefold() for it in classes}) < len(classes) or "|" in "".join(classes):
        raise LabelError('Classes need names that differ, and have no "|", which joins a set.')

    staged = class_of("N2", classes) != UNKNOWN
    window_s = task.window_s or (SLEEP_WINDOW_S if staged else WINDOW_S)
    parts = [
        _windows(name, entry, recordings[entry.source], own, classes, window_s, background)
        for entry, own in zip(entries, labels, strict=True)
    ]
    return Corpus(
        classes=tuple(classes),
        windows=join_windows(parts),
        open=lambda _, source: recordings[source],
        pairs=task.pairs or usual.pairs or _pairs(recordings[entries[0].source]),
        window_s=window_s,
        background=background,
        simulated=any(recording.simulated for recording in recordings.values()),
        credits=(public.CREDITS[name],) if name in public.CREDITS else (),
        decimation_hz=public.DECIMATIONS_HZ.get(name),
        placed=tuple((entry.patient, entry.split) for entry in entries if entry.split),
        ignored_labels=tuple(sorted(it for it in names if class_of(it, classes) == UNKNOWN)),
    )


def _open(folder: Path, source: str) -> Recording:
    try:
        return open_recording(folder / source)
    except RecordingError as error:
        raise RecordingError(f"{source}: {error}") from error


def _labels(
    entry: Entry, recording: Recording, classes: Sequence[str], task: Task
) -> tuple[Label, ...]:
    listed = any(not classes or class_of(name, classes) != UNKNOWN for name in entry.listed)
    labels = entry.labels
    if not (labels or listed):
        labels = labels_beside(recording, classes or None)
    # A label file that is misnamed must not turn its seizures into background.
    if not (labels or listed or task.background):
        raise LabelError(
            f"{entry.source} has no labels: give it some, or name the class of unlabelled EEG, "
            f"as in --background {BACKGROUND}."
        )
    if labels and min(labels).start_s >= recording.duration_s:
        raise LabelError(
            f"{entry.source} lasts {recording.duration_s:g} s, but its first label starts at "
            f"{min(labels).start_s:g} s."
        )
    return tuple(Label(it.start_s, min(it.stop_s, recording.duration_s), it.name) for it in labels)


def _windows(
    corpus: str,
    entry: Entry,
    recording: Recording,
    labels: Sequence[Label],
    classes: Sequence[str],
    window_s: int,
    background: str | None,
) -> Windows:
    steps = [
        np.arange(ceil(round(start_s, 6) / window_s), round(stop_s, 6) // window_s)
        for start_s, stop_s in recording.segments
    ]
    starts_s = np.concatenate(steps) * window_s
    numbers = window_labels(labels, classes, starts_s, window_s, background)
    known = numbers != UNKNOWN
    return windows_of(
        corpus,
        entry.patient,
        entry.source,
        starts_s[known],
        numbers[known],
        entry.record,
        entry.start_in_record_s,
    )


def _pairs(recording: Recording) -> tuple[str, ...]:
    """The longitudinal montage where a third of it can be had, or else the channels as they are."""
    if 3 * sum(map(recording.has, LONGITUDINAL)) >= len(LONGITUDINAL):
        return LONGITUDINAL
    ends = [channel.ends for channel in recording.channels if channel.kind == "eeg"]
    return tuple(dict.fromkeys("-".join(pair) for pair in ends if pair))
