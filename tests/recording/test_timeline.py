"""Start times, gaps and annotations."""

from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eegcp_ui.errors import RecordingError
from eegcp_ui.recording import Annotation, limits, open_recording, opening
from tests.edf_files import START, add_annotation_signal, noise, set_fields, write_edf

SFREQ = 100


def with_onsets(path, onsets, **options):
    signals = noise(["Cz"], len(onsets), SFREQ)
    return write_edf(path, signals, sfreq=SFREQ, onsets=onsets, **options), signals["Cz"]


@pytest.mark.parametrize(
    ("fields", "start"),
    [
        ({"date": "02.01.85", "recording": ""}, START.replace(1985, 1, 2)),
        ({"date": "31.12.84", "recording": "Startdate X X X X"}, START.replace(2084, 12, 31)),
        ({"date": "05.03.79", "recording": "Startdate 05-MAR-1979 X X X"}, START.replace(1979)),
        ({"date": "05.03.yy", "recording": "Startdate 05-MAR-2090 X X X"}, START.replace(2090)),
        ({"date": "5/3/21", "recording": "Startdate 05-MRZ-2021", "time": " 9:41:17"}, START),
        ({"date": "30.02.21", "recording": ""}, None),
        ({"recording": "Startdate 05-MAR-" + "9" * 30}, START),
        ({"time": "25.00.00"}, None),
        ({"date": "01.01.85", "time": "00.00.00", "recording": "Startdate X X X X"}, None),
    ],
)
def test_start(tmp_path, fields, start):
    assert open_recording(set_fields(write_edf(tmp_path / "a.edf"), **fields)).start == start


@given(
    st.dictionaries(st.integers(1, 599), st.integers(7, 9000), max_size=5),
    st.sampled_from([".edf", ".bdf"]),
    st.floats(0, 590),
)
def test_samples_lie_at_their_onsets(tmp_path_factory, pauses_ms, suffix, start_s):
    onsets = np.arange(600) + np.cumsum([pauses_ms.get(i, 0) / 1000.1 for i in range(600)])
    path, samples = with_onsets(tmp_path_factory.mktemp("gaps") / f"a{suffix}", onsets + 0.25)
    recording = open_recording(path)
    assert recording.start == START + timedelta(seconds=0.25)
    gaps = [(onsets[i - 1] + 1, onsets[i]) for i in sorted(pauses_ms)]
    np.testing.assert_allclose(recording.gaps, gaps, atol=1e-6)
    wanted = np.full(round((onsets[-1] + 1) * SFREQ), np.nan)
    wanted[np.rint(onsets * SFREQ).astype(int).repeat(SFREQ) + np.arange(60_000) % SFREQ] = samples
    np.testing.assert_allclose(recording.read(["Cz"]).data[0], wanted, atol=0.1)
    part = recording.read(["Cz"], start_s, start_s + 10)
    first = round(part.start_s * SFREQ)
    np.testing.assert_allclose(part.data[0], wanted[first:][: part.data.size], atol=0.1)


def test_jitter_is_no_gap(tmp_path):
    onsets = np.r_[0:30, 32:62] + np.random.default_rng(0).uniform(-0.008, 0.008, 60)
    recording = open_recording(with_onsets(tmp_path / "a.edf", onsets)[0])
    np.testing.assert_allclose(recording.gaps, [(30, 32)], atol=0.02)


def test_onsets_are_believed_in_a_file_that_claims_to_be_continuous(tmp_path):
    path = set_fields(with_onsets(tmp_path / "a.edf", [0, 1, 5, 6])[0], reserved="EDF+C")
    assert open_recording(path).gaps == ((2, 5),)


@pytest.mark.parametrize("onsets", [[0, 0, 0], [0, 2, 1], [0, 0.5, 1.5]])
def test_impossible_onsets_matter_only_where_there_may_be_gaps(tmp_path, onsets):
    path, _ = with_onsets(tmp_path / "a.edf", onsets)
    with pytest.raises(RecordingError, match="overlap"):
        open_recording(path)
    assert open_recording(set_fields(path, reserved="EDF+C")).segments == ((0, 3),)


@pytest.mark.parametrize("read_at_once_bytes", [0, 10**6])
def test_annotations_of_every_signal_are_timed_from_the_first_sample(
    tmp_path, monkeypatch, read_at_once_bytes
):
    monkeypatch.setattr(opening, "_READ_AT_ONCE_BYTES", read_at_once_bytes)
    path, _ = with_onsets(tmp_path / "a.edf", [0.5, 1.5, 2.5], annotations=[(-1, 2, "before")])
    records = [
        b"+2\x151.5\x14one\x14two\nlines\x14\0+1,5\x14caf\xe9\x14\0",
        b"",
        b"+2.5\x14\x14+3\x14unended\x14\0",
    ]
    add_annotation_signal(path, records)
    assert open_recording(path).annotations == (
        Annotation(-1.5, 2, "before"),
        Annotation(1, 0, "caf\ufffd"),
        Annotation(1.5, 1.5, "one"),
        Annotation(1.5, 1.5, "two\nlines"),
        Annotation(2.5, 0, "unended"),
    )


def test_a_late_first_record_moves_the_start_past_midnight(tmp_path):
    path = set_fields(with_onsets(tmp_path / "a.edf", [2, 3])[0], time="23.59.59")
    assert open_recording(path).start == datetime(2021, 3, 6, 0, 0, 1)


def test_padding_after_the_last_record_is_not_eeg(tmp_path):
    path = write_edf(tmp_path / "a.edf")
    path.write_bytes(path.read_bytes() + bytes(50_000))
    assert open_recording(path).duration_s == 30


def test_too_many_annotations_are_refused(tmp_path):
    path, _ = with_onsets(tmp_path / "a.edf", [0])
    add_annotation_signal(path, [b"+0\x14" + b"x\x14" * (limits.MAX_ANNOTATIONS + 1)])
    with pytest.raises(RecordingError, match="more annotations"):
        open_recording(path)
