"""Units, references, repeated labels and mixed rates."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eegcp_ui.errors import RecordingError
from eegcp_ui.recording import open_recording
from tests.edf_files import SCALP, noise, set_fields, write_edf

WAVES = noise([*SCALP, "A1", "A2", "LE", "REF"], duration_s=4)


def difference(pair):
    first, second = pair.split("-")
    return WAVES[first] - WAVES[second]


def with_pairs(path, pairs):
    return open_recording(write_edf(path, {pair: difference(pair) for pair in pairs}))


@pytest.mark.parametrize(
    ("unit", "per_microvolt"),
    [
        *((unit, 1) for unit in (b"uV", b"UV", b" u V", b"[uV]", b"uVolt", b"microV", b"?V", b"")),
        *(("µV".encode(codec), 1) for codec in ("latin-1", "utf-8", "cp437")),
        *(("\u03bcV".encode(codec), 1) for codec in ("utf-8", "shift-jis", "gbk")),
        (b"uV\0\0\0\0\0\0", 1),
        *[(b"nV", 1e3), (b"mV", 1e-3), (b"MV", 1e-3), (b"V", 1e-6), (b"Volts", 1e-6)],
    ],
)
def test_voltages_become_microvolts(tmp_path, unit, per_microvolt):
    signals = {"C3": WAVES["C3"] * per_microvolt}
    path = set_fields(write_edf(tmp_path / "a.edf", signals, limit=500 * per_microvolt), unit=unit)
    np.testing.assert_allclose(open_recording(path).read(["C3"]).data[0], WAVES["C3"], atol=0.02)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"unit": "", "physical_min": -3, "physical_max": 3}, "no unit"),
        ({"unit": "", "physical_min": -32768, "physical_max": 32767}, "no unit"),
        ({"unit": "mmHg"}, "no voltage"),
        ({"physical_min": 0, "physical_max": 0}, "range"),
        ({"digital_min": 32767}, "range"),
        ({"physical_max": "nan"}, "range"),
    ],
)
def test_numbers_that_may_not_be_microvolts_are_never_given_as_eeg(tmp_path, fields, cause):
    path = write_edf(tmp_path / "a.edf", {"Fp1-F7": WAVES["Fp1"], "F7-T3": WAVES["F7"]})
    with pytest.raises(RecordingError, match=cause):
        open_recording(set_fields(path, **fields)).read(["Fp1-F7"])
    with pytest.raises(RecordingError, match=f"no EEG.*{cause}"):
        open_recording(set_fields(path, [1], **fields))
    assert len(open_recording(path, require_eeg=False).channels) == 2


NODES = st.sampled_from(["Fp1", "F7", "T3", "C3", "Cz", "A1"])


@given(st.sets(st.tuples(NODES, NODES | st.sampled_from(["LE", "REF"])), min_size=1), NODES, NODES)
def test_a_pair_is_given_exactly_when_it_is_a_sum_of_channels(tmp_path_factory, edges, a, b):
    pairs = ["-".join(edge) for edge in sorted(edges)]
    recording = with_pairs(tmp_path_factory.mktemp("graph") / "a.edf", pairs)
    stored, wanted = np.array([difference(pair) for pair in pairs]).T, difference(f"{a}-{b}")
    possible = np.allclose(stored @ np.linalg.lstsq(stored, wanted)[0], wanted)
    if a != b:
        assert recording.has(f"{a}-{b}") == possible
    if recording.has(f"{a}-{b}"):
        np.testing.assert_allclose(recording.read([f"{a}-{b}"]).data[0], wanted, atol=0.3)


def test_references_that_differ_under_one_name_do_not_cancel(tmp_path):
    labels = ["F3-Ipsi", "C3-Ipsi", "C4-Ipsi", "P3-Src", "O1-Src"]
    recording = open_recording(write_edf(tmp_path / "a.edf", noise(labels)))
    assert [recording.has(pair) for pair in ("F3-C3", "C3-C4", "P3-O1")] == [True, False, False]


def test_a_bipolar_file_has_no_single_electrodes(tmp_path):
    with pytest.raises(RecordingError, match="only in bipolar"):
        with_pairs(tmp_path / "a.edf", ["Fp1-F7", "F7-T3"]).read(["Fp1"])


def test_numbered_contacts_are_not_taken_for_scalp_electrodes(tmp_path):
    path = write_edf(tmp_path / "a.edf", noise([f"C{n}" for n in range(1, 17)], 1))
    assert not open_recording(path, require_eeg=False).has("C3-C4")


def test_a_repeated_electrode_is_used_only_if_its_copies_agree(tmp_path):
    altered = WAVES["T4"].copy()
    altered[700] += 5
    signals = [(name, WAVES[name]) for name in ("F8", "T4")]
    assert open_recording(write_edf(tmp_path / "a.edf", [*signals, signals[1]])).has("F8-T4")
    recording = open_recording(write_edf(tmp_path / "b.edf", [*signals, ("T4", altered)]))
    for name in ("F8-T4", "T4"):
        with pytest.raises(RecordingError, match="more than once"):
            recording.read([name])
    np.testing.assert_allclose(recording.read(["T4 (2)"]).data[0], altered, atol=0.1)


def test_mixed_rates_are_read_at_the_rate_of_the_eeg(tmp_path):
    def tone(sfreq):
        return 1000 + 50 * np.sin(2 * np.pi * 7 * np.arange(10 * sfreq) / sfreq)

    rates = {"Fz": 256, "Cz": 256, "Pz": 200, "ECG": 1024}
    signals = {label: tone(sfreq) for label, sfreq in rates.items()}
    recording = open_recording(write_edf(tmp_path / "a.edf", signals, sfreq=rates))
    assert (recording.sfreq, recording.read(["ECG"]).sfreq) == (256, 1024)
    data = recording.read(["Pz", "ECG", "Cz-Pz"], 2.25, 5).data
    np.testing.assert_allclose(data, np.outer([1, 1, 0], tone(256)[576:1280]), atol=0.3)
