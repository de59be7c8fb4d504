"""Statistical validity, on simulations whose truth is known."""

import numpy as np
import pytest

from eegcp_ui.conformal import calibrate
from eegcp_ui.conformal.familiarity import Familiarity


def hits(predictor, test, alpha):
    sets = predictor.predict(test.probs, test.embeddings).sets(alpha)
    return sets[np.arange(len(sets)), test.labels]


@pytest.mark.parametrize("by_class", [False, True])
@pytest.mark.parametrize("method", ["naive", "ncp", "kmeans", "covariate"])
def test_exchangeable_windows_are_covered(draw, method, by_class):
    true_p = []
    for seed in range(4):
        bank, test = draw(seed, 2500), draw(100 + seed, 2500)
        predictor = calibrate(method, *bank, by_class=by_class)
        p_values = predictor.predict(test.probs, test.embeddings).p_values
        true_p.append(p_values[np.arange(2500), test.labels])
    for alpha in (0.01, 0.05, 0.1, 0.2):
        error = np.sqrt(alpha * (1 - alpha) * 2 / 10_000)
        # Clusters of a class hold some 170 windows, and each rounds its level up.
        rounding = 0.005 if method == "kmeans" else 0
        assert -3 * error < np.mean(np.array(true_p) > alpha) - (1 - alpha) < 3 * error + rounding


@pytest.mark.parametrize("method", ["ncp", "ncp-paper", "kmeans"])
def test_local_methods_cover_the_hard_region_better(draw, method):
    bank, test = draw(0, 4000, width=2), draw(1, 6000, width=2)
    hard = test.embeddings[:, 0] > 0.5
    naive = hits(calibrate("naive", *bank), test, 0.1)[hard].mean()
    local = hits(calibrate(method, *bank), test, 0.1)[hard].mean()
    assert naive < 0.86
    assert abs(local - 0.9) < abs(naive - 0.9) / 2


@pytest.mark.parametrize("by_class", [False, True])
@pytest.mark.parametrize("known", [True, False])
def test_covariate_restores_coverage_under_shift(draw, known, by_class):
    bank, test = draw(0, 8000, width=2), draw(1, 6000, width=2, shift=1)
    options = {"ratio": lambda points: np.exp(points[:, 0] - 0.5)} if known else {}
    assert hits(calibrate("naive", *bank), test, 0.1).mean() < 0.87
    covariate = calibrate("covariate", *bank, by_class=by_class, **options)
    assert hits(covariate, test, 0.1).mean() == pytest.approx(0.9, abs=0.015)


def test_covariate_gives_the_window_its_own_weight():
    probs = [[0.9, 0.1], [0.6, 0.4], [0.3, 0.7]]
    predictor = calibrate("covariate", probs, [0, 0, 0], [[1], [2], [3]], ratio=lambda x: x[:, 0])
    p_values = predictor.predict([[0.8, 0.2]], [[4]]).p_values
    assert p_values[0] == pytest.approx([(2 + 3 + 4) / 10, 4 / 10])


@pytest.mark.parametrize("method", ["naive", "ncp"])
def test_a_rare_class_gets_its_own_coverage(draw, method):
    def skewed(seed):
        windows = draw(seed, 4000, classes=2)
        probs = windows.probs * [1, 0.05]
        return windows._replace(probs=probs / probs.sum(axis=1, keepdims=True))

    bank, test = skewed(0), skewed(1)
    pooled = hits(calibrate(method, *bank), test, 0.1)
    apart = hits(calibrate(method, *bank, by_class=True), test, 0.1)
    assert pooled[test.labels == 1].mean() < 0.85
    assert apart[test.labels == 1].mean() == pytest.approx(0.9, abs=0.025)


@pytest.mark.parametrize("method", ["naive", "ncp"])
def test_weights_stop_a_long_easy_patient_outvoting_a_short_hard_one(draw, method):
    easy, hard = draw(0, 6000, shift=-3), draw(1, 1500, shift=3)
    bank = [np.concatenate(pair) for pair in zip(easy, hard, strict=True)]
    bank[2] = bank[2][:, 1:]  # neighbours cannot tell the two apart
    tests = [draw(2, 3000, shift=-3), draw(3, 3000, shift=3)]
    tests = [test._replace(embeddings=test.embeddings[:, 1:]) for test in tests]
    weights = np.repeat([1 / 6000, 1 / 1500], [6000, 1500])
    plain, balanced = (
        np.mean([hits(calibrate(method, *bank, weights=w), test, 0.1) for test in tests])
        for w in (None, weights)
    )
    assert plain < 0.87
    assert balanced == pytest.approx(0.9, abs=0.015)


def test_familiarity_is_uniform_for_new_patients_and_small_for_strangers():
    rng = np.random.default_rng(0)

    def people(count):
        centres = rng.normal(size=(count, 1, 4))
        return (centres + 0.1 * rng.normal(size=(count, 12, 4))).reshape(-1, 4)

    bank, new = people(300), people(600)
    familiarity = Familiarity(bank, np.repeat(np.arange(300), 12))
    assert np.mean(familiarity.p_values(new) <= 0.1) == pytest.approx(0.1, abs=0.04)
    assert familiarity.p_values(new + 20).max() == 1 / 3601
    # Without the ids, a patient's own windows make every new patient look strange.
    assert np.mean(Familiarity(bank).p_values(new) <= 0.1) > 0.8
