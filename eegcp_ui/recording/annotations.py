"""The annotation signals of EDF+: the onset of each data record, and the notes."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.errors import RecordingError
from eegcp_ui.recording import limits
from eegcp_ui.recording.records import RecordFile

_NUMBER = rb"(?:\d{1,20}(?:[.,]\d{0,40})?|[.,]\d{1,40})"
_TIMING = re.compile(rb" *([+-]?%b)(?:\x15(%b)?)?\x14" % (_NUMBER, _NUMBER))
# Nihon Kohden leaves out the zero byte between a record's onset and its first note.
_UNENDED_ONSET = re.compile(rb"(?<=\x14\x14)(?=[+-]%b(\x15|\x14[^\0]))" % _NUMBER)


@dataclass(frozen=True)
class Annotation:
    onset_s: float
    duration_s: float
    text: str


def read_annotations(file: RecordFile) -> tuple[NDArray[np.float64], tuple[Annotation, ...]]:
    """Each record's onset (NaN where it gives none) and the notes, from the header's start time."""
    onsets: list[NDArray[np.float64]] = []
    notes: list[Annotation] = []
    for number, signal in enumerate(file.header.annotation_signals):
        for block in file.column(signal):
            records = block.view(f"S{block.shape[1]}")[:, 0]
            stamps, _, rest = np.strings.partition(records, b"\x14\x14")
            if number == 0:
                onsets.append(_onsets(stamps, records))
            with_text = (rest != b"") | (np.strings.find(stamps, b"\x14") >= 0)
            for record in records[with_text]:
                for note in _notes(record):
                    notes.append(note)
                    if len(notes) > limits.MAX_ANNOTATIONS:
                        raise RecordingError(
                            f"The file has more annotations than the limit of "
                            f"{limits.MAX_ANNOTATIONS:,}."
                        )
    notes.sort(key=lambda note: note.onset_s)
    return np.concatenate(onsets or [np.empty(0)]), tuple(notes)


def _onsets(stamps: NDArray[np.bytes_], records: NDArray[np.bytes_]) -> NDArray[np.float64]:
    try:
        return stamps.astype(np.float64)
    except ValueError:
        timings = map(_TIMING.match, records)
        return np.array([_seconds(timing[1]) if timing else math.nan for timing in timings])


def _notes(record: bytes) -> Iterator[Annotation]:
    for entry in _UNENDED_ONSET.sub(b"\0", record).split(b"\0"):
        if timing := _TIMING.match(entry):
            onset_s, duration_s = _seconds(timing[1]), _seconds(timing[2] or b"0")
            for text in entry[timing.end() :].split(b"\x14"):
                if text:
                    yield Annotation(onset_s, duration_s, text.decode(errors="replace"))


def _seconds(text: bytes) -> float:
    return float(text.replace(b",", b"."))
