"""What the readers of the Temple University Hospital corpora share."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.corpora.corpus import Corpus, join_windows, windows_of
from eegcp_ui.errors import RecordingError
from eegcp_ui.recording import Recording, open_recording
from eegcp_ui.recording.montages import LONGITUDINAL

# The paper's input: the four chains, without the midline.
PAIRS = LONGITUDINAL[:16]
PARTS = ("train", "eval")
_CREDIT = "The TUH EEG Corpus, Obeid and Picone 2016, doi:10.3389/fnins.2016.00196."

# A recording's patient, and the starts and labels of its windows.
Labelled = tuple[str, NDArray[np.float64], NDArray[np.int64]]


def read_tuh(
    name: str,
    folder: Path,
    files: Sequence[Path],
    label: Callable[[Recording], Labelled],
    classes: tuple[str, ...],
    background: str,
    window_s: int,
) -> Corpus:
    """Only headers and labels are read here. `train` or `eval` alone is a corpus of its own."""
    if (part := folder.name.lower()) in PARTS:
        name = f"{name}-{part}"
    parts, simulated = [], False
    for path in files:
        source = path.relative_to(folder).as_posix()
        try:
            recording = open_recording(path)
        except RecordingError as error:
            raise RecordingError(f"{source}: {error}") from error
        patient, starts_s, labels = label(recording)
        parts.append(windows_of(name, patient, source, starts_s, labels))
        simulated |= recording.simulated
    return Corpus(
        classes=classes,
        windows=join_windows(parts),
        open=lambda _corpus, source: open_recording(folder / source),
        pairs=PAIRS,
        window_s=window_s,
        background=background,
        simulated=simulated,
        credits=() if simulated else (_CREDIT,),
    )


def folder_of(name: str) -> Path:
    return Path(name).expanduser().resolve()


def files_below(folder: Path, suffix: str) -> list[Path]:
    """In any letter case, and without the hidden files that a copy from macOS leaves."""
    return sorted(path for path in folder.rglob("[!.]*") if path.suffix.lower() == suffix)
