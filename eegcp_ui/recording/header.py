"""The header of an EDF or BDF file: edfio parses it, and this module checks what it claims."""

import math
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from typing import BinaryIO

import edfio

from eegcp_ui.errors import RecordingError
from eegcp_ui.recording import limits

_BLOCK_BYTES = 256  # of the file's own fields, and of each signal's
_BYTES_PER_SAMPLE = {b"0": 2, b"\xffBIOSEMI": 3}
_ANNOTATION_LABELS = ("edf annotations", "bdf annotations")
_ANONYMOUS_START = datetime(1985, 1, 1)


@dataclass(frozen=True)
class StoredSignal:
    """Where one signal lies in each data record, and what its numbers mean."""

    label: str
    unit: str
    first_byte: int
    n_samples: int
    gain: float  # NaN where the header gives no usable range
    offset: float
    span: float


@dataclass(frozen=True)
class Header:
    signals: tuple[StoredSignal, ...]
    annotation_signals: tuple[StoredSignal, ...]
    bytes_per_sample: int
    data_offset: int
    record_bytes: int
    record_s: float
    n_records: int  # that the file really holds
    n_records_claimed: int
    size_as_claimed: bool
    discontinuous: bool
    start: datetime | None
    simulated: bool


def read_header(file: BinaryIO, file_bytes: int) -> Header:
    fixed = file.read(_BLOCK_BYTES).replace(b"\0", b" ")
    width = _bytes_per_sample(fixed)
    n_signals = _signal_count(fixed)
    edf = _parse(fixed, file.read(_BLOCK_BYTES * n_signals), n_signals)
    stored, record_bytes = [], 0
    for signal in edf.signals:
        stored.append(_stored_signal(signal, record_bytes))
        record_bytes += width * stored[-1].n_samples
    if not 0 < record_bytes <= limits.MAX_RECORD_BYTES:
        raise RecordingError(
            f"The header gives data records of {record_bytes:,} bytes, "
            f"and the limit is 1 to {limits.MAX_RECORD_BYTES:,}."
        )
    stored = [signal for signal in stored if signal.n_samples]
    data_offset = _data_offset(fixed, n_signals, file_bytes, record_bytes)
    claimed = _number(fixed[236:244])
    header = Header(
        signals=tuple(s for s in stored if s.label.lower() not in _ANNOTATION_LABELS),
        annotation_signals=tuple(s for s in stored if s.label.lower() in _ANNOTATION_LABELS),
        bytes_per_sample=width,
        data_offset=data_offset,
        record_bytes=record_bytes,
        record_s=_number(fixed[244:252]),
        n_records=(file_bytes - data_offset) // record_bytes,
        n_records_claimed=int(claimed) if math.isfinite(claimed) else -1,
        size_as_claimed=file_bytes == data_offset + claimed * record_bytes,
        discontinuous=edf.reserved.upper().startswith(("EDF+D", "BDF+D")),
        start=_start(edf),
        simulated="simulated" in edf.local_recording_identification.lower(),
    )
    _check_extent(header)
    return header


def _number(field: bytes) -> float:
    try:
        return float(field.replace(b",", b"."))
    except ValueError:
        return math.nan


def _bytes_per_sample(fixed: bytes) -> int:
    if not fixed:
        raise RecordingError("The file is empty.")
    width = _BYTES_PER_SAMPLE.get(fixed[:8].strip())
    if width is None:
        raise RecordingError("The file is not an EDF or BDF file: it does not begin like one.")
    if len(fixed) < _BLOCK_BYTES:
        raise RecordingError("The file is cut short inside its header, and holds no data.")
    return width


def _signal_count(fixed: bytes) -> int:
    count = _number(fixed[252:256])
    if not (count >= 1 and count.is_integer()):
        raise RecordingError("The header's number of signals is not a whole number above 0.")
    if count > limits.MAX_SIGNALS:
        raise RecordingError(
            f"The header's number of signals is {count:.0f}, and the limit is {limits.MAX_SIGNALS}."
        )
    return int(count)


