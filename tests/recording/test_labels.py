"""Which class a name means, and which class a window gets."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eegcp_ui.recording.labels import Label, class_of, window_labels

SEIZURE = ("background", "seizure")
SLEEP = ("W", "N1", "N2", "N3", "REM")


@pytest.mark.parametrize(
    ("classes", "meanings"),
    [
        (SEIZURE, {"sz": 1, "sz_foc_ia": 1, "SEIZ": 1, " Seizure 2": 1, "fnsz": 1, "BCKG": 0}),
        (SEIZURE, {"no seizure": 0, "seizure?": -1, "postictal": -1, "size": -1}),
        (SLEEP, {"Sleep stage W": 0, "wake": 0, "Sleep stage 1": 1, "Sleep stage N2": 2}),
        (SLEEP, {"Sleep stage 4": 3, "Sleep stage R": 4, "Sleep stage ?": -1, "Movement time": -1}),
        (("spsw", "bckg"), {"SPSW": 0, "background": 1}),
        (("fnsz", "gnsz"), {"GNSZ": 1, "seizure": -1}),
    ],
)
def test_names_are_matched_to_classes(classes, meanings):
    assert {name: class_of(name, classes) for name in meanings} == meanings


@given(st.lists(st.tuples(st.integers(0, 300), st.integers(0, 80)), max_size=8))
def test_a_window_is_a_seizure_when_at_least_half_of_it_lies_in_one(spans):
    tenths = np.zeros(400, bool)
    for start, length in spans:
        tenths[start : start + length] = True
    labels = [Label(start / 10, (start + length) / 10, "sz") for start, length in spans]
    labels.append(Label(0, 40, "bckg"))
    wanted = [int(tenths[10 * start :][:50].sum() >= 25) for start in range(35)]
    assert window_labels(labels, SEIZURE, np.arange(35), 5, "background").tolist() == wanted


def test_what_is_unlabelled_or_misspelt_is_unknown():
    stages = [Label(0, 40, "W"), Label(40, 80, "N1")]
    assert window_labels(stages, SLEEP, [0, 30, 60, 90], 30, None).tolist() == [0, 1, 1, -1]
    assert window_labels([Label(0, 5, "siezure")], SEIZURE, [0, 5], 5, "background").tolist() == [
        -1,
        0,
    ]
