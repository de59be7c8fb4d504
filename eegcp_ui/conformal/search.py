"""Exact Euclidean distances and nearest neighbours, a block of windows at a time."""

from collections.abc import Iterator

import numpy as np
from threadpoolctl import ThreadpoolController

from eegcp_ui.conformal.arrays import Bools, Floats, Ints

_GRID_STEPS = 2**23
_BLOCK_DISTANCES = 2**19
_MIN_BLOCK_ROWS = 64
_BLAS = ThreadpoolController().select(user_api="blas")


class Index:
    """Points to search among.

    A matrix product rounds differently for each shape of batch, which would reorder near ties.
    So coordinates are put on a grid of whole numbers, about as fine as float32. Their products
    are exact in float64 for any query within 32 times the points' radius.
    """

    def __init__(self, points: Floats) -> None:
        self.points = points
        centre = points.sum(axis=0) / max(len(points), 1)
        radius = np.linalg.norm(points - centre, axis=1).max(initial=0) or 1.0
        self._step = float(2 ** np.ceil(np.log2(radius)) / _GRID_STEPS)
        self._origin = np.rint(centre / self._step)
        grid = self._on_grid(points)
        self._table = np.vstack([-2 * grid.T, (grid**2).sum(axis=1), np.ones(len(grid))])

    def squared_distances(self, queries: Floats) -> Iterator[tuple[slice, Floats]]:
        """Yield a block's rows of `queries`, and their squared distances to every point."""
        for rows, squares in self._blocks(queries):
            yield rows, np.multiply(squares, self._step**2, out=squares)

    def nearest(
        self, queries: Floats, k: int, patients: Ints | None = None
    ) -> Iterator[tuple[slice, Ints, Floats]]:
        """Yield a block's rows, and the indices and distances of its k nearest points, unsorted.

        Of equally distant points the earlier wins. With `patients`, the queries are the points
        themselves, and a point's own patient is infinitely far from it.
        """
        if patients is not None:
            kin = np.split(np.argsort(patients), np.cumsum(np.bincount(patients)))
        for rows, squares in self._blocks(queries):
            if patients is not None:
                for row, patient in zip(squares, patients[rows], strict=True):
                    row[kin[patient]] = np.inf
            places = _smallest(squares, k)
            distances = np.sqrt(squares.take(places)) * self._step
            yield rows, places - np.arange(len(squares))[:, None] * len(self.points), distances

    def nearest_to_strangers(self, k: int, patients: Ints) -> Iterator[tuple[slice, Ints, Floats]]:
        """Each point's neighbours among other patients; if there are none, among other points."""
        alone = len(np.unique(patients)) == 1
        return self.nearest(self.points, k, np.arange(len(patients)) if alone else patients)

    def _on_grid(self, points: Floats) -> Floats:
        return np.asarray(np.rint(points / self._step) - self._origin)

    def _blocks(self, queries: Floats) -> Iterator[tuple[slice, Floats]]:
        size = max(_MIN_BLOCK_ROWS, _BLOCK_DISTANCES // max(len(self.points), 1))
        buffer = np.empty((min(size, len(queries)), len(self.points)))
        for start in range(0, len(queries), size):
            grid = self._on_grid(queries[start : start + size])
            terms = np.column_stack([grid, np.ones(len(grid)), (grid**2).sum(axis=1)])
            # On a busy machine, threads that wait for each other make this several times slower.
            with _BLAS.limit(limits=1):
                squares = np.matmul(terms, self._table, out=buffer[: len(grid)])
            yield slice(start, start + len(grid)), squares


def _smallest(values: Floats, k: int) -> Ints:
    """The flat places of each row's k smallest values, several times faster than `argpartition`."""
    rows, columns = values.shape
    if k >= columns:
        return np.arange(values.size).reshape(rows, columns)
    if (depth := columns // (4 * k)) < 2:
        return np.flatnonzero(_among_smallest(values, k)).reshape(rows, k)
    # The k-th smallest of some 4k group minima is a bound that few more than k values meet.
    minima = values[:, : columns - columns % depth].reshape(rows, depth, -1).min(axis=1)
    candidates = np.flatnonzero(values <= np.partition(minima, k - 1)[:, k - 1 : k])
    counts = np.diff(np.searchsorted(candidates, np.arange(rows + 1) * columns))
    filled = np.arange(counts.max()) < counts[:, None]
    shortlist = np.full(filled.shape, np.inf)
    shortlist[filled] = values.take(candidates)
    return np.asarray(candidates[_among_smallest(shortlist, k)[filled]].reshape(rows, k))


def _among_smallest(values: Floats, k: int) -> Bools:
    """True for exactly k in each row; of equal values, the earlier."""
    kth = np.partition(values, k - 1)[:, k - 1 : k]
    keep: Bools = values <= kth
    if np.count_nonzero(keep) > len(values) * k:
        below, tied = values < kth, values == kth
        keep = below | tied & (tied.cumsum(axis=1) <= k - below.sum(axis=1, keepdims=True))
    return keep
