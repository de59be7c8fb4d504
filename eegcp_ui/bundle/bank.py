"""The calibration bank: windows that the network never trained on, and what it made of them."""

import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from eegcp_ui.bundle.card import Conformal
from eegcp_ui.conformal import Predictor, calibrate
from eegcp_ui.corpora.corpus import Windows
from eegcp_ui.recording.resample import Floats

MAX_WINDOWS = 50_000
MAX_NAME = 512  # characters, of a patient or a path


@dataclass(frozen=True)
class Bank(Windows):
    probs: Floats
    embeddings: Floats
    weights: NDArray[np.float64]

    @property
    def scores(self) -> Floats:
        """One minus the probability of each window's own class."""
        return 1 - self.probs[np.arange(len(self)), self.labels]

    def predictor(self, method: str, conformal: Conformal) -> Predictor:
        return calibrate(
            method,
            self.probs,
            self.labels,
            self.embeddings,
            self.patients,
            weights=self.weights,
            score=conformal.score,
            by_class=conformal.by_class,
            **conformal.options.get(method, {}),
        )


def bank_bytes(bank: Bank) -> bytes:
    """Safetensors holds no text, so a column of names is stored as numbers into a list."""
    columns: dict[str, NDArray[Any]] = {f.name: getattr(bank, f.name) for f in fields(bank)}
    names = {}
    for column, values in columns.items():
        if values.dtype.kind == "U":
            distinct, columns[column] = np.unique(values, return_inverse=True)
            names[column] = distinct.tolist()
    return save(columns, {"names": json.dumps(names)})


def read_bank(path: Path) -> Bank:
    """Raises ValueError, with the cause, for a file that is no bank."""
    try:
        with safe_open(path, "numpy") as file:
            rows = {file.get_slice(field.name).get_shape()[0] for field in fields(Bank)}
            if len(rows) > 1 or not 0 < min(rows) <= MAX_WINDOWS:
                raise ValueError(f"it needs one row for each of 1 to {MAX_WINDOWS:,} windows")
            columns = {field.name: file.get_tensor(field.name) for field in fields(Bank)}
            for column, names in json.loads(file.metadata()["names"]).items():
                if len(names) > MAX_WINDOWS or max(map(len, names)) > MAX_NAME:
                    raise ValueError(f"names are too many, or have over {MAX_NAME} characters")
                columns[column] = np.array(names, str)[columns[column]]
    except (SafetensorError, LookupError, TypeError, AttributeError) as error:
        raise ValueError("a column is missing or wrong") from error
    bank = Bank(**columns)
    # This checks the numbers, with the method that costs least.
    calibrate("naive", bank.probs, bank.labels, bank.embeddings, weights=bank.weights)
    return bank
