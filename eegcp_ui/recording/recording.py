"""An open recording, read in ranges."""

import hashlib
import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from eegcp_ui.errors import RecordingError
from eegcp_ui.recording import limits
from eegcp_ui.recording.annotations import Annotation, read_annotations
from eegcp_ui.recording.channels import Channel
from eegcp_ui.recording.derivations import Derivations
from eegcp_ui.recording.records import RecordFile
from eegcp_ui.recording.samples import Floats, fill
from eegcp_ui.recording.timeline import Run


@dataclass(frozen=True)
class Signals:
    data: Floats  # channels × samples, in µV, NaN where nothing was recorded
    sfreq: float
    ch_names: tuple[str, ...]
    start_s: float  # of the first sample


@dataclass(frozen=True, eq=False)
class Recording:
    """Immutable and safe to share between threads. Times are seconds from the first sample."""

    path: Path
    start: datetime | None
    sfreq: float  # of the EEG
    simulated: bool
    channels: tuple[Channel, ...] = field(repr=False)
    _file: RecordFile = field(repr=False)
    _runs: tuple[Run, ...] = field(repr=False)
    _derivations: Derivations = field(repr=False)
    _annotations: tuple[Annotation, ...] | None = field(repr=False)

    @cached_property
    def annotations(self) -> tuple[Annotation, ...]:
        """They are spread over the whole file, so a large one's are read on first use."""
        return read_annotations(self._file) if self._annotations is None else self._annotations

    @property
    def duration_s(self) -> float:
        return self._runs[-1].stop_s

    @cached_property
    def segments(self) -> tuple[tuple[float, float], ...]:
        """The (start_s, stop_s) runs between gaps."""
        return tuple((run.start_s, run.stop_s) for run in self._runs)

    @cached_property
    def gaps(self) -> tuple[tuple[float, float], ...]:
        return tuple((before.stop_s, after.start_s) for before, after in pairwise(self._runs))

    @property
    def electrodes(self) -> tuple[str, ...]:
        """The scalp electrodes that the file's channels name, in their usual spelling."""
        return self._derivations.scalp

    def has(self, name: str) -> bool:
        """Whether `read` can give this pair, electrode or label."""
        try:
            self._derivations.weights(name)
        except RecordingError:
            return False
        return True

    def sfreq_of(self, names: Sequence[str]) -> float:
        """The rate at which `read` gives these: the EEG's if any is EEG, or else the highest."""
        used = [self.channels[i] for name in names for i in self._derivations.weights(name)]
        if not used or any(channel.kind == "eeg" for channel in used):
            return self.sfreq
        return max(channel.sfreq for channel in used)

    def read(
        self, names: Sequence[str], start_s: float = 0, stop_s: float | None = None
    ) -> Signals:
        """Unfiltered pairs, electrodes or labels. A range is cut at the recording's ends."""
        names = (names,) if isinstance(names, str) else tuple(names)
        stop_s = math.inf if stop_s is None else stop_s
        if not (start_s <= stop_s and start_s <= self.duration_s and stop_s >= 0):
            raise RecordingError(
                f"{start_s:g} to {stop_s:g} s is no range within a recording of "
                f"{self.duration_s:g} s."
            )
        sfreq = self.sfreq_of(names)
        first, stop = round(max(start_s, 0) * sfreq), round(min(stop_s, self.duration_s) * sfreq)
        if (stop - first) * len(names) > limits.MAX_READ_SAMPLES:
            raise RecordingError(
                f"One read is limited to {limits.MAX_READ_SAMPLES:,} samples: ask for less time."
            )
        return Signals(self.read_samples(names, first, stop), sfreq, names, first / sfreq)

    def read_samples(self, names: Sequence[str], first: int, stop: int) -> Floats:
        """As `read`, by sample number at `sfreq_of(names)`, with NaN past the recording's ends."""
        rows = [self._derivations.weights(name) for name in names]
        sfreq = self.sfreq_of(names)
        per_record = round(sfreq * self._file.header.record_s)
        data = np.empty((len(rows), stop - first), np.float32)
        done = first
        for run, run_first, run_stop in self._placed(sfreq, first, stop):
            begin, end = max(first, run_first), min(stop, run_stop)
            data[:, done - first : begin - first] = np.nan
            target = data[:, begin - first : end - first]
            fill(target, self._file, self.channels, rows, run, begin - run_first, per_record)
            done = end
        data[:, done - first :] = np.nan
        return data

    def sample_runs(self, sfreq: float, first: int, stop: int) -> list[tuple[int, int]]:
        """The segments that samples `first` to `stop` touch, whole, as (first, stop) samples."""
        return [
            (run_first, run_stop) for _, run_first, run_stop in self._placed(sfreq, first, stop)
        ]

    def _placed(self, sfreq: float, first: int, stop: int) -> Iterator[tuple[Run, int, int]]:
        low = bisect_left(self._runs, (first - 1) / sfreq, key=lambda run: run.stop_s)
        high = bisect_right(self._runs, (stop + 1) / sfreq, key=lambda run: run.start_s)
        for run in self._runs[low:high]:
            # A run that starts between two samples is moved to the nearer.
            run_first = round(run.start_s * sfreq)
            run_stop = run_first + round((run.stop_s - run.start_s) * sfreq)
            if max(first, run_first) < min(stop, run_stop):
                yield run, run_first, run_stop

    def sample_hash(self) -> str:
        """SHA-256 of every sample and of what gives it meaning. Reads the whole file."""
        header = self._file.header
        meaning = [(s.label, s.unit, s.n_samples, s.gain, s.offset) for s in header.signals]
        digest = hashlib.sha256(repr((meaning, header.record_s, self.segments)).encode())
        n_records = sum(run.n_records for run in self._runs)
        for block in self._file.blocks(0, n_records):
            digest.update(np.hstack([self._file.bytes_of(s, block) for s in header.signals]).data)
        return digest.hexdigest()
