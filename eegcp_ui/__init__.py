"""Review EEG with conformal prediction sets. For research and teaching; not a medical device."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eegcp_ui.errors import EegcpError, RecordingError
    from eegcp_ui.recording import open_recording
    from eegcp_ui.review.analysis import analyze

__all__ = ["EegcpError", "RecordingError", "analyze", "open_recording"]

# Imported on first use, so that `eegcp --help` waits for neither NumPy nor torch.
_HOMES = {
    "EegcpError": "errors",
    "RecordingError": "errors",
    "analyze": "review.analysis",
    "open_recording": "recording",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
