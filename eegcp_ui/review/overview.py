"""The spectrogram trends of a whole recording, reduced to the pixels that show them."""

import math

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.recording import Recording, trends
from eegcp_ui.review.job import CHUNK_S
from eegcp_ui.review.store import Arrays, Store

_PER_CHUNK = round(CHUNK_S / trends.STEP_S)
_COARSE = 30  # columns averaged into one for views of many hours; it divides a chunk
# Shade 0 is "no data"; 1 to 255 span the fixed scale.
_POWER = np.r_[0, 10 ** (np.linspace(*trends.DB_RANGE, 255) / 10)].astype(np.float32)

Shades = NDArray[np.uint8]


class Overview:
    def __init__(self, recording: Recording, store: Store) -> None:
        self.recording, self._store = recording, store
        self.rows = trends.trend_rows(recording)
        self.freqs_hz = trends.trend_freqs_hz(recording)
        self._n_columns = trends.trend_columns(recording)
        self.n_chunks = math.ceil(self._n_columns / _PER_CHUNK)
        self._coarse: dict[int, Shades] = {}

    def pending(self) -> list[int]:
        return [chunk for chunk in range(self.n_chunks) if chunk not in self._coarse]

    def compute(self, chunk: int) -> None:
        self._coarse[chunk] = self._chunk(chunk)["coarse"]

    def image(self, start_s: float, stop_s: float, width: int) -> Shades:
        """(width, rows, freqs_hz): the mean power under each pixel, of what is computed."""
        coarse = (stop_s - start_s) / width >= trends.STEP_S * _COARSE
        column_s = trends.STEP_S * (_COARSE if coarse else 1)
        chunks = range(int(start_s // CHUNK_S), math.ceil(stop_s / CHUNK_S))
        shape = (len(chunks), round(CHUNK_S / column_s), len(self.rows), len(trends.FREQS_HZ))
        columns = np.zeros(shape, np.uint8)
        for slot, chunk in zip(columns, chunks, strict=True):
            if chunk in self._coarse:
                part = self._coarse[chunk] if coarse else self._chunk(chunk)["fine"]
                slot[: len(part)] = part
        edges_s = np.linspace(start_s, stop_s, width + 1) - chunks[0] * CHUNK_S
        edges = (edges_s // column_s).astype(int)
        flat = columns.reshape(-1, *shape[2:])[..., : len(self.freqs_hz)]
        return _mean_power(flat[: max(edges[-1], edges[-2] + 1)], edges[:-1])

    def _chunk(self, chunk: int) -> Arrays:
        def compute() -> Arrays:
            first = chunk * _PER_CHUNK
            count = min(_PER_CHUNK, self._n_columns - first)
            fine = shades(trends.trend(self.recording, first, count), *trends.DB_RANGE)
            return {"fine": fine, "coarse": _mean_power(fine, np.arange(0, count, _COARSE))}

        return self._store.get(f"trend {chunk}", compute)


def shades(values: NDArray[np.floating], low: float, high: float) -> Shades:
    """`values` on the scale from `low` (1) to `high` (255), with 0 for NaN."""
    scaled = 1 + 254 * np.clip((values - low) / (high - low), 0, 1)
    return np.rint(np.nan_to_num(scaled)).astype(np.uint8)


def _mean_power(columns: Shades, firsts: NDArray[np.integer]) -> Shades:
    # Averaging power, not decibels, keeps a brief burst in sight.
    total = np.add.reduceat(_POWER[columns], firsts)
    known = np.add.reduceat(columns[..., :1] > 0, firsts, dtype=np.float32)
    with np.errstate(invalid="ignore", divide="ignore"):
        return shades(10 * np.log10(total / known), *trends.DB_RANGE)
