"""Intervals that resample patients: the windows of one patient are far from independent."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def patient_draws(patients: int, resamples: int = 1000) -> Floats:
    """(resamples, patients): how often each patient is drawn. The same in every call."""
    rng = np.random.default_rng(0)
    return rng.multinomial(patients, np.full(patients, 1 / patients), resamples).astype(float)


def ratio(totals: Floats, counts: Floats) -> Floats:
    """NaN where there is nothing to count."""
    return totals / np.where(counts > 0, counts, np.nan)


def interval(resampled: Floats) -> Floats:
    """The central 95% along the first axis, as (2, ...), of the resamples that are not NaN."""
    ordered = np.sort(resampled, axis=0)  # NaN sorts last
    last = np.maximum(np.isfinite(resampled).sum(axis=0) - 1, 0)
    ranks = np.rint(np.multiply.outer([0.025, 0.975], last)).astype(int)
    return np.take_along_axis(ordered, ranks, axis=0)


def mean_with_interval(totals: Floats, counts: Floats, draws: Floats) -> Floats:
    """From (patients, columns) sums: the mean and its interval, as (3, columns).

    A column that rests on one patient has no interval: every resample would be the same.
    """
    ends = interval(ratio(draws @ totals, draws @ counts))
    ends[:, (counts > 0).sum(axis=0) < 2] = np.nan
    return np.vstack([ratio(totals.sum(axis=0), counts.sum(axis=0)), ends])
