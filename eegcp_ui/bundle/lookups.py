"""The places where a bank window's waveform may be found. A new one is one line of LOOKUPS."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from safetensors import SafetensorError, safe_open

from eegcp_ui.bundle.fetching.kept import fetched
from eegcp_ui.errors import RecordingError
from eegcp_ui.model.inputs import read_window
from eegcp_ui.recording import open_recording
from eegcp_ui.recording.resample import Floats

if TYPE_CHECKING:
    from eegcp_ui.bundle.bundle import Bundle

WAVEFORMS_FILE = "waveforms.safetensors"


def stored(bundle: "Bundle", row: int) -> Floats | None:
    spec = bundle.card.input
    try:
        with safe_open(bundle.folder / WAVEFORMS_FILE, "numpy") as file:
            waveforms = file.get_slice("waveforms")
            if waveforms.get_shape() != [len(bundle.bank), len(spec.pairs), spec.samples]:
                return None
            waveform: Floats = waveforms[row]
            return waveform
    except (OSError, SafetensorError):
        return None


def regenerated(bundle: "Bundle", row: int) -> Floats | None:
    """The source of a simulated window is its seeds."""
    from eegcp_ui.corpora.simulator.corpus import SOURCE, SimulatedWindow

    source = str(bundle.bank.sources[row])
    if not SOURCE.fullmatch(source):
        return None
    return read_window(SimulatedWindow(source), bundle.card.input, bundle.bank.starts_s[row])


def local_copy(bundle: "Bundle", row: int) -> Floats | None:
    """EEGCP_CORPORA names a folder that has a folder for each corpus."""
    if not (corpora := os.environ.get("EEGCP_CORPORA")):
        return None
    bank = bundle.bank
    try:
        recording = open_recording(Path(corpora, bank.corpora[row], bank.sources[row]))
        return read_window(recording, bundle.card.input, bank.starts_s[row])
    except RecordingError:
        return None


LOOKUPS: tuple[Callable[["Bundle", int], Floats | None], ...] = (
    stored,
    regenerated,
    fetched,
    local_copy,
)


def find_waveform(bundle: "Bundle", row: int) -> Floats | None:
    return next((found for look in LOOKUPS if (found := look(bundle, row)) is not None), None)
