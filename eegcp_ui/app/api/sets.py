"""Endpoints for the sets of the whole recording."""

from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field
from starlette.responses import Response

from eegcp_ui.app.api.reading import describe_montages
from eegcp_ui.app.api.wire import packed
from eegcp_ui.app.desk import Desk
from eegcp_ui.app.view import Alpha, Comparison, Seconds
from eegcp_ui.bundle.card import ALPHAS
from eegcp_ui.errors import EegcpError
from eegcp_ui.model.spec import FAULTS
from eegcp_ui.palette import class_colours
from eegcp_ui.recording.electrodes import side
from eegcp_ui.review import promises
from eegcp_ui.review.analysis import NOT_YET, Analysis
from eegcp_ui.review.episodes import disagreements, runs
from eegcp_ui.review.evidence import is_bad
from eegcp_ui.review.findings import Review
from eegcp_ui.review.job import Job
from eegcp_ui.review.truth import coverage, scored

_NO_WAVEFORM = (
    "This bundle holds no EEG. To see its neighbours’ waveforms, run “eegcp fetch”, which gets the "
    "whole bank’s from PhysioNet, or set EEGCP_CORPORA to a local copy of its corpora."
)


class ModelQuery(BaseModel):
    comparison: Comparison


class WindowQuery(ModelQuery):
    index: int = Field(ge=0)
    alpha: Alpha


def model(desk: Desk, query: ModelQuery) -> dict[str, Any]:
    analysis = desk.analysis(query.comparison).work
    card, rule = analysis.card, analysis.rules[-1]
    return {
        "classes": [
            {"name": name, "colour": colour, "quiet": name == card.background}
            for name, colour in class_colours(card.classes, card.background).items()
        ],
        "titles": [rule.title for rule in analysis.rules],
        "score": rule.score,
        "by_class": rule.by_class,
        "simulated": card.simulated,
        "count": analysis.count,
        "window_s": analysis.spec.window_s,
        "step_s": analysis.spec.step_s,
        "pairs": analysis.spec.pairs,
        "sides": [side(pair) for pair in analysis.spec.pairs],
        "no_waveform": "For waveforms, run “eegcp fetch”.",
        "no_waveform_help": _NO_WAVEFORM,
        "meanings": [(promises.aim(a), promises.measured(card, rule, a)) for a in ALPHAS],
        "how_measured": card.figures.how,
        "montages": describe_montages(desk.recording, query.comparison.model),
    }


class NewsQuery(ModelQuery):
    since: int = Field(ge=0)
    focus_s: Seconds


def news(desk: Desk, query: NewsQuery) -> Response:
    """The chunks that were finished since the viewer last asked."""
    job = desk.analysis(query.comparison)
    job.focus_s, analysis = query.focus_s, job.work
    progress = {"running": job.running, "share_done": job.share_done, "summary": _summary(job)}
    finished = analysis.finished[query.since :]
    chunks = [
        {
            "first": rows.start,
            "status": analysis.status[rows],
            "unfamiliar": analysis.unfamiliar[rows].view(np.uint8),
            "levels": [_levels(p_values[rows]) for p_values in analysis.p_values],
        }
        for rows in map(analysis.rows, set(finished))
    ]
    return packed({"chunks": chunks, "cursor": query.since + len(finished), "progress": progress})


def _levels(p_values: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    """How many of the slider's values each p-value exceeds."""
    return np.asarray(np.searchsorted(ALPHAS, np.nan_to_num(p_values), side="left"), np.uint8)


def _summary(job: Job[Analysis]) -> str:
    if job.error:
        return job.error
    if job.share_done < 1:
        return f"{'Analysing' if job.running else 'Stopped at'} {int(100 * job.share_done)}%"
    return promises.summary(job.work)


def truth(desk: Desk, query: ModelQuery) -> Response:
    """The recording's own labels, and for each α each method's coverage of them."""
    analysis = desk.analysis(query.comparison).work
    classes = desk.truth(analysis)
    if not (counted := scored(analysis, classes)).any():
        return packed(None)
    names = ["all", *analysis.card.classes]
    tables = [coverage(analysis, classes, place, ALPHAS) for place in range(len(analysis.rules))]

    def words(step: int, columns: range) -> str:
        return "; ".join(
            f"{rule.title} "
            + ", ".join(
                f"{table[step, c]:.0%}" + f" of {names[c]}" * bool(c)
                for c in columns
                if not np.isnan(table[step, c])
            )
            for rule, table in zip(analysis.rules, tables, strict=True)
        )

    return packed(
        {
            "classes": np.where(counted, classes, NOT_YET).astype(np.uint8),
            "coverage": [
                (f"Labels covered: {words(step, range(1))}", words(step, range(1, len(names))))
                for step in range(len(ALPHAS))
            ],
        }
    )


class RunningQuery(ModelQuery):
    running: bool


def set_running(desk: Desk, query: RunningQuery) -> None:
    if query.running:
        desk.overview.resume()
        desk.analysis(query.comparison).resume()
    else:
        desk.cancel()


class FaultsQuery(ModelQuery):
    span: tuple[Seconds, Seconds]


def faults(desk: Desk, query: FaultsQuery) -> list[dict[str, Any]]:
    """Where a pair is left out of the model's input for bad signal."""
    analysis = desk.analysis(query.comparison).work
    spec = analysis.spec
    low = max(0, int((query.span[0] - spec.window_s) // spec.step_s))
    high = min(int(query.span[1] // spec.step_s) + 1, low + 1000)
    found = []
    for first, stop in runs(analysis.status[low:high] != NOT_YET):
        codes = analysis.inference(low + first, low + stop).faults
        for column, code in sorted({(c, codes[r, c]) for r, c in np.argwhere(codes)}):
            found += [
                {
                    "pair": spec.pairs[column],
                    "fault": FAULTS[code],
                    "start_s": (low + first + begin) * spec.step_s,
                    "stop_s": (low + first + end - 1) * spec.step_s + spec.window_s,
                }
                for begin, end in runs(codes[:, column] == code)
                if is_bad(code)
            ]
    return found


class NextQuery(WindowQuery):
    target: Literal["disagreement", "episode", "unsure stretch"]
    direction: Literal[-1, 1]


def next_stop(desk: Desk, query: NextQuery) -> dict[str, int]:
    """The first window of the next or previous run."""
    job = desk.analysis(query.comparison)
    if query.target == "disagreement":
        spans = disagreements(job.work, query.alpha)
    else:
        spans = Review(job.work, query.alpha).spans(unsure=query.target != "episode")
    if query.direction > 0:
        found = min((first for first, _ in spans if first > query.index), default=None)
    else:
        found = max((first for first, stop in spans if stop <= query.index), default=None)
    if found is None:
        where = ("later " if query.direction > 0 else "earlier ") * bool(spans)
        so_far = " in what is analysed so far" * (job.share_done < 1)
        raise EegcpError(f"No {where}{query.target} at this α{so_far}.")
    return {"index": found}
