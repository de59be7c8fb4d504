"""EDF and BDF in, microvolts out."""

from eegcp_ui.recording.annotations import Annotation
from eegcp_ui.recording.opening import open_recording
from eegcp_ui.recording.recording import Recording, Signals

__all__ = ["Annotation", "Recording", "Signals", "open_recording"]
