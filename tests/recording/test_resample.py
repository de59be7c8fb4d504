import numpy as np
import pytest

from eegcp_ui.recording import open_recording
from eegcp_ui.recording.resample import read_seconds
from tests.edf_files import noise, write_edf


def tones(times, freqs_hz):
    return sum(50 * np.sin(2 * np.pi * hz * times + hz) for hz in freqs_hz)


def resampled(path, start_s, count, sfreq, cutoff_hz):
    recording = open_recording(path)
    seconds = read_seconds(recording, ["Fpz-Cz"], start_s, count, recording.segments[0])
    return seconds.resampled(sfreq, cutoff_hz).ravel()


@pytest.mark.parametrize("start_s", [2, 3.217])
@pytest.mark.parametrize("sfreq", [100, 160, 173.5, 250, 256, 500])
def test_slow_tones_are_kept_and_fast_ones_removed(tmp_path, sfreq, start_s):
    signal = 300 + tones(np.arange(round(20 * sfreq)) / sfreq, [0.7, 9, 27, 38, 47])
    path = write_edf(tmp_path / "a.edf", {"Fpz-Cz": signal}, sfreq=sfreq, record_s=2)
    expected = 300 + tones(start_s + np.arange(12 * 64) / 64, [0.7, 9, 27])
    np.testing.assert_allclose(resampled(path, start_s, 12, 64, 32), expected, atol=2)


def test_a_high_cutoff_takes_every_fifth_sample_up_to_both_ends(tmp_path):
    signals = noise(["Fpz-Cz"], 30, 100)
    path = write_edf(tmp_path / "a.edf", signals, sfreq=100)
    np.testing.assert_allclose(resampled(path, 0, 30, 20, 50), signals["Fpz-Cz"][::5], atol=0.06)
