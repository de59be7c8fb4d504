"""Where PhysioNet has each corpus's records, and how the banks' copies differ from them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote

import numpy as np

from eegcp_ui.recording import Recording, Signals

PHYSIONET = "https://physionet.org/files"

_NOTCH_Q = 10


@dataclass(frozen=True)
class Origin:
    project: str
    paths: dict[str, str]  # from the pattern of a record's name to its path in the project
    clipped_uv: float = np.inf
    notch_hz: float | None = None
    dropped: tuple[str, ...] = ()  # electrodes

    def path(self, record: str) -> str | None:
        """Below the server's base address; None for a name that is not of this corpus."""
        for pattern, path in self.paths.items():
            if match := re.fullmatch(pattern, record):
                return quote(f"{self.project}/1.0.0/{match.expand(path)}")
        return None


# The folder comes from the record's name, not the patient's: chb21 is chb01 again.
_CHBMIT = Origin("chbmit", {r"(chb\d\d)[a-c]?_\d+\+?\.edf": r"\1/\g<0>"}, clipped_uv=800)
ORIGINS = {
    "chbmit": _CHBMIT,
    "chbmit-onset": _CHBMIT,
    "siena": Origin(
        "siena-scalp-eeg", {r"(PN\d\d)-[\d.]+edf": r"\1/\g<0>"}, notch_hz=50, dropped=("O1", "O2")
    ),
    "eegmat": Origin("eegmat", {r"Subject\d\d_[12]\.edf": r"\g<0>"}),
    "eegmmidb": Origin("eegmmidb", {r"(S\d{3})R\d\d\.edf": r"\1/\g<0>"}),
    "sleepedf-20hz": Origin(
        "sleep-edfx",
        {
            r"SC4\d{3}[EFG]0": r"sleep-cassette/\g<0>-PSG.edf",
            r"ST7\d{3}J0": r"sleep-telemetry/\g<0>-PSG.edf",
        },
    ),
}


class AsCopied:
    """An original, treated as its copy was, so that a window is the one that the model saw."""

    def __init__(self, original: Recording, origin: Origin) -> None:
        self._original, self._origin = original, origin
        self.sfreq, self.duration_s = original.sfreq, original.duration_s
        self.segments = original.segments

    def has(self, name: str) -> bool:
        return set(name.split("-")).isdisjoint(self._origin.dropped) and self._original.has(name)

    def read(self, names: Sequence[str], start_s: float, stop_s: float) -> Signals:
        signals, origin = self._original.read(names, start_s, stop_s), self._origin
        data = signals.data.clip(-origin.clipped_uv, origin.clipped_uv)
        if origin.notch_hz and self.sfreq > 2 * origin.notch_hz:
            from scipy.signal import filtfilt, iirnotch

            data = filtfilt(*iirnotch(origin.notch_hz, _NOTCH_Q, self.sfreq), data)
        return replace(signals, data=data.astype(np.float32))
