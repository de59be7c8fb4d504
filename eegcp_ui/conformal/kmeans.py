"""K-means conformal prediction: the threshold of the nearest cluster of the bank."""

import numpy as np

from eegcp_ui.conformal.arrays import Floats, Ints, check_count
from eegcp_ui.conformal.naive import Split
from eegcp_ui.conformal.predictor import Calibration, Group, Method, Part, Predictor
from eegcp_ui.conformal.search import Index


class KMeans(Predictor):
    def __init__(self, calibration: Calibration, *, clusters: int = 5) -> None:
        super().__init__(calibration)
        check_count("clusters", clusters)
        # Each class is clustered apart. Shared clusters would mostly hold one class each, and so
        # could never rule out the others.
        self._clusters = [_Clusters(part, clusters) for part in self._parts]

    def _p_values(self, scores: Floats, embeddings: Floats) -> Floats:
        p_values = np.empty(scores.shape)
        for part, clusters in zip(self._parts, self._clusters, strict=True):
            nearest = clusters.nearest(embeddings)
            for number, split in enumerate(clusters.splits):
                inside = nearest == number
                p_values[inside, part.classes] = split.p_values(scores[inside])
        return p_values

    def _groups(self, embedding: Floats, alpha: float) -> list[Group]:
        return [
            clusters.splits[clusters.nearest(embedding[None])[0]].group(embedding, alpha)
            for clusters in self._clusters
        ]


class _Clusters:
    def __init__(self, part: Part, count: int) -> None:
        self._centres = Index(_centres(part, count))
        nearest = self.nearest(part.embeddings)
        self.splits = [Split(part.take(nearest == n)) for n in range(len(self._centres.points))]

    def nearest(self, embeddings: Floats) -> Ints:
        nearest = np.empty(len(embeddings), dtype=np.intp)
        for rows, squares in self._centres.squared_distances(embeddings):
            nearest[rows] = squares.argmin(axis=1)
        return nearest


def _centres(part: Part, count: int) -> Floats:
    from sklearn import cluster  # takes a second, which the other methods need not wait

    count = min(count, len(np.unique(part.embeddings, axis=0)))
    if count < 2:
        return np.zeros((1, part.embeddings.shape[1]))
    fitted = cluster.KMeans(count, random_state=0).fit(part.embeddings, sample_weight=part.weights)
    return np.asarray(fitted.cluster_centers_)


METHOD = Method(
    KMeans,
    title="K-means",
    summary="A threshold from the cluster of calibration windows that is nearest.",
    basis="its nearest cluster",
)
