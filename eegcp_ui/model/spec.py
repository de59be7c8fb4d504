"""What a model takes in, and why a pair or a window may be left out."""

from dataclasses import dataclass
from math import ceil, floor

from eegcp_ui.errors import BundleError, RecordingError
from eegcp_ui.recording.electrodes import mirror
from eegcp_ui.recording.quality import FAULTS
from eegcp_ui.recording.resample import SignalSource

__all__ = ["FAULTS", "STATUSES", "TOLERANCE_S", "InputSpec", "check_suits", "window_count"]

# Why a window gets no set: a gap, or the commonest fault where too few pairs are left.
STATUSES = ("ok", "gap", *FAULTS[2:])
# Times in a file are decimal fractions, which floats miss by far less than this.
TOLERANCE_S = 1e-6

MAX_PAIRS = 256
MAX_SFREQ = 1024
MAX_WINDOW_S = 120
MAX_WINDOW_VALUES = 2**19  # pairs × samples


@dataclass(frozen=True)
class InputSpec:
    """Window i covers `window_s` seconds from `i * step_s`."""

    pairs: tuple[str, ...]
    sfreq: int
    window_s: int
    step_s: int
    cutoff_hz: float  # of the low-pass filter that comes before resampling
    centred: bool = False  # each window's mean is taken off

    def __post_init__(self) -> None:
        if not self.pairs or min(self.sfreq, self.window_s, self.step_s) <= 0:
            raise ValueError("a model's input needs pairs, and a positive rate, window and step")
        if not 1 <= self.cutoff_hz <= MAX_SFREQ or self.step_s > self.window_s:
            raise ValueError("a model's input needs a usable filter, and windows that touch")
        for what, value, most in (
            ("pairs", len(self.pairs), MAX_PAIRS),
            ("Hz", self.sfreq, MAX_SFREQ),
            ("seconds in a window", self.window_s, MAX_WINDOW_S),
            ("samples in a window's pairs", len(self.pairs) * self.samples, MAX_WINDOW_VALUES),
        ):
            if value > most:
                raise BundleError(f"A model may take at most {most:,} {what}, not {value:,}.")

    @property
    def samples(self) -> int:
        return self.window_s * self.sfreq

    @property
    def epochs(self) -> bool:
        """Whether each second is in one window alone."""
        return self.step_s == self.window_s

    @property
    def twins(self) -> list[int]:
        """The place of each pair's mirror image, or else its own."""
        places = {pair: place for place, pair in enumerate(self.pairs)}
        return [places.get(mirror(pair), place) for place, pair in enumerate(self.pairs)]

    @property
    def min_pairs(self) -> int:
        """The fewest sound pairs that a window needs to get a set."""
        return ceil(len(self.pairs) / 3)


def window_count(recording: SignalSource, spec: InputSpec) -> int:
    return max(0, floor((recording.duration_s - spec.window_s + TOLERANCE_S) / spec.step_s) + 1)


def check_suits(recording: SignalSource, spec: InputSpec) -> None:
    """Raise a RecordingError that says why the model cannot read this recording, if it cannot."""
    missing = [pair for pair in spec.pairs if not recording.has(pair)]
    if len(spec.pairs) - len(missing) < spec.min_pairs:
        raise RecordingError(
            f"The recording lacks the electrodes for this model, which needs {spec.min_pairs} of "
            f"its {len(spec.pairs)} pairs: {', '.join(missing)} cannot be made."
        )
    needed_hz = min(spec.sfreq, 2 * spec.cutoff_hz)
    if recording.sfreq < needed_hz:
        raise RecordingError(
            f"The recording's sampling rate, {recording.sfreq:g} Hz, is too low for this model, "
            f"which needs {needed_hz:g} Hz."
        )
    longest_s = max((stop_s - start_s for start_s, stop_s in recording.segments), default=0)
    if longest_s + TOLERANCE_S < spec.window_s:
        raise RecordingError(
            f"The recording is too short for this model: its longest stretch is {longest_s:g} s, "
            f"and one window is {spec.window_s} s."
        )