def _parse(fixed: bytes, rest: bytes, n_signals: int) -> edfio.Edf:
    """Show edfio the header alone, as that of a plain EDF with no records, in its own spelling."""
    if len(rest) < _BLOCK_BYTES * n_signals:
        raise RecordingError(
            f"The file has no data: it ends inside a header whose number of signals is {n_signals}."
        )
    rest = rest.replace(b"\0", b" ")
    labels, fields = rest[: 16 * n_signals], rest[16 * n_signals :]
    # edfio hides signals with this label, and with them their place in the record.
    labels = labels.replace(b"EDF Annotations", b"edf annotations")
    extent = b"%-8d%b%-8d%-8d%-4d" % (_BLOCK_BYTES + len(rest), fixed[192:236], 0, 1, n_signals)
    text = fixed[:184] + extent + labels + fields.replace(b",", b".")
    try:
        return edfio.read_edf(text, header_encoding="latin-1")
    except (ValueError, ArithmeticError):
        raise RecordingError(
            f"The header is damaged: its number of signals, {n_signals}, "
            "does not fit its list of samples per record."
        ) from None


def _stored_signal(signal: edfio.EdfSignal, first_byte: int) -> StoredSignal:
    label, n_samples = signal.label.strip(), signal.samples_per_data_record
    if n_samples < 0:
        raise RecordingError(f"The header gives {label!r} a negative number of samples.")
    gain = offset = span = math.nan
    with suppress(ValueError, ZeroDivisionError):
        (low, high), (digital_low, digital_high) = signal.physical_range, signal.digital_range
        if low != high and max(abs(low), abs(high)) < 1e15:
            gain = (high - low) / (digital_high - digital_low)
            offset, span = low - gain * digital_low, abs(high - low)
    unit = signal.physical_dimension.strip()
    return StoredSignal(label, unit, first_byte, n_samples, gain, offset, span)


def _data_offset(fixed: bytes, n_signals: int, file_bytes: int, record_bytes: int) -> int:
    """The header's own length is believed only where it leaves a whole number of records."""
    needed, claimed = _BLOCK_BYTES * (n_signals + 1), _number(fixed[184:192])
    padded = needed < claimed <= file_bytes and (file_bytes - claimed) % record_bytes == 0
    return int(claimed) if padded else needed


def _start(edf: edfio.Edf) -> datetime | None:
    try:
        start = datetime.combine(_start_date(edf), edf.starttime)
    except ValueError:
        return None
    return None if start == _ANONYMOUS_START else start


def _start_date(edf: edfio.Edf) -> date:
    """EDF+ gives the year in four digits; the older field wraps round at 1985."""
    with suppress(ValueError, OverflowError):
        return edf.recording.startdate
    edf.local_recording_identification = ""
    return edf.startdate


def _check_extent(header: Header) -> None:
    if header.n_records < 1:
        raise RecordingError("The file has no data: not one whole record follows its header.")
    if header.n_records > limits.MAX_RECORDS:
        raise RecordingError(
            f"The file has {header.n_records:,} data records, "
            f"and the limit is {limits.MAX_RECORDS:,}."
        )
    if not header.signals:
        return
    if not header.record_s > 0:
        raise RecordingError("The header's record duration is not a number above 0.")
    sfreq = max(signal.n_samples for signal in header.signals) / header.record_s
    if sfreq > limits.MAX_SFREQ:
        raise RecordingError(
            f"The header gives a sampling rate of {sfreq:g} Hz, "
            f"and the limit is {limits.MAX_SFREQ:,} Hz."
        )
    check_duration(header.n_records * header.record_s)


def check_duration(duration_s: float) -> None:
    if duration_s > limits.MAX_DURATION_S:
        raise RecordingError(
            f"The recording's duration is {duration_s / 86_400:.4g} days, "
            f"and the limit is {limits.MAX_DAYS} days."
        )
