"""Display filters: the zero-phase FIR filters that MNE applies by default.

A finite kernel needs a finite margin, so a page is exactly what filtering the whole file gives.
They are designed here because importing MNE or scipy.signal would hold up the first page.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.errors import RecordingError
from eegcp_ui.recording.recording import Recording
from eegcp_ui.recording.samples import Floats

Kernel = NDArray[np.float64]

_ALL_PASS = np.ones(1)
_HAMMING_WIDTH = 3.3  # a kernel's length in seconds times its transition band in Hz
_NARROWEST_HZ = 0.01
_NOTCH_TRANSITION_HZ = 0.5


@dataclass(frozen=True)
class Filters:
    """The edges of the pass band, and the mains frequency. None turns one off."""

    low_hz: float | None = 0.5
    high_hz: float | None = 70
    notch_hz: float | None = None

    def __post_init__(self) -> None:
        if not all(hz is None or hz >= _NARROWEST_HZ for hz in vars(self).values()):
            raise RecordingError(f"A filter's frequency must be at least {_NARROWEST_HZ} Hz.")
        if self.low_hz and self.high_hz and self.low_hz >= self.high_hz:
            raise RecordingError("The low filter must be below the high filter.")


NO_FILTERS = Filters(None, None, None)


def read_filtered(
    recording: Recording, names: Sequence[str], first: int, stop: int, filters: Filters
) -> Floats:
    """As `Recording.read_samples`, with each run between gaps filtered on its own."""
    sfreq = recording.sfreq_of(names)
    margin = len(_kernel(filters, sfreq)) // 2
    if not margin:
        return recording.read_samples(names, first, stop)
    data = np.full((len(names), stop - first), np.nan, np.float32)
    for run_first, run_stop in recording.sample_runs(sfreq, first, stop):
        begin, end = max(first, run_first), min(stop, run_stop)
        low, high = max(begin - margin, run_first), min(end + margin, run_stop)
        wide = recording.read_samples(names, low, high)
        lacking = (low - (begin - margin), end + margin - high)
        if any(lacking):
            wide = np.pad(wide, ((0, 0), lacking), "reflect", reflect_type="odd")
        data[:, begin - first : end - first] = _convolved(wide, filters, sfreq)[:, 2 * margin :]
    return data


def _convolved(data: Floats, filters: Filters, sfreq: float) -> NDArray[np.float64]:
    size = _fast_size(data.shape[1])
    # In double precision, since a DC-coupled amplifier's offset can be 10,000 times its EEG.
    spectrum = np.fft.rfft(data.astype(np.float64), size)
    spectrum *= _response(filters, sfreq, size)
    return np.fft.irfft(spectrum, size)[:, : data.shape[1]]


def _fast_size(count: int) -> int:
    return min(factor << ((count - 1) // factor).bit_length() for factor in (1, 3, 5, 9))


@lru_cache(maxsize=16)
def _response(filters: Filters, sfreq: float, size: int) -> NDArray[np.complex128]:
    return np.fft.rfft(_kernel(filters, sfreq), size)


@lru_cache(maxsize=16)
def _kernel(filters: Filters, sfreq: float) -> Kernel:
    """A filter that reaches the Nyquist frequency is left out."""
    low, high, notch = filters.low_hz, filters.high_hz, filters.notch_hz
    top = sfreq / 2 - _NARROWEST_HZ
    kernel = _ALL_PASS
    if high and high < top:
        width = min(max(high / 4, 2), sfreq / 2 - high)
        kernel = _low_pass(high + width / 2, width, sfreq)
    if low and low < top:
        width = min(max(low / 4, 2), low)
        kernel = _minus(kernel, _low_pass(low - width / 2, width, sfreq))
    if notch and notch + 2 * _NOTCH_TRANSITION_HZ < top:
        reach = notch / 400 + _NOTCH_TRANSITION_HZ / 2
        below = _low_pass(notch - reach, _NOTCH_TRANSITION_HZ, sfreq)
        above = _low_pass(notch + reach, _NOTCH_TRANSITION_HZ, sfreq)
        kernel = _in_series(kernel, _minus(_ALL_PASS, above - below))
    return kernel


def _low_pass(cutoff_hz: float, transition_hz: float, sfreq: float) -> Kernel:
    half = round(_HAMMING_WIDTH * sfreq / transition_hz) // 2
    taps = np.sinc(2 * cutoff_hz / sfreq * np.arange(-half, half + 1)) * np.hamming(2 * half + 1)
    return np.asarray(taps / taps.sum())


def _minus(first: Kernel, second: Kernel) -> Kernel:
    size = max(len(first), len(second))
    return np.pad(first, (size - len(first)) // 2) - np.pad(second, (size - len(second)) // 2)


def _in_series(first: Kernel, second: Kernel) -> Kernel:
    count = len(first) + len(second) - 1
    size = _fast_size(count)
    return np.fft.irfft(np.fft.rfft(first, size) * np.fft.rfft(second, size), size)[:count]
