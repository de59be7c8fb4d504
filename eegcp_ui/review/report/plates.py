"""Which stretches of EEG the report prints, and which seconds of each."""

from dataclasses import dataclass

from eegcp_ui.review.findings import Finding, Review
from eegcp_ui.review.report.drawing import STRIP_S

_LEAD_S = 3
_CONTEXT_S = 20


@dataclass(frozen=True)
class Plate:
    """One sheet: a finding of the model's, or an event that only the reader marked."""

    start_s: float
    stop_s: float
    label: str
    finding: Finding | None

    @property
    def precedence(self) -> tuple[int, float]:
        """What the reader vouched for, then what is unreviewed, then what was rejected."""
        if self.finding is None:
            return 0, -1
        rank = {"unreviewed": 1, "rejected": 2}.get(self.finding.verdict, 0)
        return rank, -self.finding.episode.confidence

    def strips(self, duration_s: float) -> dict[int, str]:
        """The start of each strip, and what it shows."""

        def within(start_s: float) -> int:
            return max(0, min(int(start_s), int(duration_s - STRIP_S)))

        first_s = within(self.start_s - _LEAD_S)
        middle_s = (self.start_s + self.stop_s - STRIP_S) / 2
        second_s = within(max(middle_s, first_s + STRIP_S))
        strips = {first_s: "As it begins"}
        if first_s < second_s < self.stop_s:
            strips[second_s] = "In its middle" if middle_s > first_s + STRIP_S else "As it goes on"
        return strips

    def surroundings(self, duration_s: float) -> tuple[float, float]:
        margin_s = max(_CONTEXT_S, (self.stop_s - self.start_s) / 4)
        return max(0, self.start_s - margin_s), min(duration_s, self.stop_s + margin_s)


def plates(review: Review) -> list[Plate]:
    """Every episode, and whatever else the reader labelled as an event, by precedence."""
    findings = [*review.episodes, *(f for f in review.unsure if f.verdict == "relabelled")]
    found = [Plate(f.episode.start_s, f.episode.stop_s, f.episode.label, f) for f in findings]
    upheld = [f.episode for f in findings if f.verdict in ("confirmed", "relabelled")]
    for mark in review.asserted:
        # Also one that the model caught late, whose onset would otherwise go unprinted.
        if not any(each.start_s - _LEAD_S <= mark.start_s < each.stop_s for each in upheld):
            found.append(Plate(mark.start_s, mark.stop_s, mark.label, None))
    return sorted(found, key=lambda plate: plate.precedence)
