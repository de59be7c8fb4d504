"""The annotation signals of EDF+: the onset of each data record, and the notes."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice, pairwise

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.errors import RecordingError
from eegcp_ui.recording import limits
from eegcp_ui.recording.records import Bytes, RecordFile
from eegcp_ui.recording.timeline import TIME_DECIMALS

_PROBES = 256
_ROUNDING_S = 1e-5
_NUMBER = rb"(?:\d{1,11}(?:[.,]\d{0,40})?|[.,]\d{1,40})"
_TIMING = re.compile(rb" *([+-]?%b)(?:\x15(%b)?)?\x14" % (_NUMBER, _NUMBER))
_RECORD_ONSET = re.compile(_TIMING.pattern + rb"\x14")
# Nihon Kohden leaves out the zero byte between a record's onset and its first note.
_UNENDED_ONSET = re.compile(rb"(?<=\x14\x14)(?=[+-]%b(\x15|\x14[^\0]))" % _NUMBER)


@dataclass(frozen=True)
class Annotation:
    onset_s: float
    duration_s: float
    text: str


def read_start(file: RecordFile) -> datetime | None:
    """When the first sample was taken: the header's whole second, and the first record's onset."""
    start = file.header.start
    try:
        return start and start + timedelta(seconds=_first_onset_s(file))
    except OverflowError:
        return None


def read_onsets(file: RecordFile) -> NDArray[np.float64]:
    """Each record's onset, NaN where it gives none. Empty if there is no annotation signal.

    Days of EEG take seconds to come off a disk, so a stretch is not read if its two ends show that
    it has no gap.
    """
    header = file.header
    if not header.annotation_signals:
        return np.empty(0)
    signal = header.annotation_signals[0]
    probes = np.unique(np.linspace(0, header.n_records - 1, _PROBES).astype(int)).tolist()
    onsets = np.empty(header.n_records)
    onsets[probes] = _onsets(file.probe(signal, probes))
    for low, high in pairwise(probes):
        steady = onsets[low] + np.arange(high - low + 1) * header.record_s
        if abs(steady[-1] - onsets[high]) < _ROUNDING_S:
            onsets[low:high] = steady[:-1]
        else:
            onsets[low:high] = np.concatenate([*map(_onsets, file.column(signal, low, high))])
    return onsets


def read_annotations(file: RecordFile) -> tuple[Annotation, ...]:
    """The notes of every annotation signal, in order, timed from the first sample."""
    first_s = _first_onset_s(file)
    found = (note for record in _records_with_text(file) for note in _notes(record, first_s))
    notes = list(islice(found, limits.MAX_ANNOTATIONS + 1))
    if len(notes) > limits.MAX_ANNOTATIONS:
        raise RecordingError(
            f"The file has more annotations than the limit of {limits.MAX_ANNOTATIONS:,}."
        )
    return tuple(sorted(notes, key=lambda note: note.onset_s))


def _first_onset_s(file: RecordFile) -> float:
    for signal in file.header.annotation_signals[:1]:
        return float(np.nan_to_num(_onsets(file.probe(signal, [0]))[0]))
    return 0.0


def _as_strings(block: Bytes) -> NDArray[np.bytes_]:
    return block.view(f"S{block.shape[1]}")[:, 0]


def _onsets(block: Bytes) -> NDArray[np.float64]:
    stamps = map(_RECORD_ONSET.match, _as_strings(block).tolist())
    return np.array([_seconds(stamp[1]) if stamp else math.nan for stamp in stamps])


def _records_with_text(file: RecordFile) -> Iterator[bytes]:
    for signal in file.header.annotation_signals:
        for block in file.column(signal, 0, file.header.n_records):
            records = _as_strings(block)
            # A record with nothing but its onset ends two bytes after that number.
            bare = np.strings.find(records, b"\x14") + 2
            yield from records[np.strings.str_len(records) > bare].tolist()


def _notes(record: bytes, first_s: float) -> Iterator[Annotation]:
    for entry in _UNENDED_ONSET.sub(b"\0", record).split(b"\0"):
        if timing := _TIMING.match(entry):
            onset_s = round(_seconds(timing[1]) - first_s, TIME_DECIMALS)
            duration_s = _seconds(timing[2] or b"0")
            for text in entry[timing.end() :].split(b"\x14"):
                if text:
                    yield Annotation(onset_s, duration_s, text.decode(errors="replace"))


def _seconds(text: bytes) -> float:
    return float(text.replace(b",", b"."))
