"""Montages and filters, against MNE's on the whole file."""

import mne
import numpy as np
import pytest

from eegcp_ui.errors import RecordingError
from eegcp_ui.recording import open_recording
from eegcp_ui.recording.filters import NO_FILTERS, Filters
from eegcp_ui.recording.montages import LONGITUDINAL, montages_for
from eegcp_ui.recording.page import read_page
from tests.edf_files import SCALP, noise, write_edf


def rows_of(recording, name):
    return next(it.rows for it in montages_for(recording, LONGITUDINAL) if it.name == name)


def page(recording, start_s, stop_s, filters, montage="recorded", max_points=10**6):
    traces = read_page(recording, rows_of(recording, montage), start_s, stop_s, filters, max_points)
    return np.array([trace.values for trace in traces])


def relative_rms(got, wanted):
    return (np.linalg.norm(got - wanted, axis=1) / np.linalg.norm(wanted, axis=1)).max()


@pytest.mark.parametrize("sfreq", [250, 512])
@pytest.mark.parametrize(
    "filters",
    [
        Filters(),
        Filters(0.1, 100, 60),
        Filters(5, 15),
        Filters(1.6, None, 50),
        Filters(None, 35),
        Filters(None, None, 50),
    ],
)
def test_filters_agree_with_mne_at_the_edges_of_pages_and_of_the_file(tmp_path, sfreq, filters):
    path = write_edf(tmp_path / "a.edf", noise(["Cz", "Pz"], 80, sfreq), sfreq=sfreq)
    raw = mne.io.read_raw_edf(path, preload=True, verbose="error")
    raw.filter(filters.low_hz, filters.high_hz, verbose="error")
    if filters.notch_hz:
        raw.notch_filter(filters.notch_hz, verbose="error")
    for start_s in (0, 37, 70):
        got = page(open_recording(path), start_s, start_s + 10, filters)
        wanted = raw.get_data(start=start_s * sfreq, stop=(start_s + 10) * sfreq) * 1e6
        for part in (np.s_[:], np.s_[:25], np.s_[-25:]):
            assert relative_rms(got[:, part], wanted[:, part]) < 1e-4


@pytest.mark.parametrize("montage", ["longitudinal", "transverse", "average", "model"])
def test_montages_agree_with_mne(tmp_path, montage):
    recording = open_recording(write_edf(tmp_path / "a.edf"))
    raw = mne.io.read_raw_edf(recording.path, preload=True, verbose="error")
    names = [row.name for row in rows_of(recording, montage)]
    firsts, seconds = map(list, zip(*(name.split("-") for name in names), strict=True))
    if montage == "average":
        wanted = raw.set_eeg_reference("average", verbose="error").get_data(firsts)
    else:
        wanted = mne.set_bipolar_reference(raw, firsts, seconds, verbose="error").get_data(names)
    assert len(names) == (19 if montage == "average" else 18)
    assert relative_rms(page(recording, 0, 30, NO_FILTERS, montage), wanted * 1e6) < 1e-4


@pytest.mark.parametrize(
    ("labels", "montages"),
    [
        (SCALP, ["longitudinal", "transverse", "average", "recorded", "model"]),
        (LONGITUDINAL, ["longitudinal", "recorded", "model"]),
        (["EEG Fpz-Cz", "EEG Pz-Oz"], ["recorded"]),
    ],
)
def test_only_the_montages_that_a_file_can_give_are_offered(tmp_path, labels, montages):
    recording = open_recording(write_edf(tmp_path / "a.edf", noise(labels, 1)))
    assert [montage.name for montage in montages_for(recording, LONGITUDINAL)] == montages


def test_longitudinal_shows_the_pairs_there_are_and_then_the_ecg(tmp_path):
    recording = open_recording(write_edf(tmp_path / "a.edf", noise(["EKG", *SCALP[:-2]], 1)))
    rows = rows_of(recording, "longitudinal")
    assert [row.name for row in rows] == [pair for pair in LONGITUDINAL if "O" not in pair] + [
        "EKG"
    ]
    assert [row.side for row in rows[::3]] == ["left", "right", "left", "right", "midline"]
    assert [row.chain for row in rows] == [0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5]


def test_no_filter_crosses_a_gap(tmp_path):
    wave = noise(["Cz"], 20)["Cz"]
    before = write_edf(tmp_path / "before.edf", {"Cz": wave[:2560]})
    wave[2560:] += 2000
    paused = write_edf(tmp_path / "paused.edf", {"Cz": wave}, onsets=np.r_[0:10, 11:21])
    (got,) = page(open_recording(paused), -1, 22, Filters())
    np.testing.assert_allclose(got[256:2816], page(open_recording(before), 0, 10, Filters())[0])
    assert np.flatnonzero(np.isnan(got).reshape(23, 256).any(axis=1)).tolist() == [0, 11, 22]


def test_the_offset_and_drift_of_a_dc_amplifier_do_not_show(tmp_path):
    wave = noise(["Cz"], 2)["Cz"]
    signals = {"Cz": wave, "Pz": wave + np.linspace(200_000, 200_900, 512)}
    recording = open_recording(write_edf(tmp_path / "a.bdf", signals, limit=262_144))
    np.testing.assert_allclose(*page(recording, 0, 2, Filters()), atol=0.2)


def test_a_filter_at_or_over_nyquist_is_not_applied(tmp_path):
    recording = open_recording(write_edf(tmp_path / "a.edf", sfreq=100))
    wanted = page(recording, 0, 10, Filters(0.5, None))
    np.testing.assert_array_equal(page(recording, 0, 10, Filters(0.5, 50, 60)), wanted)


def test_what_is_no_voltage_keeps_its_level_and_rate(tmp_path):
    signals = {**noise(["Cz"]), "SpO2": np.full(30, 97)}
    options = {"sfreq": {"Cz": 256, "SpO2": 1}, "unit": {"Cz": "uV", "SpO2": "%"}}
    recording = open_recording(write_edf(tmp_path / "a.edf", signals, **options))
    _, trace = read_page(recording, rows_of(recording, "recorded"), 2.5, 7.5, Filters(), 999)
    assert (trace.start_s, trace.step_s) == (2, 1)
    np.testing.assert_allclose(trace.values, [97] * 6, atol=0.1)


def test_one_sample_spikes_survive_a_minute_long_page_in_order(tmp_path):
    wave = np.zeros(60 * 256)
    wave[[7001, 7003]] = 300, -200
    recording = open_recording(write_edf(tmp_path / "a.edf", {"Cz": wave}))
    (trace,) = read_page(recording, rows_of(recording, "recorded"), 0, 60, NO_FILTERS, 1001)
    peak = trace.values.argmax()
    assert len(trace.values) <= 1001
    np.testing.assert_allclose(trace.values[peak : peak + 2], [300, -200], atol=0.1)
    assert trace.start_s + peak * trace.step_s == pytest.approx(7001 / 256, abs=2 * trace.step_s)


@pytest.mark.parametrize("band", [(0, 70), (-1, 70), (np.nan, 70), (30, 15)])
def test_impossible_filters_are_refused(band):
    with pytest.raises(RecordingError, match="filter"):
        Filters(*band)
