"""Endpoints for one window: its evidence, and its waveform beside its neighbours'."""

import math
from typing import Any

import numpy as np
from pydantic import Field
from starlette.responses import Response

from eegcp_ui.app.api.sets import ModelQuery, WindowQuery
from eegcp_ui.app.api.wire import packed
from eegcp_ui.app.desk import Desk
from eegcp_ui.conformal import METHODS, Group
from eegcp_ui.errors import EegcpError
from eegcp_ui.model.inputs import read_window
from eegcp_ui.review.analysis import Analysis
from eegcp_ui.review.calibration import Calibrated
from eegcp_ui.review.evidence import explain, written
from eegcp_ui.review.overview import shades
from eegcp_ui.review.personal import OWN

MOST_LISTED = 400  # every one of NCP's neighbours, and the nearest of a whole bank
_CURVE_STEPS = 400
_PREVIEWED_PAIRS = 4


def _analysis(desk: Desk, query: "WindowQuery | WavesQuery") -> Analysis:
    analysis = desk.analysis(query.comparison).work
    if query.index >= analysis.count:
        raise EegcpError("That window is outside the recording.")
    return analysis


class EvidenceQuery(WindowQuery):
    side: int = Field(1, ge=0, le=1)  # the method whose calibration windows are listed
    column: int | None = Field(None, ge=0)  # the class; None for the one that decides


def evidence(desk: Desk, query: EvidenceQuery) -> dict[str, Any]:
    analysis = _analysis(desk, query)
    try:
        found = explain(analysis, query.index, query.alpha)
    except EegcpError as error:
        return {"reason": str(error)}
    column = found.deciding if query.column is None else query.column % len(found.probs)
    side = found.sides[query.side]
    limits = [float(each.evidence.thresholds[column]) for each in found.sides]
    _, *texts = written(float(side.evidence.scores[column]), *limits)
    return {
        "probs": found.probs.tolist(),
        "scores": side.evidence.scores.tolist(),
        "p_values": side.evidence.p_values.tolist(),
        "sets": [each.evidence.in_set.tolist() for each in found.sides],
        "column": column,
        "sentence": found.sentences[column],
        "notes": found.notes,
        "thresholds": [
            {"value": _finite(v), "text": text} for v, text in zip(limits, texts, strict=True)
        ],
        "basis": METHODS[side.rule.method].basis,
        "group": _describe(side.evidence.groups[column], side.banks[column]),
    }


def _describe(group: Group, calibrated: Calibrated) -> dict[str, Any]:
    bank, rows = calibrated.bank, group.indices
    patients = np.where(calibrated.rows < 0, OWN, bank.patients)
    order = np.argsort(group.scores)
    steps = np.unique(np.linspace(0, len(order) - 1, _CURVE_STEPS).astype(int))[: len(order)]
    return {
        "label": group.label,
        "level": group.level,
        "tie_score": _finite(group.tie_score),
        "own_weight": group.own_weight,
        "size": len(rows),
        "patients": len(set(patients[rows])),
        "curve": np.c_[group.scores[order], group.weights[order].cumsum()][steps].tolist(),
        "neighbours": [
            {
                "row": int(calibrated.rows[row]),
                "label": int(bank.labels[row]),
                "patient": str(patients[row]),
                "record": str(bank.records[row]),
                "second": _finite(float(bank.seconds[row])),
                "right": bool(bank.probs[row].argmax() == bank.labels[row]),
                "distance": float(group.distances[place]),
                "weight": float(group.weights[place]),
                "score": float(group.scores[place]),
            }
            for place, row in enumerate(rows[:MOST_LISTED].tolist())
        ],
    }


def _finite(value: float | None) -> float | None:
    return value if value is not None and math.isfinite(value) else None


class WavesQuery(ModelQuery):
    index: int = Field(ge=0)
    rows: list[int] = Field(max_length=16)


def waves(desk: Desk, query: WavesQuery) -> Response:
    """The window and some of the bank's, each as the model gets it and sees it."""
    analysis = _analysis(desk, query)
    bundle, spec = analysis.bundle, analysis.spec
    marked = analysis.basis_of(query.index).personal
    if not all(-(len(marked.bank) if marked else 0) <= r < len(bundle.bank) for r in query.rows):
        raise EegcpError("That window is no longer in the bank.")
    own = read_window(desk.recording, spec, query.index * spec.step_s)
    waveforms = [own] + [
        marked.waveforms[~row] if marked and row < 0 else bundle.waveforms([row])[0]
        for row in query.rows
    ]
    spectra = [w if w is None else bundle.network.spectrogram(w) for w in waveforms]
    assert spectra[0] is not None
    low, high = map(float, spectra[0].display_range)
    windows = [
        None
        if waveform is None or spectrum is None
        else {
            "waveform": (waveform - waveform.mean(axis=1, keepdims=True)).astype(np.float32),
            "shades": shades(spectrum.values, low, high),
        }
        for waveform, spectrum in zip(waveforms, spectra, strict=True)
    ]
    return packed(
        {
            "windows": windows,
            "freqs_hz": np.asarray(spectra[0].freqs_hz).tolist(),
            "liveliest": _liveliest(own),
            "row_uv": _row_microvolts([w for w in waveforms if w is not None]),
        }
    )


def _row_microvolts(waveforms: list[np.ndarray[Any, Any]]) -> int:
    """One spacing of rows for all the windows that are compared, at which none is a blur."""
    spread = max(np.nan_to_num(waveform.std(axis=1)).mean() for waveform in waveforms)
    return next((size for size in (50, 100, 200, 500) if size >= 3.5 * spread), 1000)


def _liveliest(waveform: np.ndarray[Any, Any]) -> list[int]:
    """The chain of pairs with the longest line, for previews that have no room for all."""
    lengths = np.nan_to_num(np.abs(np.diff(waveform)).mean(axis=1))
    firsts = range(0, max(1, len(lengths) - _PREVIEWED_PAIRS + 1), _PREVIEWED_PAIRS)
    first = max(firsts, key=lambda at: lengths[at : at + _PREVIEWED_PAIRS].sum())
    return list(range(len(lengths)))[first : first + _PREVIEWED_PAIRS]
