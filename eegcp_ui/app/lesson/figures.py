"""The lesson's figures, as plain data. Each `kind` has a drawing function in static/."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from eegcp_ui.conformal import METHODS, Evidence
from eegcp_ui.conformal.arrays import Bools, Floats

Figure = dict[str, Any]

METHOD_COLOURS = {"naive": "note", "ncp": "accent"}  # names in palette.py


@dataclass(frozen=True)
class Scene:
    """What a step shows at one setting of its controls."""

    panels: list[list[Figure]]  # side by side, each a column of figures
    finding: str  # one or two sentences made from the numbers; *stars* mark emphasis


def heading(words: str) -> Figure:
    return {"kind": "heading", "words": words}


def note(words: str) -> Figure:
    return {"kind": "note", "words": words}


def table(labels: Sequence[str], columns: Mapping[str, Sequence[str]]) -> Figure:
    """A row for each label, and a column for each method."""
    methods = [_method(name) | {"cells": cells} for name, cells in columns.items()]
    return {"kind": "table", "labels": labels, "methods": methods}


def window_map(point: Floats, neighbours: Iterable[int] = ()) -> list[Figure]:
    marked = {"point": point.tolist(), "neighbours": [int(index) for index in neighbours]}
    return [heading("Calibration bank: drag the ring"), {"kind": "map"} | marked]


def patient_map(method: str, points: Floats, covered: Bools) -> list[Figure]:
    missed = np.count_nonzero(~covered)
    words = f"{len(points)} new windows: {METHODS[method].title} misses {missed} (×)"
    windows = {"covered": points[covered].tolist(), "missed": points[~covered].tolist()}
    return [heading(words), {"kind": "map"} | _method(method) | windows]


def scores(evidence: Mapping[str, Evidence]) -> list[Figure]:
    """Each method's step from calibration scores to a threshold, and from there to a set."""
    curves, sets = [], []
    for method, found in evidence.items():
        (group,) = found.groups
        order = np.argsort(group.scores)
        curve = {
            "scores": group.scores[order].round(4).tolist(),
            "reached": group.weights[order].cumsum().round(4).tolist(),
            "level": group.level,
            "threshold": min(group.threshold, 1.0),
        }
        curves.append(_method(method) | curve)
        sets.append(_method(method) | {"members": np.flatnonzero(found.in_set).tolist()})
    return [
        {"kind": "scores", "curves": curves, "classes": found.scores.tolist()},
        {"kind": "sets", "sets": sets},
    ]


def axis(low: float, high: float, ticks: Mapping[float, str], label: str = "") -> Figure:
    return {"range": [low, high], "ticks": list(ticks.items()), "label": label}


def noise_axis(low: float, high: float) -> Figure:
    return axis(low, high, {low: "clean", 0: "average", high: "noisy"})


def shift_axis(shifts: Sequence[float]) -> Figure:
    ticks = {shift: signed(shift, 0) for shift in shifts if shift % 1 == 0}
    return axis(shifts[0], shifts[-1], ticks, "Shift towards noisy windows")


def coverage_axis(alpha: float) -> Figure:
    lowest = 4 if alpha <= 0.2 else 2
    return axis(lowest / 10, 1, {tenth / 10: f"{tenth}0%" for tenth in range(lowest, 11, 2)})


def curve(method: str, xs: Iterable[float], ys: Iterable[float], **extra: Any) -> Figure:
    return _method(method) | {"xs": list(xs), "ys": list(ys)} | extra


def lines(x: Figure, y: Figure, curves: Sequence[Figure], level: tuple[float, str]) -> Figure:
    """Curves against a dashed, labelled level."""
    return {"kind": "lines", "x": x, "y": y, "curves": curves, "level": level}


def signed(value: float, decimals: int) -> str:
    rounded = round(value, decimals)
    return f"{rounded:+.{decimals}f}".replace("-", "−") if rounded else f"{0:.{decimals}f}"


def _method(name: str) -> Figure:
    return {"name": METHODS[name].title, "colour": METHOD_COLOURS[name]}
