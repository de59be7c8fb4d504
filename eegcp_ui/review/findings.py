"""A review as it stands: the model's episodes, with the reader's verdicts on them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from eegcp_ui.bundle.card import Card
from eegcp_ui.recording.labels import Label, class_of
from eegcp_ui.review.analysis import Analysis
from eegcp_ui.review.episodes import Episode, Unsure, find_episodes
from eegcp_ui.review.marks import REJECTED, Mark

Verdict = Literal["unreviewed", "confirmed", "rejected", "relabelled"]


@dataclass(frozen=True)
class Finding:
    episode: Episode
    verdict: Verdict
    mark: Mark | None  # that gives the verdict
    unmarked: tuple[tuple[float, float], ...]  # the spans for which the model still speaks

    @property
    def outcome(self) -> str:
        relabelled = self.mark and self.verdict == "relabelled"
        return f"labelled {self.mark.label}" if self.mark and relabelled else self.verdict


class Verdicts:
    """What a recording's marks say in one bundle's classes."""

    def __init__(self, marks: Iterable[Mark], card: Card) -> None:
        self.rejection = card.background or REJECTED
        self.standing: list[Mark] = []  # in order of time, each cut to what no later one covers
        self._window_s = card.input.window_s
        names = tuple(dict.fromkeys((*card.classes, self.rejection)))
        for mark in marks:
            # Others are notes, or were made with another bundle.
            if (column := class_of(mark.label, names)) >= 0:
                self._lay(replace(mark, label=names[column]))

    def on(self, episode: Episode) -> Finding:
        """Marks must cover half of an episode to confirm it, and all of it to overrule it.

        An episode's edges move with α, so what is left of it counts only if it fills a window.
        """
        start_s, stop_s = episode.start_s, episode.stop_s
        marks = self.standing[self._touching(start_s, stop_s)]

        def shared_s(mark: Mark) -> float:
            return min(mark.stop_s, stop_s) - max(mark.start_s, start_s)

        edges = [start_s, *(edge for mark in marks for edge in (mark.start_s, mark.stop_s)), stop_s]
        left = tuple((a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if a < b)
        if sum(map(shared_s, marks)) >= (stop_s - start_s) / 2:
            left = tuple((a, b) for a, b in left if b - a >= self._window_s)
            if same := [mark for mark in marks if mark.label == episode.label]:
                return Finding(episode, "confirmed", max(same, key=shared_s), left)
            if not left:
                others = [mark for mark in marks if mark.label != self.rejection]
                verdict: Verdict = "relabelled" if others else "rejected"
                return Finding(episode, verdict, max(others or marks, key=shared_s), left)
        return Finding(episode, "unreviewed", None, left)

    def _touching(self, start_s: float, stop_s: float) -> slice:
        first = bisect_right(self.standing, start_s, key=lambda mark: mark.stop_s)
        return slice(first, bisect_left(self.standing, stop_s, key=lambda mark: mark.start_s))

    def _lay(self, mark: Mark) -> None:
        under = self._touching(mark.start_s, mark.stop_s)
        before = [replace(each, stop_s=mark.start_s) for each in self.standing[under][:1]]
        after = [replace(each, start_s=mark.stop_s) for each in self.standing[under][-1:]]
        self.standing[under] = [m for m in (*before, mark, *after) if m.start_s < m.stop_s]


@dataclass(frozen=True)
class Workload:
    to_read_s: float  # episodes and unsure stretches
    set_aside_s: float
    unjudged_s: float  # gaps and bad signal


@dataclass(frozen=True)
class Review:
    analysis: Analysis
    alpha: float
    marks: tuple[Mark, ...] = ()

    @cached_property
    def verdicts(self) -> Verdicts:
        return Verdicts(self.marks, self.analysis.card)

    @cached_property
    def episodes(self) -> list[Finding]:
        return [self.verdicts.on(episode) for episode in find_episodes(self.analysis, self.alpha)]

    @cached_property
    def unsure(self) -> list[Finding]:
        return [self.verdicts.on(each) for each in self._unsure]

    @cached_property
    def _unsure(self) -> Unsure:
        return Unsure(self.analysis, self.alpha, [finding.episode for finding in self.episodes])

    def spans(self, unsure: bool) -> list[tuple[int, int]]:
        """The (first, stop) windows of each episode, or of each unsure stretch."""
        if unsure:
            return self._unsure.spans
        return [(finding.episode.first, finding.episode.stop) for finding in self.episodes]

    def at(self, index: int) -> Finding | None:
        """The episode or unsure stretch that holds a window."""
        for finding in self.episodes:
            if finding.episode.first <= index < finding.episode.stop:
                return finding
        for first, stop in self._unsure.spans:
            if first <= index < stop:
                return self.verdicts.on(self._unsure.describe((first, stop)))
        return None

    @property
    def rejection(self) -> str:
        return self.verdicts.rejection

    @cached_property
    def asserted(self) -> list[Mark]:
        """The reader's events. Marks of one class that touch are one: a seizure is counted once."""
        events: list[Mark] = []
        for mark in self.verdicts.standing:
            if events and (events[-1].stop_s, events[-1].label) == (mark.start_s, mark.label):
                events[-1] = replace(events[-1], stop_s=mark.stop_s)
            elif mark.label != self.rejection:
                events.append(mark)
        return events

    def events(self) -> list[tuple[Label, float | None]]:
        """The reader's events, and what no mark covers of the model's, with its confidence."""
        events: list[tuple[Label, float | None]] = [
            (Label(*span, finding.episode.label), finding.episode.confidence)
            for finding in self.episodes
            for span in finding.unmarked
        ]
        events += [(Label(mark.start_s, mark.stop_s, mark.label), None) for mark in self.asserted]
        return sorted(events, key=lambda event: event[0])

    @cached_property
    def workload(self) -> Workload:
        analysis = self.analysis
        to_read = np.zeros(analysis.count, bool)
        for first, stop in self.spans(unsure=False) + self.spans(unsure=True):
            to_read[first:stop] = True
        parts = (to_read, ~to_read & (analysis.status == 0), ~to_read & (analysis.status != 0))
        return Workload(*(float(part.sum() * analysis.spec.step_s) for part in parts))
