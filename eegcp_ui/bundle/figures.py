"""Measures a bundle for its card."""

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.bundle.bank import Bank
from eegcp_ui.bundle.card import ALPHAS, Conformal, Coverage, Figures
from eegcp_ui.bundle.weights import affected
from eegcp_ui.conformal import METHODS
from eegcp_ui.corpora.corpus import Corpus
from eegcp_ui.corpora.splits import folds

_FOLDS = 10


def measure(corpus: Corpus, bank: Bank, test: Bank | None, conformal: Conformal) -> Figures:
    """On `test`; with none, on the bank's own patients, each against a bank without them."""
    tried = bank if test is None else test
    people = len(np.unique(tried.patients))
    if test is None and people < 2:
        return Figures(how="Nothing was measured: that needs two patients, and the bank has one.")
    counted = affected(tried, corpus.background_label)
    counted |= not counted.any()
    coverage, set_size = [], {}
    for method in METHODS:
        p_values = _p_values(method, bank, test, conformal)
        own = p_values[np.arange(len(tried)), tried.labels]
        for label, name in enumerate(corpus.classes):
            rows = counted & (tried.labels == label)
            shares = _by_patient(own[rows, None] > np.array(ALPHAS), tried.patients[rows])
            coverage += [
                Coverage(method=method, alpha=alpha, class_name=name, **_spread(column))
                for alpha, column in zip(ALPHAS, shares.T, strict=False)
            ]
        sizes = (p_values[counted] > 0.1).sum(axis=1)
        sizes[sizes == 0] = len(corpus.classes)
        set_size[method] = round(float(_by_patient(sizes, tried.patients[counted]).mean()), 3)

    who = "kept out of training and calibration" if test else "of the bank, left out of it in turn"
    how = f"Measured on the windows that get a set, from {people} people {who}."
    if not counted.all():
        how += (
            f" Coverage and set size are over the {len(np.unique(tried.patients[counted]))} who "
            f"have more than {corpus.background}."
        )
    accuracy = round(float(np.mean(tried.probs.argmax(axis=1) == tried.labels)), 3)
    return Figures(
        how=how, coverage=tuple(coverage), auc=_auc(tried), accuracy=accuracy, set_size=set_size
    )


def _p_values(
    method: str, bank: Bank, test: Bank | None, conformal: Conformal
) -> NDArray[np.float64]:
    def predict(known: Bank, new: Bank) -> NDArray[np.float64]:
        return known.predictor(method, conformal).predict(new.probs, new.embeddings).p_values

    if test is not None:
        return predict(bank, test)
    p_values = np.empty(bank.probs.shape)
    for people in filter(None, folds(bank, _FOLDS)):
        out = np.isin(bank.patients, people)
        p_values[out] = predict(bank.take(~out), bank.take(out))
    return p_values


def _by_patient(values: NDArray[np.generic], patients: NDArray[np.str_]) -> NDArray[np.float64]:
    return np.array([values[patients == person].mean(axis=0) for person in np.unique(patients)])


def _spread(shares: NDArray[np.float64]) -> dict[str, float]:
    values = {"mean": shares.mean(), "low": shares.min(), "high": shares.max()}
    return {name: round(float(value), 3) for name, value in values.items()}


def _auc(tried: Bank) -> dict[str, float]:
    """Each class against the rest, averaged; within a corpus, as the corpus gives labels away."""
    from sklearn.metrics import roc_auc_score

    auc = {}
    for corpus in np.unique(tried.corpora):
        part = tried.take(tried.corpora == corpus)
        if len(labels := np.unique(part.labels)) > 1:
            each = [roc_auc_score(part.labels == label, part.probs[:, label]) for label in labels]
            auc[str(corpus)] = round(float(np.mean(each)), 3)
    return auc
