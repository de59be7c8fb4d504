"""The files that a review can leave behind. A new one is a function and a line of EXPORTS."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from eegcp_ui.folders import replacing
from eegcp_ui.recording.labels import Label
from eegcp_ui.recording.labels.szcore import write_events_tsv
from eegcp_ui.recording.labels.table import as_text
from eegcp_ui.review.analysis import Analysis
from eegcp_ui.review.episodes import find_episodes


@dataclass(frozen=True)
class Export:
    title: str
    suffix: str  # follows the recording's stem
    write: Callable[[Analysis, float, Path], None]


def write_windows(analysis: Analysis, alpha: float, path: Path) -> None:
    table = analysis.windows(alpha)
    for column in table.columns[table.columns.str.startswith("set_")]:
        table[column] = table[column].map({cell: as_text(cell) for cell in table[column].unique()})
    with replacing(path) as draft:
        table.to_csv(draft, index=False, lineterminator="\n")


def write_events(analysis: Analysis, alpha: float, path: Path) -> None:
    episodes = find_episodes(analysis, alpha)
    labels = [Label(episode.start_s, episode.stop_s, episode.label) for episode in episodes]
    write_events_tsv(path, labels, analysis.recording, [each.confidence for each in episodes])


EXPORTS = {
    "windows": Export("Every window’s sets (CSV)", "_windows.csv", write_windows),
    "events": Export("Events for SzCORE and BIDS (TSV)", "_events.tsv", write_events),
}
