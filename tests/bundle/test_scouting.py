import numpy as np
import pytest

from eegcp_ui.bundle.scouting import played
from eegcp_ui.model.training import TrainingSet


@pytest.mark.parametrize(
    ("place", "speed", "expected_hz"), [(0, 1.5, 6), (0, 0.5, 2), (0, 3, 8), (1, 1.5, 4)]
)
def test_a_window_is_played_at_a_speed_that_it_and_its_sequel_allow(place, speed, expected_hz):
    tone = np.sin(2 * np.pi * 4 * np.arange(960) / 64).astype(np.float32)
    waveforms = np.stack([tone, tone * np.nan]).reshape(2, 3, 320).transpose(1, 0, 2).copy()
    waveforms[2] *= 100  # another patient's, or another class's
    data = TrainingSet(waveforms, np.array([0, 1]), np.array([1, 1]), np.ones(2), np.ones(2) / 2)
    sound, left_out = played(data, place, speed, np.random.default_rng(0))
    assert np.abs(np.fft.rfft(sound)).argmax() / 5 == expected_hz
    assert np.abs(sound).max() < 1.1
    assert np.isnan(left_out).all()
