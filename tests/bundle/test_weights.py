import numpy as np
import pytest

from eegcp_ui.bundle.weights import BANK_SHARE, bank_weights, drawing_chances
from eegcp_ui.corpora.corpus import join_windows, windows_of


def person(name, background, seizure):
    labels = [0] * background + [1] * seizure
    return windows_of("ward", name, "a.edf", np.arange(len(labels)), labels)


WINDOWS = join_windows(
    [person("long", 900, 400), person("short", 10, 20)]
    + [person(f"well{number}", 50, 0) for number in range(40)]
)


def test_a_long_clip_does_not_outvote_a_patient():
    weights = bank_weights(WINDOWS, background=0)
    votes = [
        weights[(WINDOWS.patients == name) & (WINDOWS.labels == label)].sum()
        for name in ("long", "short")
        for label in (0, 1)
    ]
    np.testing.assert_allclose(votes, votes[0])


def test_people_without_seizures_cannot_buy_the_backgrounds_coverage():
    weights = bank_weights(WINDOWS, background=0)
    well = np.char.startswith(WINDOWS.patients, "well")
    assert weights[well].sum() / weights[WINDOWS.labels == 0].sum() == pytest.approx(BANK_SHARE)


def test_training_draws_the_classes_alike():
    chances = drawing_chances(WINDOWS, background=0)
    np.testing.assert_allclose(np.bincount(WINDOWS.labels, chances), [0.5, 0.5])
