"""Writing the BIDS events file of SzCORE, the seizure-detection benchmark."""

import csv
from collections.abc import Sequence
from pathlib import Path

from eegcp_ui.folders import replacing
from eegcp_ui.recording.labels.label import BACKGROUND, SEIZURE, Label, usual_name
from eegcp_ui.recording.labels.table import as_text
from eegcp_ui.recording.recording import Recording

_COLUMNS = "onset duration eventType confidence channels dateTime recordingDuration"
_EVENT_TYPES = {SEIZURE: "sz", BACKGROUND: "bckg"}
_UNKNOWN = "n/a"


def write_events_tsv(
    path: Path,
    labels: Sequence[Label],
    recording: Recording,
    confidences: Sequence[float | None] | None = None,
) -> None:
    """One row for each label, or one background row if there is none."""
    events = list(zip(labels, confidences or [None] * len(labels), strict=True))
    start = f"{recording.start:%Y-%m-%d %H:%M:%S}" if recording.start else _UNKNOWN
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(_COLUMNS.split())
        for label, confidence in events or [(Label(0, recording.duration_s, BACKGROUND), None)]:
            writer.writerow(
                [
                    _number(label.start_s),
                    _number(label.stop_s - label.start_s),
                    _event_type(label.name),
                    _UNKNOWN if confidence is None else f"{confidence:.3f}",
                    _UNKNOWN,
                    start,
                    _number(recording.duration_s),
                ]
            )


def _number(seconds: float) -> str:
    return repr(round(float(seconds), 6))


def _event_type(name: str) -> str:
    if name.startswith("sz_"):
        return name  # one of SzCORE's own kinds of seizure
    return _EVENT_TYPES.get(usual_name(name)) or as_text(" ".join(name.split()))
