"""Checks on what callers pass in. Each returns a clean array, or says what is wrong."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

# Wide enough for probabilities that were stored as float16, or rounded to two decimals.
_SUM_TOLERANCE = 0.02


def as_probs(values: ArrayLike, classes: int | None = None) -> Floats:
    probs = _table("probs", values, "classes", classes)
    if (probs < 0).any() or (abs(probs.sum(axis=1) - 1) > _SUM_TOLERANCE).any():
        raise ValueError("Each row of probs must be non-negative and sum to 1; are they logits?")
    return probs


def as_embeddings(
    values: ArrayLike, windows: int | None = None, width: int | None = None
) -> Floats:
    embeddings = _table("embeddings", values, "dimensions", width)
    if windows is not None and len(embeddings) != windows:
        raise ValueError(f"There are {windows} rows of probs but {len(embeddings)} of embeddings.")
    return embeddings


def as_labels(values: ArrayLike, windows: int, classes: int) -> Ints:
    labels = _column("labels", values, windows)
    if labels.dtype.kind in "US" or not np.isin(labels, np.arange(classes)).all():
        raise ValueError(f"labels must be columns of probs: whole numbers from 0 to {classes - 1}.")
    return labels.astype(np.intp)


def as_patients(values: ArrayLike | None, windows: int) -> Ints:
    """Number the patients from 0. With no ids, each window is a patient of its own."""
    if values is None:
        return np.arange(windows)
    return np.unique(_column("patients", values, windows).astype(str), return_inverse=True)[1]


def as_weights(values: ArrayLike | None, windows: int) -> Floats:
    if values is None:
        return np.ones(windows)
    weights = _column("weights", _finite("weights", values), windows)
    if (weights <= 0).any():
        raise ValueError("weights must be positive; leave a window out to give it none.")
    return weights


def check_alpha(alpha: float) -> None:
    if not 0 < alpha < 1:
        raise ValueError(f"alpha must lie between 0 and 1, not {alpha}.")


def check_count(name: str, value: object) -> None:
    if not isinstance(value, Integral) or value < 1:
        raise ValueError(f"{name} must be a whole number of at least 1, not {value!r}.")


def _finite(name: str, values: ArrayLike) -> Floats:
    try:
        array = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of numbers.") from error
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite numbers, with no NaN or infinity.")
    return array


def _table(name: str, values: ArrayLike, columns: str, width: int | None) -> Floats:
    table = _finite(name, values)
    if table.ndim != 2 or table.shape[1] == 0:
        raise ValueError(f"{name} must have the shape (windows, {columns}), not {table.shape}.")
    if width is not None and table.shape[1] != width:
        raise ValueError(f"{name} has {table.shape[1]} {columns}, but the bank has {width}.")
    return table


def _column(name: str, values: ArrayLike, windows: int) -> NDArray[Any]:
    column = np.asarray(values)
    if column.shape != (windows,):
        raise ValueError(
            f"{name} must have one entry for each of {windows} windows, "
            f"not the shape {column.shape}."
        )
    return column
