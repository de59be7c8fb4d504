"""Simulated recordings of any length, for timing."""

from pathlib import Path

from tests.edf_files import SCALP, noise, set_fields, write_edf

_BLOCK_S = 600
_MORE = "A1 A2 " + " ".join(f"{row}{n}" for row in ("FC", "CP") for n in range(1, 7))

# Name: channels, rate, seconds.
SIZES = {
    "30 s": (21, 256, 30),
    "1 hour": (21, 256, 3600),
    "72 hours": (21, 256, 72 * 3600),
    "1 hour, 64 × 500 Hz": (64, 500, 3600),
}


def recording(name: str, folder: Path) -> Path:
    """The file of this size in `folder`. One that is there already is used as it is."""
    channels, sfreq, duration_s = SIZES[name]
    path = folder / f"{channels}ch-{sfreq}Hz-{duration_s}s.edf"
    if not path.exists():
        labels = [*SCALP, *_MORE.split(), *(f"EEG X{n}" for n in range(channels))][:channels]
        _write(path, labels, sfreq, duration_s)
    return path


def _write(path, labels, sfreq, duration_s):
    """Ten minutes of noise, repeated. Plain EDF has no time stamps, so records can be copied."""
    block_s, draft = min(_BLOCK_S, duration_s), path.with_suffix(".partial.edf")
    write_edf(draft, noise(labels, block_s, sfreq), sfreq=sfreq, annotations=None)
    set_fields(draft, n_records=duration_s)
    records = draft.read_bytes()[256 * (len(labels) + 1) :]
    with draft.open("ab") as file:
        for _ in range(duration_s // block_s - 1):
            file.write(records)
    draft.rename(path)
