"""The shapes of the report's figures, in millimetres. The templates turn them into SVG."""

import base64
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from plotly.colors import hex_to_rgb, make_colorscale, sample_colorscale

from eegcp_ui.palette import COLOURS, SPECTROGRAM
from eegcp_ui.recording import Recording
from eegcp_ui.recording.filters import Filters
from eegcp_ui.recording.montages import Row
from eegcp_ui.recording.page import read_page
from eegcp_ui.review.findings import Review
from eegcp_ui.review.listing import clock_time
from eegcp_ui.review.overview import Overview

WIDTH_MM = 160  # of a time axis
TRACES_MM = 88
STRIP_S = 10
# A set that is not one class. One that is has the kind `len(OTHER_KINDS)` + its index.
OTHER_KINDS = ("no set", "nothing fits", "unsure")

_POINTS = 1300
_UNITS_PER_MM = 20
_BINS = 240
_UV_PER_MM = (7, 10, 15, 20, 30, 50, 70, 100)
_TICKS_S = (1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 10800, 21600, 43200, 86400)

Span = tuple[float, float]


@dataclass(frozen=True)
class Box:
    x: float
    width: float
    top: float  # as shares of its ribbon's height
    height: float
    kind: int


@dataclass(frozen=True)
class Line:
    name: str
    colour: str
    y: float
    transform: str
    path: str


def x_of(time_s: float, span: Span) -> float:
    return round(WIDTH_MM * min(1, max(0, (time_s - span[0]) / (span[1] - span[0]))), 2)


def ticks(recording: Recording, span: Span) -> list[tuple[float, str]]:
    """At round times of day, as many as have room for their words."""
    least_s = (span[1] - span[0]) / 7
    step_s = next((s for s in _TICKS_S if s >= least_s), math.ceil(least_s / 86400) * 86400)
    start = recording.start
    offset_s = (start - datetime.combine(start, time())).total_seconds() if start else 0
    first_s = math.ceil((span[0] + offset_s) / step_s) * step_s - offset_s
    times_s = np.arange(first_s, span[1] - least_s / 2, step_s).tolist()
    return [(x_of(at_s, span), clock_time(recording, at_s)) for at_s in times_s]


class Ribbons:
    """Each method's sets and the reader's marks, over any span."""

    def __init__(self, review: Review) -> None:
        self._review, analysis = review, review.analysis
        self._kinds = []
        for place, rule in enumerate(analysis.rules):
            sets = analysis.sets(review.alpha, place)
            sizes = sets.sum(axis=1)
            cases = [analysis.status != 0, sizes == 0, sizes > 1]
            kinds = np.select(cases, range(3), len(OTHER_KINDS) + sets.argmax(axis=1))
            self._kinds.append((rule.title, kinds))

    def over(self, span: Span) -> list[tuple[str, list[Box]]]:
        rows = [(title, self._sets(kinds, span)) for title, kinds in self._kinds]
        return [*rows, ("Reader", self._marks(span))]

    def _sets(self, kinds: NDArray[np.int64], span: Span) -> list[Box]:
        """Every kind in a bin shows, by its share but never too thinly to see."""
        spec = self._review.analysis.spec
        margin_s = (spec.window_s - spec.step_s) / 2
        low = max(0, math.floor((span[0] - margin_s) / spec.step_s))
        high = min(len(kinds), math.ceil((span[1] - margin_s) / spec.step_s))
        size = max(1, math.ceil((high - low) / _BINS))
        boxes: list[Box] = []
        for first in range(low, high, size):
            stop = min(high, first + size)
            left, right = (x_of(i * spec.step_s + margin_s, span) for i in (first, stop))
            present, counts = np.unique(kinds[first:stop], return_counts=True)
            heights = (counts / counts.sum() + 1) / (1 + len(counts))
            for kind, height, bottom in zip(present, heights, heights.cumsum(), strict=True):
                # One box for a run, where viewers would show seams between many.
                goes_on = boxes and (boxes[-1].kind, boxes[-1].height, height) == (kind, 1, 1)
                x = boxes.pop().x if goes_on else left
                boxes.append(Box(x, right - x, 1 - bottom, height, int(kind)))
        return boxes

    def _marks(self, span: Span) -> list[Box]:
        classes, boxes = self._review.analysis.card.classes, {}
        quiet = [m for m in self._review.verdicts.standing if m.label == self._review.rejection]
        for mark in (*quiet, *self._review.asserted):
            if mark.stop_s > span[0] and mark.start_s < span[1] and mark.label in classes:
                left, right = x_of(mark.start_s, span), x_of(mark.stop_s, span)
                kind = len(OTHER_KINDS) + classes.index(mark.label)
                width = max(WIDTH_MM / _BINS, right - left)
                boxes[round(left, 1), round(width, 1), kind] = Box(left, width, 0, 1, kind)
        return list(boxes.values())


