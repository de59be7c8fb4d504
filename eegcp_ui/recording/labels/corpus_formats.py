"""Label files that one corpus alone uses: TUEV's .rec and CHB-MIT's summaries."""

import math
import re
from pathlib import Path

from eegcp_ui.errors import LabelError
from eegcp_ui.recording.labels.label import BACKGROUND, SEIZURE, Label
from eegcp_ui.recording.labels.table import read_text, split_rows
from eegcp_ui.recording.recording import Recording

TUEV_CLASSES = ("SPSW", "GPED", "PLED", "EYEM", "ARTF", "BCKG")

_FILE_NAME = re.compile(r"^[ \t]*File Name:[ \t]*(.*\S)", re.IGNORECASE | re.MULTILINE)
_COUNT = re.compile(r"Number of Seizures in File:\s*(\d{1,9})\s", re.IGNORECASE)
_TIME = re.compile(r"Seizure[ \d]+(Start|End) Time:\s*(\d{1,9}(?:\.\d+)?)\s*sec", re.IGNORECASE)


def read_rec(path: Path) -> list[Label]:
    """An event that is marked on several channels gives one label."""
    names = dict(enumerate(TUEV_CLASSES, start=1))
    labels = set()
    for line, cells in split_rows(read_text(path), ",", path):
        try:
            _, start_s, stop_s, code = map(float, cells)
            if not (0 <= start_s <= stop_s < math.inf and code in names):
                raise ValueError(cells)
        except ValueError:
            raise LabelError(
                f"{path.name}, line {line}: expected a channel, a start, an end and a label of 1–6."
            ) from None
        labels.add(Label(start_s, stop_s, names[int(code)]))
    return list(labels)


def summary_entries(text: str) -> dict[str, str]:
    """What a CHB-MIT summary says of each file, by its name in lower case. Empty for other text."""
    _, *parts = _FILE_NAME.split(text + "\n")
    return dict(zip(map(str.lower, parts[::2]), parts[1::2], strict=True))


def read_summary(path: Path, recording: Recording | None) -> list[Label]:
    if recording is None:
        raise LabelError(f"{path.name} labels several recordings, so one must be named.")
    name = recording.path.name
    entry = summary_entries(read_text(path)).get(name.lower())
    if entry is None:
        raise LabelError(f"{path.name} does not list {name}.")
    count, times = _COUNT.search(entry), _TIME.findall(entry)
    seconds = [float(value) for _, value in times]
    labels = [Label(*span, SEIZURE) for span in zip(seconds[::2], seconds[1::2], strict=False)]
    paired = [edge.lower() for edge, _ in times] == ["start", "end"] * len(labels)
    if not (count and paired and int(count[1]) == len(labels)):
        raise LabelError(
            f"{path.name} does not give a start and an end for each seizure of {name}."
        )
    if any(label.start_s > min(label.stop_s, recording.duration_s) for label in labels):
        raise LabelError(f"{path.name} gives {name} a seizure that ends first or lies outside it.")
    return labels or [Label(0, recording.duration_s, BACKGROUND)]
