"""Small, degenerate and malformed input."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eegcp_ui.conformal import METHODS, calibrate
from eegcp_ui.conformal.familiarity import Familiarity
from eegcp_ui.conformal.search import Index

SEEDS = st.integers(0, 10_000)


@pytest.mark.parametrize("method", METHODS)
@given(
    seed=SEEDS,
    count=st.integers(1, 40),
    patients=st.integers(1, 3),
    coarseness=st.sampled_from([0, 1, 1000]),
    by_class=st.booleans(),
)
def test_any_bank_gives_nested_sets_that_match_the_evidence(
    draw, method, seed, count, patients, coarseness, by_class
):
    bank, test = draw(seed, count, width=2, patients=patients), draw(seed + 1, 4, width=2)
    bank = bank._replace(embeddings=np.round(bank.embeddings * coarseness))
    predictor = calibrate(method, *bank, by_class=by_class).adapted_to(test.embeddings)
    prediction = predictor.predict(test.probs, test.embeddings)
    assert ((prediction.p_values >= 0) & (prediction.p_values <= 1)).all()
    wider = True
    for alpha in (0.01, 0.1, 0.25, 0.5, 0.9):
        sets = prediction.sets(alpha)
        assert (sets <= wider).all()
        wider = sets
        evidence = predictor.explain(test.probs[0], test.embeddings[0], alpha)
        assert np.array_equal(evidence.scores <= evidence.thresholds, sets[0])
    assert 0 < Familiarity(bank.embeddings, bank.patients).p_values(test.embeddings).min() <= 1


@given(seed=SEEDS, count=st.integers(1, 900), k=st.integers(1, 60), span=st.sampled_from([2, 999]))
def test_search_agrees_with_a_full_sort(seed, count, k, span):
    rng = np.random.default_rng(seed)
    points = rng.integers(span, size=(count, 3)).astype(float)
    patients = rng.integers(3, size=count)
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    distances[patients[:, None] == patients] = np.inf
    expected = np.sort(np.argsort(distances, axis=1, kind="stable")[:, :k], axis=1)
    for rows, indices, found in Index(points).nearest(points, k, patients):
        assert np.array_equal(indices, expected[rows])
        assert np.array_equal(found, np.take_along_axis(distances[rows], indices, 1))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("scale", [2.0**-30, 2.0**30])
def test_the_scale_of_embeddings_and_weights_does_not_matter(draw, method, scale):
    bank, test = draw(0, 300), draw(1, 50)
    plain = calibrate(method, *bank).predict(test.probs, test.embeddings)
    bank = bank._replace(embeddings=bank.embeddings * scale)
    predictor = calibrate(method, *bank, weights=np.full(300, 0.37))
    scaled = predictor.predict(test.probs, test.embeddings * scale)
    assert scaled.p_values == pytest.approx(plain.p_values)


@pytest.mark.parametrize("method", METHODS)
def test_a_class_with_no_windows_is_never_ruled_out(draw, method):
    bank, test = draw(0, 200), draw(1, 30)
    predictor = calibrate(method, *(array[bank.labels < 2] for array in bank), by_class=True)
    assert (predictor.predict(test.probs, test.embeddings).p_values[:, 2] == 1).all()
    assert predictor.smallest_alphas[2] == 1


@pytest.mark.parametrize("method", ["naive", "ncp"])
def test_smallest_alpha_is_where_a_class_can_first_be_ruled_out(draw, method):
    predictor = calibrate(method, *draw(0, 19))
    assert predictor.smallest_alphas.tolist() == [0.05] * 3
    impossible = predictor.predict([[1, 0, 0]], np.zeros((1, 4)))
    assert impossible.sets(0.049).all()
    assert impossible.sets(0.05).tolist() == [[True, False, False]]


@pytest.mark.parametrize("method", METHODS)
def test_an_empty_set_stays_empty(method):
    points = np.random.default_rng(0).normal(size=(400, 2))
    predictor = calibrate(method, [[0.99, 0.01]] * 400, [0] * 400, points)
    assert not predictor.predict(np.full((400, 2), 0.5), points).sets(0.2).any()


@pytest.mark.parametrize("method", METHODS)
def test_no_windows_give_no_rows(draw, method):
    predictor = calibrate(method, *draw(0, 50)).adapted_to(np.empty((0, 4)))
    assert predictor.predict(np.empty((0, 3)), np.empty((0, 4))).sets(0.1).shape == (0, 3)


GOOD = {
    "method": "ncp",
    "probs": [[0.7, 0.3], [0.2, 0.8]],
    "labels": [0, 1],
    "embeddings": [[0.0], [1.0]],
}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"method": "knn"}, "no method 'knn'; choose from naive"),
        ({"score": "raps"}, "no score 'raps'"),
        ({"method": "naive", "k": 5}, "naive has no option 'k'"),
        ({"k": 0}, "k must be a whole number"),
        ({"k": 2.5}, "k must be a whole number"),
        ({"decay": -1}, "decay must be"),
        ({"method": "kmeans", "clusters": 0}, "clusters must be"),
        ({"method": "covariate", "ratio": lambda x: -x[:, 0]}, "ratio must give"),
        ({"probs": [0.7, 0.3]}, r"shape \(windows, classes\)"),
        ({"probs": [[2.0, -1.0], [0.2, 0.8]]}, "logits"),
        ({"probs": [[0.7, 0.7], [0.2, 0.8]]}, "sum to 1"),
        ({"probs": [[np.nan, 0.3], [0.2, 0.8]]}, "probs must be finite"),
        ({"probs": [[1.0], [0.2, 0.8]]}, "array of numbers"),
        ({"probs": np.empty((0, 2))}, "no windows"),
        ({"labels": [0, 2]}, "from 0 to 1"),
        ({"labels": [0, -1]}, "from 0 to 1"),
        ({"labels": ["background", "seizure"]}, "from 0 to 1"),
        ({"labels": [0]}, "one entry for each of 2"),
        ({"embeddings": [[0.0]]}, "2 rows of probs but 1"),
        ({"embeddings": [[0.0], [np.inf]]}, "embeddings must be finite"),
        ({"patients": ["a"]}, "patients must have one entry"),
        ({"weights": [1, 0]}, "positive"),
    ],
)
def test_bad_arrays_are_named(change, message):
    with pytest.raises(ValueError, match=message):
        calibrate(**GOOD | change)


def test_bad_windows_are_named():
    predictor = calibrate(**GOOD)
    with pytest.raises(ValueError, match="3 classes, but the bank has 2"):
        predictor.predict([[0.2, 0.3, 0.5]], [[0.0]])
    with pytest.raises(ValueError, match="2 dimensions, but the bank has 1"):
        predictor.predict([[0.5, 0.5]], [[0.0, 1.0]])
    with pytest.raises(ValueError, match="one window"):
        predictor.explain([[0.5, 0.5]], [[0.0]], 0.1)
    with pytest.raises(ValueError, match="alpha must lie between 0 and 1"):
        predictor.explain([0.5, 0.5], [0.0], 10)


def test_naive_and_ncp_import_nothing_heavy():
    script = (
        "import sys; from eegcp_ui.conformal import calibrate\n"
        "for name in 'naive', 'ncp':\n"
        "    calibrate(name, [[1, 0]], [0], [[0]]).explain([1, 0], [0], 0.1)\n"
        "sys.exit(bool({'sklearn', 'scipy', 'pandas', 'torch'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