def traces(
    recording: Recording, rows: Sequence[Row], starts_s: Sequence[float], filters: Filters
) -> tuple[int, list[list[Line]]]:
    """Strips at one scale, in µV/mm, at which the largest of them is no blur. Negative is up."""
    pages = [read_page(recording, rows, s, s + STRIP_S, filters, _POINTS) for s in starts_s]
    chains = np.cumsum(np.diff([row.chain for row in rows], prepend=rows[0].chain) != 0)
    places = np.arange(len(rows)) + 0.5 * chains + 1
    spacing_mm = TRACES_MM / (places[-1] + 1)
    swings = np.array([[_swing(trace.values) for trace in page] for page in pages])
    eeg = np.array([row.kind == "eeg" for row in rows])
    large_uv = np.quantile(swings[:, eeg], 0.85, axis=1).max() if eeg.any() else 0
    room_mm = 0.7 * spacing_mm
    uv_per_mm = next((s for s in _UV_PER_MM if large_uv <= s * room_mm), _UV_PER_MM[-1])
    strips = []
    for start_s, page in zip(starts_s, pages, strict=True):
        lines = []
        for row, trace, place, swing in zip(rows, page, places, swings.max(axis=0), strict=True):
            values, y = trace.values / uv_per_mm, round(float(place * spacing_mm), 2)
            if row.kind != "eeg" and swing:  # fitted to its row
                values = (trace.values - _level(trace.values)) * (0.3 * spacing_mm / swing)
            x, step = (s * WIDTH_MM / STRIP_S for s in (trace.start_s - start_s, trace.step_s))
            transform = f"translate({x:.3f} {y}) scale({step:.7f} {1 / _UNITS_PER_MM})"
            colour = COLOURS[(row.side or "midline") if row.kind == "eeg" else "other"].light
            lines.append(Line(row.name, colour, y, transform, _path(values)))
        strips.append(lines)
    return uv_per_mm, strips


def _level(values: NDArray[np.float32]) -> float:
    known = values[np.isfinite(values)]
    return float(np.median(known)) if len(known) else 0


def _swing(values: NDArray[np.float32]) -> float:
    return float(np.quantile(np.nan_to_num(np.abs(values - _level(values))), 0.97))


def _path(values_mm: NDArray[np.floating]) -> str:
    """A step to the right for each value, with the pen lifted where there is none."""
    known = np.flatnonzero(np.isfinite(values_mm))
    heights = np.rint(values_mm[known].clip(-TRACES_MM, TRACES_MM) * _UNITS_PER_MM).astype(int)
    cuts = np.flatnonzero(np.diff(known) > 1) + 1
    return "".join(
        f"M{places[0]} {run[0]}l" + " ".join(f"1{rise:+}" for rise in np.diff(run).tolist())
        for places, run in zip(np.split(known, cuts), np.split(heights, cuts), strict=True)
        if len(run) > 1
    )


def spectrograms(overview: Overview) -> list[tuple[str, str]]:
    """Each trend's title, and its picture as a data URI."""
    if not overview.rows:
        return []
    for chunk in overview.pending():
        overview.compute(chunk)
    shades = overview.image(0, overview.recording.duration_s, 6 * WIDTH_MM)
    scale = sample_colorscale(make_colorscale(SPECTROGRAM), 255, colortype="tuple")
    colours = np.r_[[hex_to_rgb(COLOURS["panel"].light)], np.rint(255 * np.array(scale))]
    pictures = []
    for title, trend in zip(overview.rows, shades.transpose(1, 2, 0), strict=True):
        file = io.BytesIO()
        Image.fromarray(colours.astype(np.uint8)[trend[::-1]]).save(file, "PNG")
        pictures.append(
            (title, f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}")
        )
    return pictures
