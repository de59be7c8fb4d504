"""TUEV, the TUH EEG Event Corpus: `<train|eval>/<patient>/*.edf`, each beside its `.rec` file."""

from pathlib import Path

import numpy as np

from eegcp_ui.corpora.corpus import Corpus
from eegcp_ui.corpora.tuh import PARTS, Labelled, files_below, folder_of, read_tuh
from eegcp_ui.errors import LabelError
from eegcp_ui.recording import Recording
from eegcp_ui.recording.labels import read_labels
from eegcp_ui.recording.labels.corpus_formats import TUEV_CLASSES

BACKGROUND = "BCKG"
WINDOW_S = 5


def is_tuev(name: str) -> bool:
    """Some EDF below `train` or `eval` has a .rec file. Elsewhere, that is just a label file."""
    folder = folder_of(name)
    events = _event_files(folder)
    return any(
        path.with_suffix("") in events and path.parent.parent.name.lower() in PARTS
        for path in files_below(folder, ".edf")
    )


def read_tuev(name: str) -> Corpus:
    folder = folder_of(name)
    events = _event_files(folder)

    def label(recording: Recording) -> Labelled:
        if not (path := events.get(recording.path.with_suffix(""))):
            raise LabelError(f"{recording.path.name} has no .rec file of events beside it.")
        return _windows(recording, path)

    files = files_below(folder, ".edf")
    return read_tuh("tuev", folder, files, label, TUEV_CLASSES, BACKGROUND, WINDOW_S)


def _event_files(folder: Path) -> dict[Path, Path]:
    return {path.with_suffix(""): path for path in files_below(folder, ".rec")}


def _windows(recording: Recording, path: Path) -> Labelled:
    """A window about each event, moved inwards at the ends of the file.

    An event is listed once for each channel and second, so these windows repeat and overlap, and
    a random split would test on what it trained on. Of those that overlap, one is kept: that of
    the class numbered lowest, so that a spike wins over the background around it.
    """
    last_start_s = recording.duration_s - WINDOW_S
    events = [(TUEV_CLASSES.index(event.name), event) for event in read_labels(path)]
    kept: dict[float, int] = {}
    for label, event in sorted(events):
        if event.start_s > recording.duration_s:
            raise LabelError(
                f"{path.name} has an event at {event.start_s:g} s, after its EDF ends."
            )
        centre_s = (event.start_s + event.stop_s) / 2
        start_s = min(max(centre_s - WINDOW_S / 2, 0), last_start_s)
        if start_s >= 0 and all(round(abs(start_s - other), 6) >= WINDOW_S for other in kept):
            kept[start_s] = label
    starts_s = sorted(kept)
    labels = np.array([kept[start_s] for start_s in starts_s], np.int64)
    return path.parent.name, np.array(starts_s), labels
