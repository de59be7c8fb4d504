"""Where each data record lies in time: the runs between gaps."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.errors import RecordingError
from eegcp_ui.recording import limits
from eegcp_ui.recording.header import Header, check_duration

TIME_DECIMALS = 7  # finer than any sample, and coarse enough to drop binary rounding

_MAX_JITTER_S = 0.05


@dataclass(frozen=True)
class Run:
    """Data records that follow one another with no gap."""

    start_s: float
    stop_s: float
    first_record: int
    n_records: int


def find_runs(header: Header, onsets: NDArray[np.float64]) -> tuple[Run, ...]:
    """The runs, timed from the first sample. `onsets` is empty for a file with no annotations."""
    n_records = _record_count(header, onsets)
    delays = _delays(header, onsets[:n_records])
    if delays is None:
        return (Run(0.0, round(n_records * header.record_s, TIME_DECIMALS), 0, n_records),)

    steps = np.diff(delays)
    half_sample_s = header.record_s / max(signal.n_samples for signal in header.signals) / 2
    # Time cannot run backwards, so steps back show how far this file's onsets are rounded.
    jitter_s = -steps.min(initial=0)
    firsts = [0, *(np.flatnonzero(steps > max(half_sample_s, 2 * jitter_s)) + 1).tolist()]
    if len(firsts) - 1 > limits.MAX_GAPS:
        raise RecordingError(f"The file has more gaps than the limit of {limits.MAX_GAPS:,}.")
    runs: list[Run] = []
    for first, stop in pairwise([*firsts, n_records]):
        start_s = round(first * header.record_s + float(delays[first]), TIME_DECIMALS)
        if runs and start_s <= runs[-1].stop_s:
            raise RecordingError("The file's data records overlap in time.")
        stop_s = round(start_s + (stop - first) * header.record_s, TIME_DECIMALS)
        runs.append(Run(start_s, stop_s, first, stop - first))
    check_duration(runs[-1].stop_s)
    return tuple(runs)


def _record_count(header: Header, onsets: NDArray[np.float64]) -> int:
    """The file's size is believed over its header, as far as the onsets show real records."""
    timed, claimed = np.isfinite(onsets), header.n_records_claimed
    if 0 < claimed < len(timed) and timed[:claimed].all() and not timed[claimed:].any():
        return claimed  # what follows is padding
    if not header.size_as_claimed and 2 * timed[1:].sum() < len(timed) - 1:
        raise RecordingError(
            "The file is damaged: its data records do not lie where its header puts them."
        )
    return header.n_records


def _delays(header: Header, onsets: NDArray[np.float64]) -> NDArray[np.float64] | None:
    """How much later each record is than it would be with no gaps; None if onsets say nothing.

    Usable onsets are believed even where the header calls the file continuous.
    """
    if not len(onsets):
        fault = "it has no annotation signal to say where its gaps are"
    elif np.isnan(onsets).any():
        fault = "some of its data records do not say when they begin"
    else:
        delays: NDArray[np.float64] = onsets - onsets[0] - np.arange(len(onsets)) * header.record_s
        if np.diff(delays).min(initial=0) >= -min(_MAX_JITTER_S, header.record_s / 4):
            return delays
        fault = "its data records overlap in time or are out of order"
    if header.discontinuous:
        raise RecordingError(f"The file is discontinuous (EDF+D), but {fault}.")
    return None
