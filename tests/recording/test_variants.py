"""One simulated recording saved in many ways, and files from other programs."""

import json
from datetime import datetime

import edfio
import mne
import numpy as np
import pytest
from scipy.signal import resample

from eegcp_ui.errors import RecordingError
from eegcp_ui.recording import open_recording
from eegcp_ui.recording.electrodes import split_label


def check_refusal(path, expected):
    with pytest.raises(RecordingError) as refusal:
        open_recording(path)
    assert any(words.lower() in str(refusal.value).lower() for words in expected["message_has_any"])


def check_times(recording, expected):
    assert recording.start == (expected["start"] and datetime.fromisoformat(expected["start"]))
    assert recording.sfreq == expected["sfreq"]
    assert recording.duration_s == expected["duration_s"]
    assert [list(gap) for gap in recording.gaps] == expected["gaps"]
    for note, wanted in zip(recording.annotations, expected["annotations"], strict=True):
        assert (note.onset_s, note.duration_s) == (wanted["onset_s"], wanted["duration_s"])
        assert all(a in (b, "\ufffd") for a, b in zip(note.text, wanted["text"], strict=True))


def check_samples(recording, expected, reference):
    electrodes = sorted({end for pair in expected["pairs"] for end in pair.split("-")})
    names = expected["pairs"] + electrodes * expected["referential"]
    truth = np.array(
        [
            reference[first] - (reference[second] if second else 0)
            for first, _, second in (name.partition("-") for name in names)
        ]
    )
    truth = resample(truth, 40 * expected["sfreq"], axis=1)
    for start_s, stop_s in expected["gaps"]:
        truth[:, round(start_s * recording.sfreq) : round(stop_s * recording.sfreq)] = np.nan
    for start_s, stop_s in [(0, recording.duration_s), (10.5, 20.5)]:
        wanted = truth[:, round(start_s * recording.sfreq) : round(stop_s * recording.sfreq)]
        got = recording.read(names, start_s, stop_s).data
        np.testing.assert_allclose(got, wanted, atol=expected["tolerance_uv"])
    for pair in expected.get("unavailable", []):
        assert not recording.has(pair)
        with pytest.raises(RecordingError, match=pair):
            recording.read([pair], 0, 1)
    for name in expected.get("flat", []):
        assert np.ptp(recording.read([name]).data) == 0
    assert set(expected.get("literal_labels", [])) <= {c.label for c in recording.channels}


def test_each_variant_gives_what_is_expected(edf_variants, subtests):
    raw = mne.io.read_raw_edf(edf_variants / "reference.edf", verbose="error")
    reference = dict(zip(raw.ch_names, raw.get_data() * 1e6, strict=True))
    table = json.loads((edf_variants / "expected.json").read_text(encoding="utf-8"))
    assert len(table) > 50
    for name, expected in table.items():
        with subtests.test(name):
            if expected["expect"] == "refuse":
                check_refusal(edf_variants / name, expected)
            else:
                recording = open_recording(edf_variants / name)
                check_times(recording, expected)
                check_samples(recording, expected, reference)


def test_vendor_files_agree_with_mne(real_eeg, subtests):
    paths = sorted((real_eeg / "vendor").glob("*.?df"))
    assert len(paths) == 9
    for path in paths:
        with subtests.test(path.name):
            recording = open_recording(path)
            raw = mne.io.read_raw(path, verbose="error")
            read_with_edfio = edfio.read_bdf if path.suffix == ".bdf" else edfio.read_edf
            ours = [channel.label for channel in recording.channels]
            labels = [label for label in raw.ch_names if split_label(label) and label in ours]
            wanted = raw.get_data(labels) * 1e6
            data = recording.read(labels).data
            joined = data[:, np.isfinite(data[0])]  # as MNE joins the records around a gap
            np.testing.assert_allclose(joined, wanted, atol=0.05)
            texts = [note.text for note in recording.annotations]
            assert sorted(texts) == sorted(note.text for note in read_with_edfio(path).annotations)
