"""One page of traces: derived, filtered, and reduced to what a screen can show."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eegcp_ui.recording.filters import NO_FILTERS, Filters, read_filtered
from eegcp_ui.recording.montages import Row
from eegcp_ui.recording.recording import Recording
from eegcp_ui.recording.samples import Floats
from eegcp_ui.recording.units import MICROVOLTS


@dataclass(frozen=True)
class Trace:
    values: Floats  # NaN in gaps and past the recording's ends
    start_s: float
    step_s: float


def read_page(
    recording: Recording,
    rows: Sequence[Row],
    start_s: float,
    stop_s: float,
    filters: Filters,
    max_points: int,
) -> list[Trace]:
    """A trace for each row, at its own rate. Only voltages are filtered: SpO2 keeps its level."""
    alike = defaultdict(list)
    for row in rows:
        sfreq = recording.sfreq_of([row.name])
        alike[sfreq, filters if row.unit == MICROVOLTS else NO_FILTERS].append(row.name)
    traces = {}
    for (sfreq, applied), names in alike.items():
        # Rounded, so that a time that is on a sample but for binary error stays on it.
        first, stop = math.floor(round(start_s * sfreq, 4)), math.ceil(round(stop_s * sfreq, 4))
        data, step = read_filtered(recording, names, first, stop, applied), 1.0
        if stop - first > max_points:
            bucket = math.ceil((stop - first) / (max_points // 2))
            data, step = _extremes(data, bucket), bucket / 2
        for name, values in zip(names, data, strict=True):
            traces[name] = Trace(values, first / sfreq, step / sfreq)
    return [traces[row.name] for row in rows]


def _extremes(data: Floats, bucket: int) -> Floats:
    """The least and the greatest of each bucket of samples, in the order in which they came."""
    padded = np.pad(data, ((0, 0), (0, -data.shape[1] % bucket)), "edge")
    buckets = padded.reshape(len(data), -1, bucket)
    unrecorded = np.isnan(buckets)
    least = np.where(unrecorded, np.inf, buckets).argmin(axis=2)
    greatest = np.where(unrecorded, -np.inf, buckets).argmax(axis=2)
    places = np.stack([np.minimum(least, greatest), np.maximum(least, greatest)], axis=2)
    return np.take_along_axis(buckets, places, axis=2).reshape(len(data), -1)
