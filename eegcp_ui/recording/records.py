"""The data records of a file, read in blocks. No file stays open and no mapping stays alive."""

import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.errors import RecordingError
from eegcp_ui.recording.header import Header, StoredSignal, read_header

Bytes = NDArray[np.uint8]

_BLOCK_BYTES = 2**19  # stays in the processor's cache while it is converted
_MAPPED_BYTES = 2**24
_PROBED_BYTES = 120
_CHANGED = "The file was changed or replaced after it was opened: open it again."


@dataclass(frozen=True)
class RecordFile:
    path: Path
    header: Header
    stamp: tuple[int, int, int]

    def blocks(self, first: int, stop: int) -> Iterator[Bytes]:
        """Records first to stop, as arrays of records × bytes."""
        size = self.header.record_bytes
        step = max(1, _BLOCK_BYTES // size)
        with self._unchanged() as file:
            file.seek(self.header.data_offset + first * size)
            for at in range(first, stop, step):
                block = np.empty((min(step, stop - at), size), np.uint8)
                if file.readinto(block.data) != block.size:
                    raise RecordingError(_CHANGED)
                yield block

    def spread_blocks(self, count: int) -> Iterator[Bytes]:
        """About `count` blocks from all over the file: every block, if it has no more."""
        n_records = self.header.n_records
        step = max(1, _BLOCK_BYTES // self.header.record_bytes)
        for at in range(0, n_records, max(step, n_records // count)):
            yield from self.blocks(at, min(at + step, n_records))

    def column(self, signal: StoredSignal, first: int, stop: int) -> Iterator[Bytes]:
        """One signal's bytes from records first to stop, without copying the others'."""
        size = self.header.record_bytes
        step = max(1, _MAPPED_BYTES // size)
        with self._unchanged() as file:
            for at in range(first, stop, step):
                offset, shape = self.header.data_offset + at * size, (min(step, stop - at), size)
                yield np.array(self.bytes_of(signal, np.memmap(file, np.uint8, "r", offset, shape)))

    def probe(self, signal: StoredSignal, records: Sequence[int]) -> Bytes:
        """One signal's bytes from a few scattered records, without touching the disk between."""
        header, width = self.header, signal.n_samples * self.header.bytes_per_sample
        found = np.zeros((len(records), min(width, _PROBED_BYTES)), np.uint8)
        with self._unchanged() as file:
            for row, record in zip(found, records, strict=True):
                file.seek(header.data_offset + record * header.record_bytes + signal.first_byte)
                file.readinto(row.data)
        return found

    def bytes_of(self, signal: StoredSignal, block: Bytes) -> Bytes:
        width = signal.n_samples * self.header.bytes_per_sample
        return block[:, signal.first_byte : signal.first_byte + width]

    def counts(self, signal: StoredSignal, block: Bytes) -> NDArray[np.signedinteger]:
        """A signal's stored integers, as records × samples."""
        stored = self.bytes_of(signal, block)
        if self.header.bytes_per_sample == 2:
            return stored.view("<i2")
        high = stored[:, 2::3].view(np.int8).astype(np.int32)
        low = stored.reshape(len(block), -1, 3)[..., :2].view("<u2")[..., 0]
        return np.asarray(high << 16 | low)

    @contextmanager
    def _unchanged(self) -> Iterator[BufferedReader]:
        with _opened(self.path) as file:
            if _stamp(file) != self.stamp:
                raise RecordingError(_CHANGED)
            yield file
            if _stamp(file) != self.stamp:
                raise RecordingError(_CHANGED)


def open_records(path: Path) -> RecordFile:
    with _opened(path) as file:
        stamp = _stamp(file)
        return RecordFile(path, read_header(file, file_bytes=stamp[0]), stamp)


def _stamp(file: BufferedReader) -> tuple[int, int, int]:
    status = os.fstat(file.fileno())
    return status.st_size, status.st_mtime_ns, status.st_ino


@contextmanager
def _opened(path: Path) -> Iterator[BufferedReader]:
    try:
        # Opening a pipe would wait for ever.
        if not stat.S_ISREG(path.stat().st_mode):
            raise RecordingError("The path is a folder or a device, not a file.")
        with path.open("rb") as file:
            yield file
    except FileNotFoundError:
        raise RecordingError(
            "The file does not exist: it may have been moved or removed."
        ) from None
    except OSError as error:
        raise RecordingError(f"The file cannot be read: {error.strerror}.") from None
