"""The fetched windows on disk: a file for each, so that a fetch can stop anywhere and go on."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from eegcp_ui.folders import data_folder, replacing
from eegcp_ui.recording.resample import Floats

if TYPE_CHECKING:
    from eegcp_ui.bundle.bundle import Bundle

FORMAT_VERSION = 1


def fetched_folder() -> Path:
    return data_folder() / f"fetched-{FORMAT_VERSION}"


def fetched(bundle: "Bundle", row: int) -> Floats | None:
    try:
        waveform: Floats = np.load(_path(bundle, row))
    except (OSError, ValueError, EOFError):
        return None
    return waveform


def keep(bundle: "Bundle", row: int, waveform: Floats) -> None:
    with replacing(_path(bundle, row)) as draft:
        np.save(draft, waveform)


def _path(bundle: "Bundle", row: int) -> Path:
    """Under the bundle's key, as a row is another window once the bundle is rebuilt."""
    return fetched_folder() / bundle.key / f"{row}.npy"
