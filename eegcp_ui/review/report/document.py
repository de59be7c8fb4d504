"""Gathers what the report says, within limits that hold for a recording of any length."""

from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from eegcp_ui.errors import RecordingError
from eegcp_ui.palette import COLOURS, class_colours
from eegcp_ui.recording import Recording, trends
from eegcp_ui.recording.filters import Filters
from eegcp_ui.recording.montages import Montage, montages_for
from eegcp_ui.review import listing, promises
from eegcp_ui.review.episodes import UNSURE
from eegcp_ui.review.findings import Finding, Review
from eegcp_ui.review.overview import Overview
from eegcp_ui.review.report import drawing
from eegcp_ui.review.report.plates import Plate, plates
from eegcp_ui.review.times import spoken_length

MOST_PLATES = 30
MOST_ROWS = 200  # of each table
MOST_CHANNELS = 24

_PATIENT_FIELD = slice(8, 88)  # of an EDF header
_TEMPLATES = Environment(
    loader=PackageLoader(__package__, "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass(frozen=True)
class Choices:
    montage: str | None = None  # the file's first, if it cannot give this one
    filters: Filters = Filters()  # noqa: RUF009 (it is frozen)
    file_name: str | None = None  # if given, it and the header's patient field are printed


def html_report(review: Review, overview: Overview, choices: Choices) -> str:
    analysis, recording = review.analysis, review.analysis.recording
    card, rule = analysis.card, analysis.rules[-1]
    montages = montages_for(recording, card.input.pairs)
    montage = next((each for each in montages if each.name == choices.montage), montages[0])
    ribbons, whole = drawing.Ribbons(review), (0, recording.duration_s)
    every_plate = plates(review)
    printed = sorted(every_plate[:MOST_PLATES], key=lambda plate: plate.start_s)
    marks = sorted(review.marks, key=lambda mark: (not mark.note, mark.origin))[:MOST_ROWS]
    own = analysis.basis.personal
    return _TEMPLATES.get_template("report.html").render(
        review=review,
        recording=recording,
        card=card,
        rule=rule,
        listing=listing,
        drawing=drawing,
        trends=trends,
        colours={name: colour.light for name, colour in COLOURS.items()},
        class_colours=class_colours(card.classes, card.background),
        file_name=choices.file_name,
        patient=choices.file_name and _patient_field(recording),
        length=spoken_length(recording.duration_s),
        spectrograms=drawing.spectrograms(overview),
        freqs_hz=overview.freqs_hz,
        ribbons=ribbons.over(whole),
        ticks=drawing.ticks(recording, whole),
        episodes=_table(review, review.episodes),
        unsure=_table(review, review.unsure),
        marks=[listing.mark_row(recording, m) for m in sorted(marks, key=lambda m: m.start_s)],
        sheets=[_sheet(review, ribbons, plate, montage, choices.filters) for plate in printed],
        unprinted=len(every_plate) - len(printed),
        montage=montage,
        filters=choices.filters,
        aim=promises.aim(review.alpha),
        measured=promises.measured(card, rule, review.alpha),
        quality=promises.summary(analysis),
        personal=promises.personal(card, own) if own else [],
        version=version("eegcp"),
        made=datetime.now().astimezone(),
    )


def _table(review: Review, findings: list[Finding]) -> list[tuple[str, ...]]:
    def precedence(finding: Finding) -> tuple[bool, bool, float]:
        episode = finding.episode
        weight = episode.stop_s - episode.start_s if episode.label == UNSURE else episode.confidence
        return finding.verdict == "rejected", finding.verdict == "unreviewed", -weight

    kept = sorted(findings, key=precedence)[:MOST_ROWS]
    return listing.finding_rows(review, sorted(kept, key=lambda finding: finding.episode.start_s))


def _sheet(
    review: Review, ribbons: drawing.Ribbons, plate: Plate, montage: Montage, filters: Filters
) -> dict[str, Any]:
    recording = review.analysis.recording
    captions, around = plate.strips(recording.duration_s), plate.surroundings(recording.duration_s)
    rows = montage.rows[:MOST_CHANNELS]
    uv_per_mm, strips = drawing.traces(recording, rows, list(captions), filters)
    spans = [(start_s, start_s + drawing.STRIP_S) for start_s in captions]
    return {
        "plate": plate,
        "row": plate.finding and listing.finding_rows(review, [plate.finding])[0],
        "length": spoken_length(plate.stop_s - plate.start_s),
        "notes": [
            mark.note
            for mark in review.marks
            if mark.note and mark.start_s < plate.stop_s and mark.stop_s > plate.start_s
        ],
        "ribbons": ribbons.over(around),
        "ticks": drawing.ticks(recording, around),
        "shown": [[drawing.x_of(edge_s, around) for edge_s in span] for span in spans],
        "uv_per_mm": uv_per_mm,
        "channels": len(rows),
        "strips": [
            {
                "caption": captions[span[0]],
                "span": span,
                "lines": lines,
                "ribbons": ribbons.over(span),
                "ticks": drawing.ticks(recording, span),
            }
            for span, lines in zip(spans, strips, strict=True)
        ],
    }


def _patient_field(recording: Recording) -> str:
    """Read only here, so that the name is nowhere else in the program."""
    try:
        with recording.path.open("rb") as file:
            return file.read(_PATIENT_FIELD.stop)[_PATIENT_FIELD].decode("latin-1").strip(" \0")
    except OSError as error:
        raise RecordingError(f"The file cannot be read: {error.strerror}.") from None
