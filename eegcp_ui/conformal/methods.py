"""The table of methods, and `calibrate`, which builds any of them."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from eegcp_ui.conformal import arrays, covariate, kmeans, naive, ncp, ncp_paper
from eegcp_ui.conformal.predictor import Calibration, Method, Part, Predictor
from eegcp_ui.conformal.ranking import whole
from eegcp_ui.conformal.scores import SCORES

METHODS: dict[str, Method] = {
    "naive": naive.METHOD,
    "ncp": ncp.METHOD,
    "ncp-paper": ncp_paper.METHOD,
    "kmeans": kmeans.METHOD,
    "covariate": covariate.METHOD,
}


def calibrate(
    method: str,
    probs: ArrayLike,
    labels: ArrayLike,
    embeddings: ArrayLike,
    patients: ArrayLike | None = None,
    *,
    weights: ArrayLike | None = None,
    score: str = "lac",
    by_class: bool = False,
    **options: Any,
) -> Predictor:
    """Calibrate a method on a bank of windows that the model was not trained on.

    `probs` is (windows, classes) and `embeddings` is (windows, dimensions). `labels` (columns of
    `probs`), `patients` (any ids) and `weights` (positive) have one entry per window. With
    `by_class`, each class is calibrated on its own windows, and so gets its own coverage.
    """
    if method not in METHODS:
        raise ValueError(f"There is no method {method!r}; choose from {', '.join(METHODS)}.")
    if score not in SCORES:
        raise ValueError(f"There is no score {score!r}; choose from {', '.join(SCORES)}.")
    if unknown := sorted(options.keys() - set(METHODS[method].options)):
        known = ", ".join(METHODS[method].options) or "none"
        raise ValueError(f"{method} has no option {unknown[0]!r}; it takes {known}.")

    scores = SCORES[score](arrays.as_probs(probs))
    windows, classes = scores.shape
    if not windows:
        raise ValueError("The bank has no windows.")
    truth = arrays.as_labels(labels, windows, classes)
    bank = Part(
        label=None,
        indices=np.arange(windows),
        scores=scores[np.arange(windows), truth],
        weights=whole(arrays.as_weights(weights, windows)),
        embeddings=arrays.as_embeddings(embeddings, windows),
        patients=arrays.as_patients(patients, windows),
    )
    parts = (
        [replace(bank.take(truth == c), label=c) for c in range(classes)] if by_class else [bank]
    )
    calibration = Calibration(bank, tuple(parts), classes, SCORES[score])
    return METHODS[method].predictor(calibration, **options)
