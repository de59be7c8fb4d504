"""Labels as EDF+ annotations: a recording's own, or in a file that holds nothing else."""

import re
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

import edfio

from eegcp_ui.errors import LabelError, RecordingError
from eegcp_ui.folders import replacing
from eegcp_ui.recording.annotations import Annotation, read_annotations, read_start
from eegcp_ui.recording.labels.label import Label, usual_name
from eegcp_ui.recording.recording import Recording
from eegcp_ui.recording.records import open_records
from eegcp_ui.recording.timeline import TIME_DECIMALS

_EDGE = re.compile(r"(.{1,80}?)[ _:-]+(?:(onset|starts?|begins?)|offset|ends?|stops?)", re.I)
_EDF_YEARS = range(1985, 2085)


def labels_of(annotations: Iterable[Annotation], shift_s: float = 0) -> list[Label]:
    """A label for each annotation, but one for a pair such as "Seizure onset" and "Seizure end"."""
    labels: list[Label] = []
    begun: dict[str, int] = {}
    for note in annotations:
        start_s = round(note.onset_s + shift_s, TIME_DECIMALS)
        stop_s = round(start_s + note.duration_s, TIME_DECIMALS)
        if not note.duration_s and (edge := _EDGE.fullmatch(note.text.strip())):
            name = usual_name(edge[1])
            if edge[2]:
                begun[name] = len(labels)
            elif (index := begun.pop(name, None)) is not None:
                labels[index] = Label(labels[index].start_s, start_s, edge[1])
                continue
        labels.append(Label(start_s, stop_s, note.text))
    return labels


def read_edf_labels(path: Path, recording: Recording | None) -> list[Label]:
    """Where both files know when they start, the labels are moved to the recording's time."""
    try:
        file = open_records(path)
        start, annotations = read_start(file), read_annotations(file)
    except RecordingError as error:
        raise LabelError(f"{path.name}: {error}") from None
    if not file.header.annotation_signals:
        raise LabelError(f"{path.name} is a plain EDF file, which holds no annotations.")
    if not (recording and recording.start and start):
        return labels_of(annotations)
    labels = labels_of(annotations, (start - recording.start).total_seconds())
    if labels and not any(it.stop_s >= 0 and it.start_s <= recording.duration_s for it in labels):
        raise LabelError(
            f"{path.name} starts at {start}, and none of its annotations falls within the "
            f"recording, which starts at {recording.start}."
        )
    return labels


def write_edf_labels(path: Path, labels: Iterable[Label], start: datetime | None) -> None:
    """Write an EDF+ file of annotations alone, which names no patient."""
    annotations = [
        edfio.EdfAnnotation(
            float(label.start_s),
            round(float(label.stop_s - label.start_s), TIME_DECIMALS) or None,
            # Control characters are the format's own punctuation.
            re.sub(r"[\x00-\x1f]+", " ", label.name),
        )
        for label in labels
    ]
    if start and start.year not in _EDF_YEARS:
        start = None
    edf = edfio.Edf(
        [],
        recording=edfio.Recording(startdate=start.date() if start else None),
        starttime=start.time() if start else None,
        annotations=annotations or [edfio.EdfAnnotation(0, None, "")],  # edfio needs at least one
    )
    with replacing(path) as draft:
        edf.write(draft)
