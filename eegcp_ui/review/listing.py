"""A review in words. The Episodes page and the report both use them."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from pydantic import BaseModel, ValidationError

from eegcp_ui.recording import Recording
from eegcp_ui.review.calibration import Rule
from eegcp_ui.review.episodes import louder_side
from eegcp_ui.review.findings import Finding, Review
from eegcp_ui.review.marks import Mark
from eegcp_ui.review.times import spoken_length

FINDING_COLUMNS = (
    "What",
    "Start",
    "Length",
    "Set",
    "Confidence",
    "Doubt",
    "Louder side",
    "Verdict",
)
MARK_COLUMNS = ("Start", "Length", "Label", "Note", "By", "Made")
GLOSSARY = (
    "Set: its commonest set, with its own class first. Confidence: the mean probability of its "
    "class or, if unsure, of the likeliest other than background; it is not the chance that the "
    "finding is real. Doubt: the share of its windows whose set is not one class. Louder side: "
    "the hemisphere with more power as it begins, which is no localisation."
)


class Hidden(BaseModel):
    """A bundle's `results/hidden.json`: for each α, the share of events wholly set aside."""

    how: str
    method: str
    shares: dict[float, float]


def elapsed(time_s: float) -> str:
    minutes, seconds = divmod(int(time_s), 60)
    hours = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
    return f"+{hours}:{seconds:02}"


def clock_time(recording: Recording, time_s: float) -> str:
    """The time of day, after `day 2` and so on; the elapsed time where there is no clock."""
    if recording.start is None:
        return elapsed(time_s)
    moment = recording.start + timedelta(seconds=time_s)
    day = (moment.date() - recording.start.date()).days + 1
    return f"day {day} " * (day > 1) + f"{moment:%H:%M:%S}"


def moment(recording: Recording, time_s: float) -> str:
    return clock_time(recording, time_s) + f" ({elapsed(time_s)})" * bool(recording.start)


def names(review: Review) -> dict[int, str]:
    """`Episode 3` or `Unsure 2`, by their first window."""
    return {
        first: f"{kind} {number}"
        for kind, unsure in (("Episode", False), ("Unsure", True))
        for number, (first, _) in enumerate(review.spans(unsure), start=1)
    }


def finding_rows(review: Review, findings: Sequence[Finding]) -> list[tuple[str, ...]]:
    """Reads some EEG for each, so ask only for those that are shown."""
    recording, named = review.analysis.recording, names(review)

    def row(finding: Finding) -> tuple[str, ...]:
        episode = finding.episode
        return (
            named[episode.first],
            moment(recording, episode.start_s),
            spoken_length(episode.stop_s - episode.start_s),
            " or ".join(episode.members) or "nothing fits",
            f"{episode.confidence:.2f}",
            f"{episode.doubt:.0%}",
            louder_side(recording, episode) or "–",
            finding.outcome,
        )

    return list(map(row, findings))


def mark_row(recording: Recording, mark: Mark) -> tuple[str, ...]:
    length_s = mark.stop_s - mark.start_s
    return (
        moment(recording, mark.start_s),
        spoken_length(length_s) if length_s >= 1 else f"{length_s:.2f} s",
        mark.label or "only a note",
        mark.note,
        mark.author,
        f"{datetime.fromisoformat(mark.made_at).astimezone():%Y-%m-%d %H:%M %Z}",
    )


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def tally(review: Review) -> str:
    def part(findings: list[Finding], *noun: str) -> str:
        verdicts = Counter(finding.verdict for finding in findings)
        listed = ", ".join(f"{count:,} {verdict}" for verdict, count in sorted(verdicts.items()))
        return counted(len(findings), *noun) + f" ({listed})" * bool(findings)

    unsure = part(review.unsure, "unsure stretch", "unsure stretches")
    return f"{part(review.episodes, 'episode')} and {unsure}"


def workload(review: Review) -> str:
    load = review.workload
    words = (
        f"At α = {review.alpha:g}, {spoken_length(load.to_read_s)} of EEG needs reading and "
        f"{spoken_length(load.set_aside_s)} is set aside."
    )
    if load.unjudged_s:
        words += (
            f" Another {spoken_length(load.unjudged_s)} has no set, for gaps or bad signal: "
            "the model says nothing of it."
        )
    return words


def hidden(review: Review) -> str:
    """What time that is set aside was measured to hide, if it was measured for these settings."""
    analysis, alpha = review.analysis, review.alpha
    card, rule = analysis.card, analysis.rules[-1]
    loud = list(card.loud.values())
    if card.background is None:
        return "This model has no class that needs no reading: only brief runs are set aside."
    if rule == Rule.of(analysis.bundle, rule.method) and not analysis.basis.personal:
        with suppress(OSError, ValidationError):
            text = (analysis.bundle.folder / "results" / "hidden.json").read_bytes()
            found = Hidden.model_validate_json(text)
            if found.method == rule.method and alpha in found.shares:
                events = f"{loud[0]}s" if len(loud) == 1 else "events"
                return f"Time set aside hid {found.shares[alpha]:.0%} of {events}. {found.how}"
        if lacking := ", ".join(
            f"{1 - row.mean:.0%} of {row.class_name} windows"
            for row in card.figures.coverage
            if (row.method, row.alpha) == (rule.method, alpha) and row.class_name in loud
        ):
            return (
                "The share of whole events that such time hides was not measured. By the window, "
                f"{rule.title}’s set lacked the true class in {lacking}. {card.figures.how}"
            )
    return "What the time set aside may hide was not measured with these settings."
