from typing import NamedTuple

import numpy as np
import pytest


class Windows(NamedTuple):
    probs: np.ndarray
    labels: np.ndarray
    embeddings: np.ndarray
    patients: np.ndarray


def _draw(seed, count, classes=3, width=4, patients=8, shift=0.0):
    """Exchangeable windows. The model is overconfident where the first coordinate is positive."""
    rng = np.random.default_rng(seed)
    embeddings = rng.normal(size=(count, width))
    embeddings[:, 0] += shift
    probs = rng.dirichlet(np.full(classes, 0.4), count)
    doubt = 0.5 / (1 + np.exp(-4 * embeddings[:, :1]))
    truth = (1 - doubt) * probs + doubt / classes
    labels = (rng.random((count, 1)) > truth.cumsum(axis=1)[:, :-1]).sum(axis=1)
    return Windows(probs, labels, embeddings, rng.integers(patients, size=count))


@pytest.fixture(scope="session")
def draw():
    return _draw
