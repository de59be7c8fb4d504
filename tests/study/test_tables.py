"""The tables against plain loops, MAPIE, scikit-learn and closed forms."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mapie.metrics.classification import classification_coverage_score
from sklearn.metrics import roc_auc_score

from eegcp_ui.bundle.card import ALPHAS
from eegcp_ui.conformal import Prediction
from eegcp_ui.study.outcomes import Outcomes, lifetimes
from eegcp_ui.study.skill import skill_by_corpus
from eegcp_ui.study.tables import Tables

METHODS, CLASSES = ("naive", "ncp"), ("quiet", "a", "b")


def outcomes_of(p_values, labels, patients, seeds=0, top_classes=0):
    """`p_values` is (methods, windows, classes). Even and odd patients are two corpora."""
    return Outcomes(
        seeds=np.broadcast_to(seeds, len(labels)),
        patients=np.char.add("p", np.asarray(patients).astype(str)),
        corpora=np.where(np.asarray(patients) % 2, "odd", "even"),
        labels=np.asarray(labels),
        top_classes=np.broadcast_to(top_classes, len(labels)),
        lifetimes=lifetimes([Prediction(np.asarray(each)) for each in p_values]),
    )


def tables_of(outcomes):
    return Tables(outcomes, METHODS, CLASSES, "quiet")


def random_study(seed, windows=300):
    rng = np.random.default_rng(seed)
    p_values = rng.random((2, windows, 3)).round(2) ** rng.choice([1, 3], (2, windows, 3))
    labels, patients, seeds, top = (rng.integers(n, size=windows) for n in (3, 12, 2, 3))
    return p_values, outcomes_of(p_values, labels, patients, seeds, top)


@given(st.integers(0, 1000), st.sampled_from(ALPHAS))
def test_overall_figures_are_those_of_the_sets(seed, alpha):
    p_values, outcomes = random_study(seed)
    table = tables_of(outcomes).summary([alpha])
    for sets, row in zip(p_values > alpha, table.itertuples(), strict=True):
        assert row.coverage == pytest.approx(
            classification_coverage_score(outcomes.labels, sets)[0]
        )
        sizes = sets.sum(axis=1)
        expected = sizes.mean(), np.mean(sizes == 0), np.mean(sizes == 1)
        assert (row.size, row.empty, row.single) == pytest.approx(expected)
        per_seed = [sizes[outcomes.seeds == each].mean() for each in (0, 1)]
        assert [row.size_seed_min, row.size_seed_max] == pytest.approx(sorted(per_seed))


@pytest.mark.parametrize("by", ["class", "corpus", "seed", "set_size"])
def test_each_group_has_the_coverage_of_its_own_windows(by):
    p_values, outcomes = random_study(0)
    table = tables_of(outcomes).grouped(by, [0.2])
    assert table["windows"].sum() == 2 * len(outcomes.labels)
    for row in table.to_dict("records"):
        sets = p_values[METHODS.index(row["method"])] > 0.2
        keys = {
            "class": np.array(CLASSES)[outcomes.labels],
            "corpus": outcomes.corpora,
            "seed": outcomes.seeds,
            "set_size": sets.sum(axis=1),
        }[by]
        covered = [sets[i, outcomes.labels[i]] for i in np.flatnonzero(keys == row[by])]
        assert row["coverage"] == pytest.approx(np.mean(covered))


def test_patients_count_once_and_those_with_only_background_not_at_all():
    # Patient 0 has 8 windows, all covered; patient 1 has 2, one covered; patient 2 is only quiet.
    covered = np.array([1] * 8 + [1, 0] + [0] * 5, float)
    p_values = np.tile(covered[None, :, None], (2, 1, 3))
    outcomes = outcomes_of(p_values, [1] * 10 + [0] * 5, [0] * 8 + [1] * 2 + [2] * 5)
    row = tables_of(outcomes).summary([0.1]).iloc[0]
    assert row["coverage"] == pytest.approx(9 / 15)
    assert row["patient_coverage"] == pytest.approx(0.75)
    assert row["patient_worst"] == pytest.approx(0.5)
    assert row["patient_shortfall"] == pytest.approx((0 + 0.4) / 2)


def test_filling_one_methods_empty_sets_makes_a_gain_from_nothing():
    # The two methods agree. A fifth of the sets are empty, and the top class is right in 3 of 4.
    p_values = np.zeros((2, 100, 3))
    p_values[:, 20:, 1] = 1
    outcomes = outcomes_of(p_values, [1] * 100, np.arange(100), top_classes=[0] * 5 + [1] * 95)
    ncp = tables_of(outcomes).summary([0.2]).iloc[1]
    assert ncp[["gain", "gain_filled", "gain_both_filled"]].tolist() == pytest.approx([0, 0.15, 0])


@pytest.mark.parametrize("windows_each", [1, 30])
def test_an_interval_is_as_wide_as_the_patients_make_it_however_many_their_windows(windows_each):
    patients = np.repeat(np.arange(100), windows_each)
    p_values = np.tile((patients < 80)[None, :, None], (2, 1, 3)).astype(float)
    row = tables_of(outcomes_of(p_values, patients * 0, patients)).summary([0.1]).iloc[0]
    binomial = 2 * 1.96 * np.sqrt(0.8 * 0.2 / 100)
    assert row["coverage_high"] - row["coverage_low"] == pytest.approx(binomial, rel=0.15)


def test_one_patient_gives_no_interval():
    row = tables_of(outcomes_of(np.ones((2, 9, 3)), [1] * 9, [0] * 9)).summary([0.1]).iloc[0]
    assert row["coverage"] == 1
    assert np.isnan(row["coverage_low"])


@given(st.integers(0, 1000))
def test_auc_is_scikit_learns_within_each_corpus_and_seed(seed):
    _, outcomes = random_study(seed)
    probs = np.random.default_rng(seed).random((300, 3)).round(1) + 0.3 * np.eye(3)[outcomes.labels]
    for skill in skill_by_corpus(outcomes, probs):
        runs = [(outcomes.corpora == skill.corpus) & (outcomes.seeds == each) for each in (0, 1)]
        aucs = [roc_auc_score(np.eye(3)[outcomes.labels[run]], probs[run]) for run in runs]
        assert skill.auc == pytest.approx(np.mean(aucs))
        assert skill.auc_low < skill.auc < skill.auc_high


def test_a_corpus_of_one_class_has_no_auc():
    outcomes = outcomes_of(np.ones((2, 4, 3)), [0] * 4, [0, 0, 2, 2])
    (skill,) = skill_by_corpus(outcomes, np.ones((4, 3)) / 3)
    assert (skill.auc, skill.accuracy) == (None, 1)
