import numpy as np
import pytest

import eegcp_ui as eegcp
from eegcp_ui.recording.labels import Label
from eegcp_ui.review.truth import coverage_rows, scored, size_row, true_classes
from tests.edf_files import noise, write_edf
from tests.reviews import dictated


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    path = tmp_path_factory.mktemp("eeg") / "a.edf"
    return eegcp.open_recording(write_edf(path, noise(duration_s=104)))


def test_coverage_is_the_share_of_each_class_whose_set_holds_it(recording):
    analysis = dictated(recording, seizures=[(40, 50), (80, 84)], unsure=[(50, 55)])
    analysis.p_values[0][:] = 1
    truth = true_classes(analysis, [Label(40, 60, "SZ")])
    assert coverage_rows(analysis, truth, 0.1) == [
        ("all", "100", "100.0%", "91.0%"),
        ("background", "80", "100.0%", "95.0%"),
        ("seizure", "20", "100.0%", "75.0%"),
    ]
    assert size_row(analysis, truth, 0.1) == ("mean set size", "100", "2.00", "1.05")
    # A p-value equal to α is out of the set, here as everywhere.
    assert coverage_rows(analysis, truth, 0.5)[2][-1] == "50.0%"


def test_notes_are_no_labels_and_a_brief_event_labels_the_windows_that_hold_it(recording):
    analysis = dictated(recording)
    assert coverage_rows(analysis, true_classes(analysis, [Label(0, 50, "eyes open")]), 0.1) == []
    truth = true_classes(analysis, [Label(20, 21, "seizure"), Label(60, 70, "siezure")])
    assert np.flatnonzero(truth == 1).tolist() == [16, 17, 18, 19, 20]
    assert np.flatnonzero(truth < 0).tolist() == list(range(58, 68))


def test_a_gap_does_not_count_but_bad_signal_is_a_miss(tmp_path):
    signals = noise(duration_s=40)
    for wave in signals.values():
        wave[30 * 256 :] = 0
    path = write_edf(tmp_path / "a.edf", signals, onsets=[*range(20), *range(60, 80)])
    analysis = eegcp.analyze(eegcp.open_recording(path))
    truth = true_classes(analysis, [Label(70, 80, "seizure")])
    assert np.flatnonzero(scored(analysis, truth)).tolist() == [*range(16), *range(60, 76)]
    _, count, *shares = coverage_rows(analysis, truth, 0.01)[2]
    assert count == "8"
    assert all(float(share[:-1]) <= 25 for share in shares)  # six of them are wholly flat
