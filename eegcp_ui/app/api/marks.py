"""Endpoints for the reader's own work: marks, verdicts on episodes, and the patient's group."""

from dataclasses import asdict
from typing import Any, Literal

from pydantic import BaseModel, Field

from eegcp_ui.app.api.sets import ModelQuery, WindowQuery
from eegcp_ui.app.desk import Desk
from eegcp_ui.app.view import Seconds
from eegcp_ui.errors import EegcpError
from eegcp_ui.review import listing, personal, promises
from eegcp_ui.review.episodes import UNSURE, louder_side
from eegcp_ui.review.marks import Mark, Origin
from eegcp_ui.review.times import spoken_length


def marks(desk: Desk) -> dict[str, Any]:
    patients = desk.book.patients()
    return {
        "marks": [asdict(mark) for mark in desk.marks()],
        "patient": patients.get(desk.sample_hash, ""),
        "patients": sorted(set(patients.values())),
    }


class SpanQuery(BaseModel):
    start_s: Seconds
    stop_s: Seconds
    label: str = Field(max_length=200)
    note: str = Field(default="", max_length=2000)
    origin: Origin = "drawn"


def add_mark(desk: Desk, query: SpanQuery) -> dict[str, int]:
    start_s, stop_s = max(0, query.start_s), min(desk.recording.duration_s, query.stop_s)
    if start_s >= stop_s:
        raise EegcpError("A mark needs a span within the recording.")
    if not (query.label or query.note.strip()):
        raise EegcpError("A mark needs a label or a note.")
    mark = Mark(start_s, stop_s, query.label, query.note, query.origin, desk.author)
    return {"id": desk.book.add(desk.sample_hash, mark)}


class VerdictQuery(WindowQuery):
    verdict: Literal["confirm", "reject"] | int  # a number is the class to relabel it as


def add_verdict(desk: Desk, query: VerdictQuery) -> dict[str, int]:
    review = desk.review(query.alpha, query.comparison)
    if not (finding := review.at(query.index)):
        raise EegcpError("The selected window is in no episode: N goes to one, and M marks a span.")
    episode, classes = finding.episode, review.analysis.card.classes
    if isinstance(query.verdict, int):
        if not 0 <= query.verdict < len(classes):
            raise EegcpError(f"This model has {len(classes)} classes.")
        label = classes[query.verdict]
    else:
        label = episode.label if query.verdict == "confirm" else review.rejection
    if label == UNSURE:
        keys = ", ".join(f"{number} for {name}" for number, name in enumerate(classes, start=1))
        raise EegcpError(f"Say what this unsure stretch is: press {keys}.")
    span = SpanQuery(start_s=episode.start_s, stop_s=episode.stop_s, label=label, origin="flagged")
    return add_mark(desk, span)


class WithdrawQuery(BaseModel):
    id: int = Field(ge=0, lt=2**63)
    withdrawn: bool


def withdraw(desk: Desk, query: WithdrawQuery) -> None:
    desk.book.set_withdrawn(desk.sample_hash, query.id, query.withdrawn)


class PatientQuery(BaseModel):
    patient: str = Field(max_length=200)


def set_patient(desk: Desk, query: PatientQuery) -> None:
    desk.book.set_patient(desk.sample_hash, query.patient)


def personalise(desk: Desk, query: ModelQuery) -> dict[str, Any]:
    """Bring the sets into step with the marks, and say what then holds."""
    own = desk.personalise(query.comparison)
    card = desk.analysis(query.comparison).work.card
    return {"windows": len(own.bank) if own else 0, "words": promises.personal(card, own)}


def suggestion(desk: Desk, query: ModelQuery) -> dict[str, int]:
    analysis = desk.analysis(query.comparison).work
    index = personal.suggest(desk.marks(), analysis.status == 0, analysis.card)
    if index is None:
        raise EegcpError("No window is left to suggest.")
    return {"index": index}


def finding(desk: Desk, query: WindowQuery) -> dict[str, Any] | None:
    """The episode or unsure stretch that holds a window."""
    review = desk.review(query.alpha, query.comparison)
    if not (found := review.at(query.index)):
        return None
    episode, unsure = found.episode, found.episode.label == UNSURE
    facts = [
        None if unsure else episode.label,
        spoken_length(episode.stop_s - episode.start_s),
        louder_side(desk.recording, episode),
    ]
    return {
        "title": f"{listing.names(review)[episode.first]} of {len(review.spans(unsure))}",
        "facts": ", ".join(filter(None, facts)),
        "unsure": unsure,
        "verdict": found.mark and found.outcome,
        "candidates": [
            column
            for column, name in enumerate(review.analysis.card.classes)
            if name in episode.members and name != review.rejection
        ][:2],
    }
