"""From a path to a Recording, or to one sentence on why not."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path

from eegcp_ui.errors import RecordingError
from eegcp_ui.recording.annotations import read_annotations, read_onsets, read_start
from eegcp_ui.recording.channels import Channel, read_channels
from eegcp_ui.recording.derivations import Derivations
from eegcp_ui.recording.recording import Recording
from eegcp_ui.recording.records import open_records
from eegcp_ui.recording.timeline import find_runs

_READ_AT_ONCE_BYTES = 2**27


def open_recording(path: str | PathLike[str], *, require_eeg: bool = True) -> Recording:
    """Open an EDF, EDF+ or BDF file. Raises RecordingError, naming the cause, if it cannot."""
    file = open_records(Path(path).absolute())
    header = file.header
    if not header.signals:
        raise RecordingError("The file holds only annotations, as a hypnogram does, and no signal.")
    channels = read_channels(file)
    eeg = [channel for channel in channels if channel.kind == "eeg"]
    if require_eeg and not eeg:
        raise RecordingError(f"The file has no EEG channels: {_why_no_eeg(channels)}.")
    return Recording(
        path=file.path,
        start=read_start(file),
        sfreq=_usual_sfreq(eeg) if eeg else max(channel.sfreq for channel in channels),
        simulated=header.simulated,
        channels=channels,
        _file=file,
        _runs=find_runs(header, read_onsets(file)),
        _derivations=Derivations(channels),
        _annotations=read_annotations(file) if file.stamp[0] <= _READ_AT_ONCE_BYTES else None,
    )


def holds_only_labels(path: Path) -> bool:
    """A hypnogram, or a review's exported annotations, lies among recordings without being one."""
    with suppress(RecordingError):  # a bad file is reported when its turn comes
        header = open_records(path).header
        return bool(header.annotation_signals and not header.signals)
    return False


def _why_no_eeg(channels: Sequence[Channel]) -> str:
    for channel in channels:
        if channel.ends and channel.fault:
            return channel.fault
    labels = ", ".join(repr(channel.label) for channel in channels[:5])
    return f"none of its labels ({labels}{', …' * (len(channels) > 5)}) names an electrode"


def _usual_sfreq(eeg: Sequence[Channel]) -> float:
    named = [channel for channel in eeg if channel.ends] or eeg
    counts = Counter(channel.sfreq for channel in named)
    return max(counts, key=lambda sfreq: (counts[sfreq], sfreq))
