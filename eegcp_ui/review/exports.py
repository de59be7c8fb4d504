"""The files that a review can leave behind. A new one is a function and a line of EXPORTS."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from eegcp_ui.folders import replacing
from eegcp_ui.recording.labels import Label
from eegcp_ui.recording.labels.edf import write_edf_labels
from eegcp_ui.recording.labels.szcore import write_events_tsv
from eegcp_ui.recording.labels.table import as_text
from eegcp_ui.review.findings import Review


@dataclass(frozen=True)
class Export:
    title: str
    suffix: str  # follows the recording's stem
    write: Callable[[Review, Path], None]


def write_windows(review: Review, path: Path) -> None:
    table = review.analysis.windows(review.alpha)
    for column in table.columns[table.columns.str.startswith("set_")]:
        table[column] = table[column].map({cell: as_text(cell) for cell in table[column].unique()})
    with replacing(path) as draft:
        table.to_csv(draft, index=False, lineterminator="\n")


def write_events(review: Review, path: Path) -> None:
    events = review.events()
    labels, confidences = [label for label, _ in events], [value for _, value in events]
    write_events_tsv(path, labels, review.analysis.recording, confidences)


def write_annotations(review: Review, path: Path) -> None:
    notes = [Label(m.start_s, m.stop_s, f"Note: {m.note}") for m in review.marks if m.note]
    labels = sorted([*(label for label, _ in review.events()), *notes])
    write_edf_labels(path, labels, review.analysis.recording.start)


EXPORTS = {
    "windows": Export("Every window’s sets (CSV)", "_windows.csv", write_windows),
    "events": Export("Events for SzCORE and BIDS (TSV)", "_events.tsv", write_events),
    "annotations": Export("Events and notes (EDF+)", "_annotations.edf", write_annotations),
}
