"""The data records of a file, read in blocks. No file stays open and no mapping stays alive."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.errors import RecordingError
from eegcp_ui.recording.header import Header, StoredSignal, read_header

Bytes = NDArray[np.uint8]

_BLOCK_BYTES = 2**19  # stays in the processor's cache while it is converted
_MAPPED_BYTES = 2**24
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
                if file.readinto(block.data) != block.size:  # type: ignore[attr-defined]
                    raise RecordingError(_CHANGED)
                yield block

    def column(self, signal: StoredSignal) -> Iterator[Bytes]:
        """One signal's bytes from every record, without copying the others'."""
        header, size = self.header, self.header.record_bytes
        step = max(1, _MAPPED_BYTES // size)
        with self._unchanged() as file:
            for at in range(0, header.n_records, step):
                shape = (min(step, header.n_records - at), size)
                offset = header.data_offset + at * size
                mapped = np.memmap(file, np.uint8, "r", offset, shape)
                yield np.array(self.bytes_of(signal, mapped))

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
        return high << 16 | low

    @contextmanager
    def _unchanged(self) -> Iterator[BinaryIO]:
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


def _stamp(file: BinaryIO) -> tuple[int, int, int]:
    status = os.fstat(file.fileno())
    return status.st_size, status.st_mtime_ns, status.st_ino


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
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
