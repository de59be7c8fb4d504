import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import periodogram

from eegcp_ui.corpora.simulator.rhythms import rhythm
from eegcp_ui.recording.montages import LONGITUDINAL

BACKGROUND = np.random.default_rng(0).normal(0, 40, (18, 320))


def drawn(seed, background=BACKGROUND):
    return rhythm(LONGITUDINAL, 64, background, np.random.default_rng(seed))


@given(st.integers(0, 2**32))
def test_both_chains_from_one_electrode_to_another_add_up_alike(seed):
    waves = drawn(seed)
    np.testing.assert_allclose(waves[0:4].sum(axis=0), waves[8:12].sum(axis=0), atol=1e-6)
    assert waves.std(axis=1).max() > 2


def test_rhythms_are_slow_and_fast_and_largest_anywhere():
    peaks_hz, places = [], set()
    for waves in map(drawn, range(200)):
        places.add(place := waves.std(axis=1).argmax())
        freqs_hz, power = periodogram(waves[place], 64)
        peaks_hz.append(freqs_hz[power.argmax()])
    assert len(places) == 18
    assert 1.5 < min(peaks_hz) < 2.5
    assert max(peaks_hz) > 20


def test_a_rhythm_is_sized_by_the_pairs_that_are_there():
    gapped = BACKGROUND.copy()
    gapped[:9] = np.nan
    np.testing.assert_allclose(drawn(1, gapped / 2), drawn(1) / 2, rtol=0.05)
