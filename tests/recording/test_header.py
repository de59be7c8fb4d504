"""A damaged header gives the right result or a refusal that names the cause."""

import os
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import event, example, given, settings
from hypothesis import strategies as st

from eegcp_ui.errors import RecordingError
from eegcp_ui.recording import open_recording
from eegcp_ui.recording.filters import Filters
from eegcp_ui.recording.montages import montages_for
from eegcp_ui.recording.page import read_page
from eegcp_ui.recording.trends import trend
from tests.edf_files import FIELDS, noise, set_fields, write_edf

MUTATIONS = int(os.environ.get("EEGCP_TEST_MUTATIONS", "200"))
SFREQ = 64
WAVES = noise(["Fz", "Cz", "Pz", "ECG"], 12, SFREQ)
ODD_TEXT = [
    *(b"", b"0", b"-1", b"1", b"2", b"63", b"0.5", b"1,5", b"1e-9", b"1e308", b"1e999", b"nan"),
    *(b"inf", b"99999999", b"-9999999", b"1_0", b"0x10", b"Cz", b"mV", b"EDF+D", b"\xffBIOSEMI"),
    *(b"EDF Annotations", b"Startdate", b"Startdate 31-DEC-9999", b"Startdate 1-JAN-" + b"9" * 30),
]
FIELD_EDITS = st.dictionaries(
    st.sampled_from(list(FIELDS)),
    st.sampled_from(ODD_TEXT) | st.binary(max_size=8) | st.integers(-9, 9999),
    min_size=1,
    max_size=3,
)


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    kinds = [{"annotations": None}, {}, {"onsets": np.r_[0:6, 9:15], "annotations": [(1, 2, "a")]}]
    return [
        write_edf(folder / f"{number}{suffix}", WAVES, sfreq=SFREQ, **options)
        for number, options in enumerate(kinds)
        for suffix in (".edf", ".bdf")
    ]


def use(path):
    """Do what the dashboard does, and check what must hold for any file that opens."""
    recording = open_recording(path, require_eeg=False)
    edges = np.ravel(recording.segments)
    assert edges[0] == 0
    assert (np.diff(edges) > 0).all()
    assert all(np.isfinite([it.onset_s, it.duration_s]).all() for it in recording.annotations)
    assert len(recording.sample_hash()) == 64
    for channel in recording.channels:
        data = recording.read([channel.label], *recording.segments[0]).data
        assert np.isfinite(data).all()
    for montage in montages_for(recording, ["Fz-Cz"]):
        traces = read_page(recording, montage.rows, -1, 9, Filters(notch_hz=50), 200)
        assert not any(np.isinf(trace.values).any() for trace in traces)
    assert not np.isinf(trend(recording, 0, 3)).any()
    return recording


@settings(max_examples=MUTATIONS)
@given(st.integers(0, 5), st.integers(0, 4), FIELD_EDITS)
@example(0, 0, {"record_s": 63})
def test_mutated_fields(originals, which, signal, edits):
    original = originals[which]
    path = original.with_name("mutated")
    path.write_bytes(original.read_bytes())
    signal %= 4 if which < 2 else 5
    try:
        recording = use(set_fields(path, [signal], **edits))
    except RecordingError:
        event("refused")
        return
    moves_the_samples = {"version", "header_bytes", "n_signals", "n_samples", "record_s"}
    if signal > 1 and not edits.keys() & {*moves_the_samples, "label"}:
        data = recording.read(["Fz-Cz"]).data[0]
        np.testing.assert_allclose(data[np.isfinite(data)], WAVES["Fz"] - WAVES["Cz"], atol=0.11)


@settings(max_examples=MUTATIONS)
@given(st.integers(0, 5), st.data())
def test_mutated_bytes(originals, which, data):
    content = bytearray(originals[which].read_bytes())
    onsets = [at for at in range(len(content)) if content[at : at + 2] == b"\x14\x14"]
    places = st.integers(0, 1535) | st.sampled_from([at - 2 for at in onsets] or [0])
    for at, new in data.draw(st.dictionaries(places, st.binary(max_size=4), max_size=5)).items():
        content[at : at + data.draw(st.sampled_from([len(new), len(new), 1]))] = new
    path = originals[which].with_name("mutated")
    path.write_bytes(content[: data.draw(st.none() | st.integers(0, len(content)))])
    with suppress(RecordingError):
        use(path)
        event("opened")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"version": "PK"}, "not an EDF"),
        ({"n_signals": 9999}, "9999, and the limit"),
        ({"n_signals": 7}, "number of signals"),
        ({"n_signals": "two"}, "number of signals"),
        ({"n_samples": 99999999}, "no data"),
        ({"n_samples": 255}, "do not lie where"),
        ({"record_s": 0}, "record duration"),
        ({"record_s": 0.001}, "sampling rate"),
        ({"record_s": 99999}, "31 days"),
    ],
)
def test_refusals_name_the_cause(tmp_path, fields, cause):
    with pytest.raises(RecordingError, match=cause):
        open_recording(set_fields(write_edf(tmp_path / "a.edf"), **fields))


@pytest.mark.parametrize(
    "fields",
    [
        *({"n_records": count} for count in (-1, 0, 7, 99999999, "")),
        *({"header_bytes": size} for size in (256, 9999, "")),
        {"record_s": "1,000"},
        {"physical_min": "-3200,0", "physical_max": b"3.2E+3\0\0"},
        {"physical_min": 3200, "physical_max": -3200, "digital_min": 32767, "digital_max": -32768},
    ],
)
def test_harmless_faults_change_nothing(tmp_path, fields):
    path = write_edf(tmp_path / "a.edf")
    wanted = open_recording(path).read(["Fp1"]).data
    np.testing.assert_allclose(
        open_recording(set_fields(path, **fields)).read(["Fp1"]).data, wanted
    )
