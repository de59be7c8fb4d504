import numpy as np
import torch
from scipy import stats

from eegcp_ui.model.bands import BANDS
from eegcp_ui.model.texture import FEATURES, texture


def test_skew_and_kurtosis_are_scipys_whatever_the_offset():
    signal = 30 * np.random.default_rng(0).gamma(2, size=(2, 3, 600))
    parts = texture(torch.tensor(signal + 500), torch.zeros(2, 3, 17, BANDS))
    assert sum(part.shape[-1] for part in parts) == FEATURES
    shape = parts[3].numpy()
    np.testing.assert_allclose(np.sinh(shape[..., 0] / 2), stats.skew(signal, axis=-1), rtol=1e-3)
    kurtosis = np.exp((shape[..., 2] + 2.5) / 2) - 0.1
    np.testing.assert_allclose(kurtosis, stats.kurtosis(signal, axis=-1, fisher=False), rtol=1e-3)
