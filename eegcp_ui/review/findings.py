"""A review as it stands: the model's episodes, with the reader's verdicts on them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from eegcp_ui.recording.labels import Label, class_of
from eegcp_ui.review.analysis import Analysis
from eegcp_ui.review.episodes import Episode, find_episodes, find_unsure
from eegcp_ui.review.marks import Mark

REJECTED = "rejected"  # the label of a rejection, for a bundle with no background class

Verdict = Literal["unreviewed", "confirmed", "rejected", "relabelled"]


@dataclass(frozen=True)
class Finding:
    episode: Episode
    verdict: Verdict
    mark: Mark | None  # that gives the verdict


@dataclass(frozen=True)
class Review:
    analysis: Analysis
    alpha: float
    marks: tuple[Mark, ...] = ()

    @cached_property
    def episodes(self) -> list[Finding]:
        return [self._judged(episode) for episode in find_episodes(self.analysis, self.alpha)]

    @cached_property
    def unsure(self) -> list[Finding]:
        sure = [finding.episode for finding in self.episodes]
        return [self._judged(stretch) for stretch in find_unsure(self.analysis, self.alpha, sure)]

    @property
    def rejection(self) -> str:
        return self.analysis.card.background or REJECTED

    def events(self) -> list[tuple[Label, float | None]]:
        """The episodes and marks that stand, each with the model's confidence if it is the model's.

        A mark replaces whatever it covers of an episode or of an earlier mark.
        """
        events: list[tuple[Label, float | None]] = [
            (Label(each.start_s, each.stop_s, each.label), each.confidence)
            for each in (finding.episode for finding in self.episodes)
        ]
        classes = self.analysis.card.classes
        for mark in self.marks:
            if mark.label != REJECTED and class_of(mark.label, classes) < 0:
                continue  # a note, or a mark made with another bundle
            events = [
                (Label(start_s, stop_s, label.name), confidence)
                for label, confidence in events
                for start_s, stop_s in (
                    (label.start_s, min(label.stop_s, mark.start_s)),
                    (max(label.start_s, mark.stop_s), label.stop_s),
                )
                if start_s < stop_s
            ]
            if mark.label != self.rejection:
                events.append((Label(mark.start_s, mark.stop_s, mark.label), None))
        return sorted(events, key=lambda event: event[0])

    def _judged(self, episode: Episode) -> Finding:
        """The last mark with a class that covers half of the episode gives its verdict."""
        classes = self.analysis.card.classes
        for mark in reversed(self.marks):
            shared_s = min(mark.stop_s, episode.stop_s) - max(mark.start_s, episode.start_s)
            if shared_s < (episode.stop_s - episode.start_s) / 2:
                continue
            if mark.label == self.rejection:
                return Finding(episode, "rejected", mark)
            if (column := class_of(mark.label, classes)) >= 0:
                same = classes[column] == episode.label
                return Finding(episode, "confirmed" if same else "relabelled", mark)
        return Finding(episode, "unreviewed", None)

    @cached_property
    def workload(self) -> "Workload":
        analysis = self.analysis
        to_read = np.zeros(analysis.count, bool)
        for finding in (*self.episodes, *self.unsure):
            to_read[finding.episode.first : finding.episode.stop] = True
        parts = (to_read, ~to_read & (analysis.status == 0), ~to_read & (analysis.status != 0))
        return Workload(*(float(part.sum() * analysis.spec.step_s) for part in parts))


@dataclass(frozen=True)
class Workload:
    to_read_s: float  # episodes and unsure stretches
    set_aside_s: float
    unjudged_s: float  # gaps and bad signal
