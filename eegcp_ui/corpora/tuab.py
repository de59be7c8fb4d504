"""TUAB, the TUH Abnormal EEG Corpus: `<train|eval>/<normal|abnormal>/01_tcp_ar/*.edf`."""

from pathlib import Path

import numpy as np

from eegcp_ui.corpora.corpus import Corpus
from eegcp_ui.corpora.tuh import Labelled, files_below, folder_of, read_tuh
from eegcp_ui.recording import Recording

CLASSES = ("normal", "abnormal")
WINDOW_S = 10
_MONTAGE_FOLDER = "01_tcp_ar"


def is_tuab(name: str) -> bool:
    return bool(_files(folder_of(name)))


def read_tuab(name: str) -> Corpus:
    folder = folder_of(name)
    return read_tuh("tuab", folder, _files(folder), _windows, CLASSES, CLASSES[0], WINDOW_S)


def _files(folder: Path) -> list[Path]:
    return [path for path in files_below(folder, ".edf") if _class_of(path) is not None]


def _class_of(path: Path) -> int | None:
    """Releases before 3.0 have more folders between the montage's and the file."""
    names = [name.lower() for name in path.parts]
    above = names[names.index(_MONTAGE_FOLDER) - 1] if _MONTAGE_FOLDER in names else None
    return CLASSES.index(above) if above in CLASSES else None


def _windows(recording: Recording) -> Labelled:
    """Every window takes the label of its recording. A patient may have recordings of both."""
    starts_s = WINDOW_S * np.arange(recording.duration_s // WINDOW_S)
    patient = recording.path.name.split("_")[0]
    return patient, starts_s, np.full(len(starts_s), _class_of(recording.path))
