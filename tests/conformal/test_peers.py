"""Each method against an answer that shares no code with it."""

import numpy as np
import pytest
from crepes import ConformalClassifier
from mapie.classification import SplitConformalClassifier
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.cluster import KMeans

from eegcp_ui.conformal import calibrate

ALPHAS = np.arange(1, 51) / 100


class Given(ClassifierMixin, BaseEstimator):
    """A classifier whose input is its own probabilities."""

    def fit(self, probs, labels):
        self.classes_ = np.arange(probs.shape[1])
        self.n_features_in_ = probs.shape[1]
        return self

    def predict_proba(self, probs):
        return probs

    def predict(self, probs):
        return probs.argmax(axis=1)


class AlwaysOne(np.random.RandomState):
    """Takes the randomness out of MAPIE's APS."""

    def uniform(self, size):
        return np.ones(size)


def mapie_sets(bank, probs, alphas, **options):
    model = Given().fit(bank.probs, bank.labels)
    peer = SplitConformalClassifier(model, confidence_level=1 - alphas, prefit=True, **options)
    return peer.conformalize(bank.probs, bank.labels).predict_set(probs)[1]


def true_scores(windows):
    return 1 - windows.probs[np.arange(len(windows.labels)), windows.labels]


def nearest(bank, point, k, decay, allowed=True):
    distances = np.linalg.norm(bank.embeddings - point, axis=1)
    rows = [i for i in np.argsort(distances) if allowed is True or allowed[i]][:k]
    weights = np.exp(-decay * distances[rows] / distances[rows[-1]])
    return rows, weights / weights.sum()


@pytest.mark.parametrize("count", [150, 503])
@pytest.mark.parametrize("tied_scores", [False, True])
def test_naive_sets_are_mapies(draw, count, tied_scores):
    bank, test = draw(0, count), draw(1, 400)
    if tied_scores:
        rng = np.random.default_rng(2)
        bank, test = (w._replace(probs=rng.multinomial(16, w.probs) / 16) for w in (bank, test))
    prediction = calibrate("naive", *bank).predict(test.probs, test.embeddings)
    ours = np.stack([prediction.sets(alpha) for alpha in ALPHAS], axis=2)
    assert np.array_equal(ours, mapie_sets(bank, test.probs, ALPHAS))


def test_a_p_value_equal_to_alpha_is_out_as_in_mapie(draw):
    bank, test = draw(0, 199), draw(1, 2000)
    alphas = np.array([0.01, 0.05, 0.1, 0.2, 0.25, 0.5])
    prediction = calibrate("naive", *bank).predict(test.probs, test.embeddings)
    assert np.isin(alphas, prediction.p_values).all()
    ours = np.stack([prediction.sets(alpha) for alpha in alphas], axis=2)
    assert np.array_equal(ours, mapie_sets(bank, test.probs, alphas))


def test_aps_sets_are_mapies_without_its_random_term(draw):
    bank, test = draw(0, 503, classes=6), draw(1, 400, classes=6)
    prediction = calibrate("naive", *bank, score="aps").predict(test.probs, test.embeddings)
    ours = np.stack([prediction.sets(alpha) for alpha in ALPHAS], axis=2)
    theirs = mapie_sets(bank, test.probs, ALPHAS, conformity_score="aps", random_state=AlwaysOne())
    assert np.array_equal(ours, theirs)


def test_class_conditional_p_values_are_crepes(draw):
    bank, test = draw(0, 300), draw(1, 100)
    ours = calibrate("naive", *bank, by_class=True).predict(test.probs, test.embeddings).p_values
    peer = ConformalClassifier().fit(true_scores(bank), bins=bank.labels)
    for label in range(3):
        theirs = peer.predict_p(1 - test.probs, bins=np.full(100, label), smoothing=False)
        assert np.array_equal(ours[:, label], theirs[:, label])


def test_kmeans_is_split_conformal_within_each_cluster(draw):
    bank, test = draw(0, 600), draw(1, 200)
    clusters = KMeans(4, random_state=0).fit(bank.embeddings)
    peer = ConformalClassifier().fit(true_scores(bank), bins=clusters.labels_)
    theirs = peer.predict_p(1 - test.probs, bins=clusters.predict(test.embeddings), smoothing=False)
    ours = calibrate("kmeans", *bank, clusters=4).predict(test.probs, test.embeddings).p_values
    assert np.array_equal(ours, theirs)


@pytest.mark.parametrize(("k", "decay"), [(1, 2), (37, 0), (50, 2), (1000, 6)])
def test_ncp_paper_is_section_2_2_transcribed(draw, k, decay):
    bank, test = draw(0, 400), draw(1, 25)
    scores = true_scores(bank)
    predictor = calibrate("ncp-paper", *bank, k=k, decay=decay)
    prediction = predictor.predict(test.probs, test.embeddings)
    for window, (probs, point) in enumerate(zip(test.probs, test.embeddings, strict=True)):
        rows, weights = nearest(bank, point, k, decay)
        for alpha in (0.01, 0.05, 0.1, 0.2, 0.5):
            q_hat = min(q for q in scores[rows] if weights[scores[rows] <= q].sum() >= 1 - alpha)
            assert np.array_equal(prediction.sets(alpha)[window], 1 - probs <= q_hat)


@pytest.mark.parametrize("decay", [0, 2])
@pytest.mark.parametrize("ids", ["patients", "none", "one patient"])
def test_ncp_ranks_the_local_share_with_the_patient_left_out(draw, decay, ids):
    bank, test = draw(0, 250), draw(1, 30)
    scores = true_scores(bank)
    kin = bank.patients if ids == "patients" else np.arange(250)

    def rank(point, score, allowed=True):
        rows, weights = nearest(bank, point, 20, decay, allowed)
        return round(weights[scores[rows] < score].sum(), 12), score

    ranks = [rank(bank.embeddings[i], scores[i], kin != kin[i]) for i in range(250)]
    theirs = [
        [(1 + sum(r >= own for r in ranks)) / 251 for own in (rank(point, 1 - p) for p in probs)]
        for probs, point in zip(test.probs, test.embeddings, strict=True)
    ]
    patients = {"patients": bank.patients, "none": None, "one patient": ["a"] * 250}[ids]
    predictor = calibrate("ncp", *bank[:3], patients, k=20, decay=decay)
    assert np.array_equal(predictor.predict(test.probs, test.embeddings).p_values, theirs)


@pytest.mark.parametrize("method", ["ncp", "ncp-paper", "kmeans"])
def test_by_class_is_the_method_on_that_class_alone(draw, method):
    bank, test = draw(0, 500), draw(1, 50)
    together = calibrate(method, *bank, by_class=True).predict(test.probs, test.embeddings)
    for label in range(3):
        alone = calibrate(method, *(array[bank.labels == label] for array in bank))
        expected = alone.predict(test.probs, test.embeddings).p_values[:, label]
        assert np.array_equal(together.p_values[:, label], expected)
