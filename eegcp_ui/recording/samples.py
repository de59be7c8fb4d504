"""Weighted sums of channels, from one run of data records."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.recording.channels import Channel
from eegcp_ui.recording.derivations import Weights
from eegcp_ui.recording.records import RecordFile
from eegcp_ui.recording.timeline import Run

Floats = NDArray[np.float32]

_RESAMPLING_REACH = 10  # of scipy's resample_poly, in samples of the slower rate


def fill(
    out: Floats,
    file: RecordFile,
    channels: Sequence[Channel],
    rows: Sequence[Weights],
    run: Run,
    first: int,
    per_record: int,
) -> None:
    """Write the run's samples from `first` on into `out`, at `per_record` samples to a record."""
    used = {index: channels[index].stored for weights in rows for index in weights}
    resampled = {
        index: _resampled(file, channels[index], run, first, out.shape[1], per_record)
        for index, signal in used.items()
        if signal.n_samples != per_record
    }
    record, skip = divmod(first, per_record)
    stop_record = -(-(first + out.shape[1]) // per_record)
    done = 0
    for block in file.blocks(run.first_record + record, run.first_record + stop_record):
        count = min(len(block) * per_record - skip, out.shape[1] - done)
        values = {index: whole[done : done + count] for index, whole in resampled.items()}
        for index in used.keys() - resampled.keys():
            scaled = file.counts(used[index], block).astype(np.float32).ravel()[skip : skip + count]
            scaled *= used[index].gain
            scaled += used[index].offset
            values[index] = scaled
        for target, weights in zip(out[:, done : done + count], rows, strict=True):
            _combine(target, values, weights)
        done, skip = done + count, 0


def _combine(target: Floats, values: dict[int, Floats], weights: Weights) -> None:
    terms = [values[index] for index in weights]
    match list(weights.values()):
        case [1.0]:
            target[:] = terms[0]
        case [1.0, -1.0]:
            np.subtract(terms[0], terms[1], out=target)
        case factors:
            np.einsum("c,ct->t", np.array(factors, np.float32), np.array(terms), out=target)


def _resampled(
    file: RecordFile, channel: Channel, run: Run, first: int, count: int, per_record: int
) -> Floats:
    from scipy.signal import resample_poly  # slow to import, and few files mix their rates

    own = channel.stored.n_samples
    margin = -(-_RESAMPLING_REACH // min(own, per_record))
    start = max(0, first // per_record - margin)
    stop = min(run.n_records, (first + count) // per_record + 1 + margin)
    stored = np.empty((1, (stop - start) * own), np.float32)
    fill(stored, file, [channel], [{0: 1.0}], run, start * own, own)
    up, down = Fraction(per_record, own).as_integer_ratio()
    # The filter's ripple would turn a large offset into a tone.
    level = stored.mean()
    whole: Floats = resample_poly(stored[0] - level, up, down, padtype="edge") + level
    return whole[first - start * per_record :][:count]
