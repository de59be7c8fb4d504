"""Labelled stretches of a recording: read from the field's formats, and given to windows."""

from eegcp_ui.recording.labels.files import labels_beside, read_labels
from eegcp_ui.recording.labels.label import Label, class_of, window_labels

__all__ = ["Label", "class_of", "labels_beside", "read_labels", "window_labels"]
