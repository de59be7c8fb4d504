"""The evidence is the computation: thresholds and sets follow from what `explain` shows."""

import numpy as np
import pytest

from eegcp_ui.conformal import METHODS, calibrate

ALPHAS = (0.002, 0.01, 0.05, 0.1, 0.2, 0.35, 0.5)
NOISE = 1e-13


def rebuilt_threshold(group):
    order = np.argsort(group.scores)
    scores = [-np.inf, *group.scores[order], np.inf]
    reached = np.cumsum([0, *group.weights[order], np.inf])
    threshold = scores[np.argmax(reached >= group.level - NOISE)]
    if group.tie_score is None:
        return threshold
    return np.clip(group.tie_score, threshold, scores[np.argmax(reached > group.level + NOISE)])


@pytest.mark.parametrize("score", ["lac", "aps"])
@pytest.mark.parametrize("by_class", [False, True])
@pytest.mark.parametrize(
    ("method", "options"), [*((name, {}) for name in METHODS), ("ncp", {"k": 12, "decay": 0})]
)
def test_sets_follow_from_the_evidence_alone(draw, method, options, by_class, score):
    bank, test = draw(0, 399), draw(1, 20)
    weights = 1 + bank.patients if by_class else None
    predictor = calibrate(method, *bank, weights=weights, score=score, by_class=by_class, **options)
    predictor = predictor.adapted_to(test.embeddings)
    prediction = predictor.predict(test.probs, test.embeddings)
    for window, (probs, point) in enumerate(zip(test.probs, test.embeddings, strict=True)):
        for alpha in ALPHAS:
            evidence = predictor.explain(probs, point, alpha)
            thresholds = np.broadcast_to([rebuilt_threshold(g) for g in evidence.groups], 3)
            assert np.array_equal(thresholds, evidence.thresholds)
            assert np.array_equal(evidence.scores <= thresholds, prediction.sets(alpha)[window])
            assert np.array_equal(evidence.in_set, prediction.sets(alpha)[window])
            assert np.array_equal(evidence.p_values, prediction.p_values[window])


@pytest.mark.parametrize("decay", [0, 2])
def test_tie_broken_marks_the_classes_whose_share_equals_the_level(draw, decay):
    bank, test = draw(0, 400), draw(1, 120)
    predictor = calibrate("ncp", *bank, k=10, decay=decay)
    outcomes = set()
    for probs, point in zip(test.probs, test.embeddings, strict=True):
        for alpha in (0.02, 0.05, 0.3):
            evidence = predictor.explain(probs, point, alpha)
            (group,) = evidence.groups
            for label, score in enumerate(evidence.scores):
                share = group.weights[group.scores < score].sum()
                tied = abs(share - group.level) < NOISE
                assert evidence.tie_broken[label] == tied
                kept = score <= group.tie_score if tied else share < group.level
                assert evidence.in_set[label] == kept
                outcomes.add((tied, kept))
    assert len(outcomes) == 4


@pytest.mark.parametrize("method", METHODS)
def test_a_group_describes_the_bank_rows_that_it_names(draw, method):
    bank, test = draw(0, 500), draw(1, 1)
    predictor = calibrate(method, *bank, by_class=True)
    for label, group in enumerate(predictor.explain(test.probs[0], test.embeddings[0], 0.1).groups):
        assert group.label == label
        assert (bank.labels[group.indices] == label).all()
        assert np.array_equal(group.scores, 1 - bank.probs[group.indices, label])
        distances = np.linalg.norm(bank.embeddings[group.indices] - test.embeddings, axis=1)
        assert group.distances == pytest.approx(np.sort(distances))
        assert group.distances == pytest.approx(distances)
        assert group.weights.sum() + group.own_weight == pytest.approx(1)


@pytest.mark.parametrize("method", METHODS)
def test_p_values_do_not_depend_on_the_batch(draw, method):
    # Coarse coordinates in tenths give many distances that are equal but for rounding.
    bank, test = (draw(seed, 1500, width=32) for seed in (0, 1))
    bank, test = (w._replace(embeddings=np.sign(w.embeddings) / 10 + 7) for w in (bank, test))
    predictor = calibrate(method, *bank).adapted_to(test.embeddings)
    whole = predictor.predict(test.probs, test.embeddings).p_values
    for rows in (slice(0, 1), slice(3, 10), slice(700, 1500), slice(None, None, -7)):
        part = predictor.predict(test.probs[rows], test.embeddings[rows]).p_values
        assert np.array_equal(part, whole[rows])
