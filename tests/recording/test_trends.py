import numpy as np
import pytest
from mne.time_frequency import psd_array_multitaper

from eegcp_ui.recording import open_recording
from eegcp_ui.recording.montages import CHAINS
from eegcp_ui.recording.trends import FREQS_HZ, trend, trend_columns, trend_rows
from tests.edf_files import SCALP, noise, write_edf


@pytest.mark.parametrize("sfreq", [160, 256, 500])
def test_power_agrees_with_the_multitaper_of_mne(tmp_path, sfreq):
    recording = open_recording(write_edf(tmp_path / "a.edf", sfreq=sfreq))
    columns = trend(recording, 0, 15)
    for row, title in enumerate(trend_rows(recording)):
        for column, start_s in [(0, 0), (5, 9), (14, 26)]:
            data = recording.read(CHAINS[title], start_s, start_s + 4).data.astype(float)
            power, freqs = psd_array_multitaper(
                data, sfreq, bandwidth=1, normalization="full", verbose="error"
            )
            wanted = 10 * np.log10(power.mean(axis=0)[np.isin(freqs.round(6), FREQS_HZ)])
            np.testing.assert_allclose(columns[column, row], wanted, atol=0.1)


def test_windows_stay_between_gaps_whatever_the_chunking(tmp_path):
    onsets = np.r_[0:10, 14:17, 20:151]
    signals = noise(duration_s=len(onsets))
    recording = open_recording(write_edf(tmp_path / "a.edf", signals, onsets=onsets))
    assert trend_columns(recording) == 76
    whole = trend(recording, 0, 77)
    assert np.flatnonzero(np.isnan(whole).any(axis=(1, 2))).tolist() == [5, 6, 7, 8, 9, 76]
    parts = [trend(recording, first, 7) for first in range(0, 77, 7)]
    np.testing.assert_allclose(np.concatenate(parts), whole, atol=1e-3)


@pytest.mark.parametrize(
    ("labels", "rows"),
    [
        (SCALP[:-2], tuple(CHAINS)[:4]),
        (["F3", "C3", "F4", "C4"], ("Left hemisphere", "Right hemisphere")),
        (["C3-A2", "C4-A1", "O1-A2"], ("Left hemisphere", "Right hemisphere")),
        (["EEG Fpz-Cz", "EEG Pz-Oz"], ("EEG Fpz-Cz", "EEG Pz-Oz")),
        ([f"EEG {number}" for number in range(9)], ("All EEG",)),
        (["ECG"], ()),
    ],
)
def test_rows_fall_back_to_what_the_file_has(tmp_path, labels, rows):
    path = write_edf(tmp_path / "a.edf", noise(labels, 4, 20), sfreq=20)
    recording = open_recording(path, require_eeg=False)
    assert trend_rows(recording) == rows
    power = trend(recording, 0, 2)
    assert power.shape == (2, len(rows), len(FREQS_HZ))
    assert (np.isfinite(power) == (FREQS_HZ < 10)).all()
