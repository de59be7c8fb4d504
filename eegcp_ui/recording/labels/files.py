"""Which reader a label file needs, and which file labels a recording."""

import re
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

from eegcp_ui.recording.labels.corpus_formats import read_rec, read_summary, summary_entries
from eegcp_ui.recording.labels.edf import labels_of, read_edf_labels
from eegcp_ui.recording.labels.label import SEIZURE, Label, class_of, usual_name
from eegcp_ui.recording.labels.spreadsheet import read_spreadsheet
from eegcp_ui.recording.labels.table import read_text
from eegcp_ui.recording.recording import Recording

_SUMMARY = r".*-summary\.txt"


def read_labels(path: str | PathLike[str], recording: Recording | None = None) -> tuple[Label, ...]:
    """The labels of a file in any known format, in time order. Raises LabelError.

    `recording` is needed for clock times, and for a file that labels several recordings.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix in (".edf", ".bdf"):
        labels = read_edf_labels(path, recording)
    elif suffix == ".rec":
        labels = read_rec(path)
    elif summary_entries(read_text(path)):
        labels = read_summary(path, recording)
    else:
        labels = read_spreadsheet(path, recording)
    return tuple(sorted(labels))


def labels_beside(recording: Recording, classes: Sequence[str] | None = None) -> tuple[Label, ...]:
    """The labels of a file beside the recording, or else its own annotations that have a length.

    Most annotations are a technician's notes, so with `classes` only those that name one are kept.
    So is a seizure, which must not pass for the background of a model that has no class for it.
    """
    if sidecar := next(_sidecars(recording), None):
        return read_labels(sidecar, recording)
    spans = [label for label in labels_of(recording.annotations) if label.stop_s > label.start_s]
    names = {label.name for label in spans}
    if classes is not None:
        names = {it for it in names if class_of(it, classes) >= 0 or usual_name(it) == SEIZURE}
    return tuple(sorted(label for label in spans if label.name in names))


def _sidecars(recording: Recording) -> Iterator[Path]:
    folder, own = recording.path.parent, recording.path.name.lower()
    try:
        names = {path.name.lower(): path for path in sorted(folder.iterdir())}
    except OSError:
        return
    for pattern in _sidecar_patterns(recording.path.stem.lower()):
        for name in filter(re.compile(pattern).fullmatch, names):
            path = names[name]
            # What `eegcp analyze` wrote is the model's opinion, and must not pass for the truth.
            is_output = name.endswith("_events.tsv") and f"{name[:-11]}_windows.csv" in names
            leads_away = path.resolve().parent != folder.resolve()
            if name == own or is_output or leads_away or _is_a_detectors(path):
                continue
            if pattern != _SUMMARY or own in summary_entries(read_text(path)):
                yield path


def _is_a_detectors(path: Path) -> bool:
    """In a SzCORE file, only a detector's events have a confidence."""
    if not path.name.lower().endswith("_events.tsv"):
        return False
    header, *rows = [line.split("\t") for line in read_text(path).splitlines()] or [[]]
    if "confidence" not in header:
        return False
    column = header.index("confidence")
    return any(re.fullmatch(r"[01]\.\d{3,}", "".join(row[column : column + 1])) for row in rows)


def _sidecar_patterns(stem: str) -> list[str]:
    same, bids = re.escape(stem), re.escape(stem.removesuffix("_eeg"))
    # Sleep-EDF pairs SC4001E0-PSG.edf with SC4001EC-Hypnogram.edf: one letter names the scorer.
    night = re.escape(stem[:-5]) + "." if stem.endswith("-psg") else same
    return [
        rf"{same}[_.-]labels\.(csv|tsv|txt|edf)",
        rf"({same}|{bids})_events\.tsv",
        rf"{same}\.csv_bi",
        rf"{same}\.(rec|csv|tsv)",
        rf"{night}[_-]hypnogram\.edf",
        _SUMMARY,
    ]
