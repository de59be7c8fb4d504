"""The simulator as a corpus: `simulated`, or `simulated:patients=40,windows=70,shift=0.5`."""

import re
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from eegcp_ui.corpora.corpus import Corpus, join_windows, windows_of
from eegcp_ui.corpora.simulator.scalp import ELECTRODES
from eegcp_ui.corpora.simulator.scene import SFREQ
from eegcp_ui.corpora.simulator.windows import MARGIN_S, class_of, simulate_window
from eegcp_ui.corpora.tuev import BACKGROUND, WINDOW_S
from eegcp_ui.errors import LabelError
from eegcp_ui.recording import Signals
from eegcp_ui.recording.electrodes import split_label
from eegcp_ui.recording.labels.corpus_formats import TUEV_CLASSES
from eegcp_ui.recording.montages import LONGITUDINAL

NAME = "simulated"
SOURCE = re.compile(r"\d{1,9}/\d{1,9}/(0|1|0\.\d\d?)")  # patient, window and shift
_MOST_PATIENTS = 1000


class _Options(BaseModel):
    model_config = ConfigDict(extra="forbid")

    patients: int = Field(120, ge=1, le=_MOST_PATIENTS)
    windows: int = Field(70, ge=1, le=1000)  # of each patient
    shift: float = Field(0, ge=0, le=1, multiple_of=0.01)


class SimulatedWindow:
    """The signal of one window, from a `SOURCE` such as `17/42/0.5`."""

    sfreq = SFREQ
    duration_s = WINDOW_S + 2 * MARGIN_S
    segments = ((0, duration_s),)

    def __init__(self, source: str) -> None:
        patient, number, shift = source.split("/")
        signals = simulate_window(int(patient), int(number), float(shift))
        self._signals = dict(zip(ELECTRODES, signals.astype(np.float32), strict=True))

    def has(self, name: str) -> bool:
        return all(end in self._signals for end in _ends(name))

    def read(self, names: Sequence[str], start_s: float, stop_s: float) -> Signals:
        first, last = round(start_s * SFREQ), round(stop_s * SFREQ)
        pairs = np.array([self._signals[a] - self._signals[b] for a, b in map(_ends, names)])
        return Signals(pairs[:, first:last], SFREQ, tuple(names), first / SFREQ)


def _ends(pair: str) -> tuple[str, str]:
    return split_label(pair) or ("", "")


def is_simulated(name: str) -> bool:
    return name.partition(":")[0].casefold() == NAME


def read_simulated(name: str) -> Corpus:
    options = _options(name.partition(":")[2])
    corpus = f"{NAME}-shift-{options.shift:g}" if options.shift else NAME
    # Each shift has patients of its own, so that no one is on both sides of a shift.
    first = round(100 * options.shift) * _MOST_PATIENTS
    parts = [
        windows_of(
            corpus,
            patient=f"sim{patient:03}",
            source=f"{patient}/{number}/{options.shift:g}",
            starts_s=[MARGIN_S],
            labels=[TUEV_CLASSES.index(class_of(number))],
            record=f"window {number}",
            start_in_record_s=np.nan,
        )
        for patient in range(first, first + options.patients)
        for number in range(options.windows)
    ]
    return Corpus(
        classes=TUEV_CLASSES,
        windows=join_windows(parts),
        open=lambda _corpus, source: SimulatedWindow(source),
        pairs=LONGITUDINAL,
        window_s=WINDOW_S,
        background=BACKGROUND,
        simulated=True,
    )


def _options(text: str) -> _Options:
    pairs = [part.partition("=") for part in text.split(",") if part.strip()]
    try:
        return _Options.model_validate({key.strip().lower(): value for key, _, value in pairs})
    except ValidationError as error:
        problem = error.errors()[0]
        raise LabelError(
            f"The simulator takes options such as {NAME}:patients=40,windows=70,shift=0.5, "
            f'and cannot use "{problem["loc"][0]}": {problem["msg"].lower()}.'
        ) from None
