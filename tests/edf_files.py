"""Small simulated EDF and BDF files, for any test.

write_edf(tmp_path / "a.edf")                                  # 19 electrodes of noise, 30 s
write_edf(path, noise(["Fp1-F7"], 60, 200), sfreq=200, annotations=[(10, 5, "seizure")])
write_edf(path, noise(duration_s=20), onsets=[*range(10), *range(15, 25)])  # a gap at 10-15 s
"""

from datetime import datetime
from pathlib import Path

import edfio
import numpy as np

SCALP = "Fp1 Fp2 F7 F3 Fz F4 F8 T3 C3 Cz C4 T4 T5 P3 Pz P4 T6 O1 O2".split()  # noqa: SIM905
START = datetime(2021, 3, 5, 9, 41, 17)

_FILE_FIELDS = {
    "version": 8, "patient": 80, "recording": 80, "date": 8, "time": 8, "header_bytes": 8,
    "reserved": 44, "n_records": 8, "record_s": 8, "n_signals": 4,
}  # fmt: skip
_SIGNAL_FIELDS = {
    "label": 16, "transducer": 80, "unit": 8, "physical_min": 8, "physical_max": 8,
    "digital_min": 8, "digital_max": 8, "prefilter": 80, "n_samples": 8,
}  # fmt: skip
FIELDS = _FILE_FIELDS | _SIGNAL_FIELDS


def noise(labels=SCALP, duration_s=30, sfreq=256, seed=0):
    """About 20 µV of noise for each label, stronger at low frequencies as EEG is."""
    n_samples = round(duration_s * sfreq)
    white = np.random.default_rng(seed).standard_normal((len(labels), n_samples))
    tilt = 1 / np.sqrt(1 + np.fft.rfftfreq(n_samples, 1 / sfreq) ** 1.5)
    waves = np.fft.irfft(np.fft.rfft(white) * tilt, n_samples)
    return dict(zip(labels, 20 * waves / waves.std(), strict=True))


def write_edf(
    path, signals=None, *, sfreq=256, unit="uV", limit=3200, annotations=(), onsets=None, record_s=1
):
    """Write {label: samples} or a list of such pairs; a path that ends in .bdf gives a BDF.

    `sfreq`, `unit` and `limit` (of the range) are one value, or a dict by label. `annotations` are
    (onset_s, duration_s, text); None gives a plain EDF. `onsets`, one a record, give an EDF+D.
    """
    path = Path(path)
    signals = noise(sfreq=sfreq) if signals is None else signals
    bdf = path.suffix.lower() == ".bdf"
    file_type, signal_type = (edfio.Bdf, edfio.BdfSignal) if bdf else (edfio.Edf, edfio.EdfSignal)

    def of(value, label):
        return value[label] if isinstance(value, dict) else value

    stored = [
        signal_type(
            np.clip(samples, -of(limit, label), of(limit, label)).astype(float),
            of(sfreq, label),
            label=label,
            physical_dimension=of(unit, label),
            physical_range=(-of(limit, label), of(limit, label)),
        )
        for label, samples in (signals.items() if isinstance(signals, dict) else signals)
    ]
    notes = [edfio.EdfAnnotation(*note) for note in annotations or ()]
    file_type(
        stored,
        recording=edfio.Recording(startdate=START.date(), equipment_code="Simulated"),
        starttime=START.time(),
        data_record_duration=record_s,
        annotations=notes if onsets is None and annotations is not None else None,
    ).write(path)
    if onsets is not None:
        records = [f"{onset:+.7f}\x14\x14\0" for onset in onsets]
        records[0] += "".join(f"{at:+}\x15{span}\x14{text}\x14\0" for at, span, text in notes)
        add_annotation_signal(path, [record.encode() for record in records])
        set_fields(path, reserved="BDF+D" if bdf else "EDF+D")
    return path


def add_annotation_signal(path, records):
    """Append an annotation signal with exactly these bytes in each data record."""
    content = path.read_bytes()
    count, bdf = int(content[252:256]), content[0] == 255
    width = 6 * (max(map(len, records)) // 6 + 1)
    new = [f"{'BDF' if bdf else 'EDF'} Annotations", "", "", -1, 1, -32768, 32767, ""]
    new += [width // (3 if bdf else 2), ""]
    header, at = content[:256], 256
    for value, size in zip(new, [*_SIGNAL_FIELDS.values(), 32], strict=True):
        header += content[at : at + size * count] + str(value).encode().ljust(size)
        at += size * count
    samples = np.frombuffer(content[at:], np.uint8).reshape(len(records), -1)
    notes = np.array(records, f"S{width}").view(np.uint8).reshape(len(records), -1)
    path.write_bytes(header + np.hstack([samples, notes]).tobytes())
    set_fields(path, n_signals=count + 1, header_bytes=len(header))


def set_fields(path, signals=(0,), **values):
    """Overwrite header fields (see FIELDS) in place; a signal's field for each of `signals`."""
    content = bytearray(path.read_bytes())
    count, at = int(content[252:256]), 0
    for name, size in FIELDS.items():
        per_signal = name in _SIGNAL_FIELDS
        if name in values:
            text = values[name] if isinstance(values[name], bytes) else str(values[name]).encode()
            for index in signals if per_signal else [0]:
                content[at + index * size : at + (index + 1) * size] = text[:size].ljust(size)
        at += size * (count if per_signal else 1)
    path.write_bytes(content)
    return path
