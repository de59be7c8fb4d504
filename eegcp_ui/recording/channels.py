"""What each stored signal is: an EEG derivation, an ECG or something else."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from eegcp_ui.recording.electrodes import split_label
from eegcp_ui.recording.header import StoredSignal
from eegcp_ui.recording.records import Bytes, RecordFile
from eegcp_ui.recording.units import MICROVOLTS, fits_only_microvolts, microvolts_per

Kind = Literal["eeg", "ecg", "other"]

_ECG = re.compile(r"(?<![A-Z])E[CK]G", re.IGNORECASE)
_NUMBERED_CONTACT = re.compile(r"(EEG |POL )?[A-H]1[1-9]\b", re.IGNORECASE)
_COMPARED_BLOCKS = 128


@dataclass(frozen=True)
class Channel:
    label: str  # as in the file, numbered where labels repeat
    kind: Kind
    unit: str  # of what `Recording.read` gives: µV for every voltage
    sfreq: float
    stored: StoredSignal  # its gain and offset give `unit`
    ends: tuple[str, str] | None  # electrode and reference, where the label names them
    fault: str | None = None  # why the electrode cannot be used in a pair


def read_channels(file: RecordFile) -> tuple[Channel, ...]:
    signals = file.header.signals
    ends = [split_label(signal.label) for signal in signals]
    if _numbers_its_contacts(signals, ends):
        ends = [None] * len(signals)
    channels = [
        _channel(signal, end, file.header.record_s)
        for signal, end in zip(signals, ends, strict=True)
    ]
    return _with_unique_labels(_without_copies(channels, file))


def _numbers_its_contacts(
    signals: tuple[StoredSignal, ...], ends: list[tuple[str, str] | None]
) -> bool:
    """On a depth electrode or a cap labelled A1…H32, "C3" is a number and not a place."""
    has_midline = any(name.endswith("z") for end in ends for name in end or ())
    return not has_midline and any(_NUMBERED_CONTACT.match(signal.label) for signal in signals)


def _channel(signal: StoredSignal, ends: tuple[str, str] | None, record_s: float) -> Channel:
    sfreq = float(f"{signal.n_samples / record_s:.12g}")
    is_ecg = bool(_ECG.search(signal.label))
    factor = microvolts_per(signal.unit)
    if not signal.unit and (ends or is_ecg) and fits_only_microvolts(signal.span, abs(signal.gain)):
        factor = 1.0
    if factor is None or math.isnan(signal.gain):
        return _not_in_microvolts(signal, ends, sfreq)
    scaled = replace(signal, gain=signal.gain * factor, offset=signal.offset * factor)
    if is_ecg:
        return Channel(signal.label, "ecg", MICROVOLTS, sfreq, scaled, None)
    is_eeg = ends or signal.label.upper().startswith("EEG")
    return Channel(signal.label, "eeg" if is_eeg else "other", MICROVOLTS, sfreq, scaled, ends)


def _not_in_microvolts(signal: StoredSignal, ends: tuple[str, str] | None, sfreq: float) -> Channel:
    if math.isnan(signal.gain):
        fault = f"the header gives {signal.label!r} no valid physical and digital range"
        signal = replace(signal, gain=1.0, offset=0.0, unit="")
    elif signal.unit:
        fault = f"the unit of {signal.label!r} is {signal.unit!r}, which is no voltage"
    else:
        fault = f"{signal.label!r} has no unit, and its range does not show it to be microvolts"
    # Renamed, or asking for the electrode by name would give these numbers as microvolts.
    label = f"{signal.label} ({signal.unit or 'no unit'})" if ends else signal.label
    return Channel(label, "other", signal.unit, sfreq, signal, ends, fault)


def _without_copies(channels: list[Channel], file: RecordFile) -> list[Channel]:
    """Keep the first of a derivation's equal copies. Where they differ, none can be trusted."""
    by_ends = defaultdict(list)
    for channel in channels:
        if channel.ends and not channel.fault:
            by_ends[channel.ends].append(channel)
    repeated = [copies for copies in by_ends.values() if len(copies) > 1]
    equal = [copies for copies in repeated if len({copy.sfreq for copy in copies}) == 1]
    for block in file.spread_blocks(_COMPARED_BLOCKS) if equal else ():
        equal = [copies for copies in equal if _agree(copies, file, block)]
    surplus = {copy for copies in equal for copy in copies[1:]}
    faults = {
        copy: f"{copy.label!r} is stored more than once, with different samples"
        for copies in repeated
        if copies[1] not in surplus
        for copy in copies
    }
    return [replace(it, fault=faults.get(it, it.fault)) for it in channels if it not in surplus]


def _agree(copies: list[Channel], file: RecordFile, block: Bytes) -> bool:
    stored = [copy.stored for copy in copies]
    values = [file.counts(signal, block) * signal.gain + signal.offset for signal in stored]
    rounding = max(abs(signal.gain) for signal in stored)
    return bool(np.ptp(values, axis=0).max() <= 1.01 * rounding)


def _with_unique_labels(channels: list[Channel]) -> tuple[Channel, ...]:
    totals = Counter(channel.label for channel in channels)
    taken = set(totals)
    unique = []
    for channel in channels:
        label, number = channel.label, 0
        if totals[label] > 1 or not label:
            while label in taken:
                number += 1
                label = f"{channel.label} ({number})".strip()
            taken.add(label)
        unique.append(replace(channel, label=label))
    return tuple(unique)
