from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eegcp_ui.corpora.corpus import join_windows, windows_of
from eegcp_ui.corpora.splits import Split, folds, set_aside, split_people
from eegcp_ui.errors import BundleError


def people(ill, well=0):
    return join_windows(
        [windows_of("ward", f"ill{n}", "a.edf", [0, 5], [0, 1]) for n in range(ill)]
        + [windows_of("ward", f"well{n}", "a.edf", [0], [0]) for n in range(well)]
    )


@given(ill=st.integers(4, 30), well=st.integers(0, 60), seed=st.integers(0, 99))
def test_everyone_is_in_one_part_and_the_rare_class_is_shared_out(ill, well, seed):
    windows = people(ill, well)
    split = split_people(windows, seed, test=["ill0"])
    assert sorted(sum(astuple(split), ())) == sorted(set(windows.patients))
    assert split.test == ("ill0",)
    assert split.validation
    for part in (split.training, split.calibration):
        assert any(person.startswith("ill") for person in part)


@given(seed=st.integers(0, 99))
def test_folds_hold_everyone_once_and_the_ill_evenly(seed):
    dealt = folds(people(10, 33), 5, seed)
    assert sorted(sum(dealt, ())) == sorted(set(people(10, 33).patients))
    assert [sum(person.startswith("ill") for person in fold) for fold in dealt] == [2] * 5


def test_the_people_set_aside_depend_on_names_alone():
    names = [f"chb{number:02}" for number in range(1, 21)]
    parts = [windows_of("chbmit", name, "a.edf", [0], [0]) for name in names]
    aside = set_aside(join_windows(parts))
    assert len(aside) == 5
    assert {"chb01", "chb16"} < set(aside)
    again = [windows_of("chbmit", name, "b.edf", np.arange(9), [1] * 9) for name in names[::-1]]
    again += [windows_of("chbmit-onset", name, "c.edf", [0], [1]) for name in names[:2]]
    assert set_aside(join_windows(again)) == aside


def test_a_patient_in_two_splits_is_refused():
    with pytest.raises(BundleError, match=r'"P1" is in two splits, training and calibration'):
        Split(("p1", "p2"), ("p3",), ("P1",))


def test_too_few_patients_are_refused():
    with pytest.raises(BundleError, match="a patient each"):
        split_people(people(2))
