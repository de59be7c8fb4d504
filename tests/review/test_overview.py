import numpy as np
import pytest

from eegcp_ui import open_recording
from eegcp_ui.recording import trends
from eegcp_ui.review.overview import Overview
from eegcp_ui.review.store import Store
from tests.edf_files import noise, write_edf


@pytest.fixture(scope="module")
def overview(tmp_path_factory):
    signals = noise(["C3", "C4"], 1920, 64)
    signals["C3"][1000 * 64 : 1100 * 64] *= 3
    path = write_edf(tmp_path_factory.mktemp("trends") / "a.edf", signals, sfreq=64)
    overview = Overview(open_recording(path), Store())
    for chunk in overview.pending():
        overview.compute(chunk)
    return overview


@pytest.mark.parametrize(
    ("start_s", "stop_s", "width"),
    [(0, 1920, 16), (0, 1920, 96), (880, 1120, 24), (1860, 1920, 30)],
)
def test_a_pixel_is_the_mean_power_beneath_it(overview, start_s, stop_s, width):
    decibels = trends.trend(overview.recording, start_s // 2, (stop_s - start_s) // 2)
    power = 10 ** (decibels.clip(*trends.DB_RANGE) / 10)
    expected = 10 * np.log10(power.reshape(width, -1, *power.shape[1:]).mean(axis=1))
    shown = -10 + 35 * (overview.image(start_s, stop_s, width) - 1.0) / 254
    assert shown == pytest.approx(expected, abs=0.2)


def test_what_is_not_computed_is_blank(overview):
    partial = Overview(overview.recording, Store())
    partial.compute(1)
    assert partial.image(0, 1800, 4).any(axis=(1, 2)).tolist() == [False, False, True, True]


def test_frequencies_end_below_half_the_rate(tmp_path):
    path = write_edf(tmp_path / "slow.edf", noise(["C3", "C4"], 120, 20), sfreq=20)
    overview = Overview(open_recording(path), Store())
    overview.compute(0)
    assert overview.freqs_hz[-1] == 9.5
    for width in (2, 30):
        image = overview.image(0, 120, width)
        assert image.shape == (width, 2, 19)
        assert (image > 1).all()
