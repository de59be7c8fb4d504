"""Endpoints that need no model: the recording, its pages and its trends."""

from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from typing import Any

from pydantic import BaseModel, Field
from starlette.responses import Response

from eegcp_ui.app import bundles
from eegcp_ui.app.api.wire import packed
from eegcp_ui.app.desk import Desk
from eegcp_ui.app.view import CHOICES, Page, Seconds, View
from eegcp_ui.conformal import METHODS
from eegcp_ui.errors import BundleError, EegcpError
from eegcp_ui.palette import SPECTROGRAM
from eegcp_ui.recording import Recording
from eegcp_ui.recording.filters import Filters
from eegcp_ui.recording.montages import Montage, Row, montages_for
from eegcp_ui.recording.page import read_page
from eegcp_ui.recording.trends import DB_RANGE, trend_freqs_hz, trend_rows
from eegcp_ui.recording.units import MICROVOLTS
from eegcp_ui.review.exports import EXPORTS
from eegcp_ui.review.times import parse_time, spoken_length

ECG_UV_PER_MM = 150  # fixed: at the EEG's sensitivity an ECG would cover the page


def about(desk: Desk) -> dict[str, Any]:
    recording, start = desk.recording, desk.recording.start
    return {
        "name": desk.name,
        "length": spoken_length(recording.duration_s),
        "duration_s": recording.duration_s,
        "start_ms": start and (start - datetime(1970, 1, 1)).total_seconds() * 1000,
        "gaps": recording.gaps,
        "simulated": recording.simulated,
        "montages": describe_montages(recording, desk.view.comparison.model),
        "montages_model": desk.view.comparison.model,
        "trends": {
            "rows": trend_rows(recording),
            "freqs_hz": trend_freqs_hz(recording).tolist(),
            "range_db": DB_RANGE,
        },
        "colour_map": SPECTROGRAM,
        "view": desk.view.model_dump(),
        "choices": CHOICES,
        "models": list(bundles.offered()),
        "methods": [(name, method.title) for name, method in METHODS.items()],
        "scores": [("lac", "1 − p"), ("aps", "APS")],
        "exports": [(name, export.title) for name, export in EXPORTS.items()],
    }


def annotations(desk: Desk) -> list[dict[str, Any]]:
    """Apart from `about`, since finding them takes a visit to every record of the file."""
    return [vars(note) for note in sorted(desk.recording.annotations, key=lambda n: n.onset_s)]


def describe_montages(recording: Recording, model: str) -> list[dict[str, Any]]:
    stored = {channel.label: channel.stored for channel in recording.channels}

    def scale(row: Row) -> dict[str, Any]:
        if row.unit != MICROVOLTS:
            signal = stored[row.name]
            return {"range": (signal.offset - signal.span / 2, signal.offset + signal.span / 2)}
        return {"uv_per_mm": ECG_UV_PER_MM} if row.kind == "ecg" else {}

    return [
        {**vars(montage), "rows": [vars(row) | scale(row) for row in montage.rows]}
        for montage in _montages(recording, model).values()
    ]


@lru_cache(maxsize=32)
def _montages(recording: Recording, model: str) -> dict[str, Montage]:
    pairs: tuple[str, ...] = ()
    with suppress(BundleError):  # traces can be read without a model
        pairs = bundles.bundle_for(model).card.input.pairs
    return {montage.name: montage for montage in montages_for(recording, pairs)}


def keep_view(desk: Desk, query: View) -> None:
    desk.view = query


class PageQuery(Page):
    model: str
    points: int = Field(ge=2, le=40_000)


def page(desk: Desk, query: PageQuery) -> Response:
    if not (montage := _montages(desk.recording, query.model).get(query.montage)):
        raise EegcpError("This recording cannot give that montage.")
    filters = Filters(query.low_hz, query.high_hz, query.notch_hz)
    stop_s = query.start_s + query.page_s
    traces = read_page(desk.recording, montage.rows, query.start_s, stop_s, filters, query.points)
    return packed([vars(trace) for trace in traces])


class TrendsQuery(BaseModel):
    span: tuple[Seconds, Seconds]
    width: int = Field(ge=1, le=16_000)
    focus_s: Seconds


def trends(desk: Desk, query: TrendsQuery) -> Response:
    start_s, stop_s = max(0, query.span[0]), min(desk.recording.duration_s, query.span[1])
    if start_s >= stop_s:
        raise EegcpError("That time is outside the recording.")
    job = desk.overview
    job.focus_s = query.focus_s
    if job.error:
        raise EegcpError(job.error)
    progress = {"running": job.running, "share_done": job.share_done}
    return packed({**progress, "shades": job.work.image(start_s, stop_s, query.width)})


class TimeQuery(BaseModel):
    text: str = Field(max_length=100)


def time(desk: Desk, query: TimeQuery) -> dict[str, float]:
    return {"time_s": parse_time(query.text, desk.recording)}
