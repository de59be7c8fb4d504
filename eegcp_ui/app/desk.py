"""One reader's open recording, with its view and its background work.

A desk outlives Streamlit's session, which ends at a reload. Its `address` is in the page's URL,
and leads back to it for whoever opened it. Its `token`, which the routes ask for, is never there.
"""

import getpass
import secrets
import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.app.bundles import bundle_for, one_that_suits
from eegcp_ui.app.text import encodable
from eegcp_ui.app.view import Comparison, View
from eegcp_ui.errors import EegcpError, RecordingError
from eegcp_ui.recording import Recording
from eegcp_ui.recording.labels import Label, labels_beside
from eegcp_ui.review.analysis import Analysis
from eegcp_ui.review.calibration import Rule
from eegcp_ui.review.findings import Review
from eegcp_ui.review.job import Job
from eegcp_ui.review.marks import Mark, MarkBook
from eegcp_ui.review.overview import Overview
from eegcp_ui.review.personal import Personal, keep_marked, personal_windows
from eegcp_ui.review.store import DiskStore
from eegcp_ui.review.truth import true_classes

MOST_DESKS = 200
_MOST_ANALYSES = 2

_DESKS: "OrderedDict[str, Desk]" = OrderedDict()
_DESKS_LOCK = threading.Lock()


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "reader"


@dataclass(frozen=True)
class Visitor:
    name: str = field(default_factory=_login_name)  # the author of their marks
    book: MarkBook = field(default_factory=MarkBook)
    account: str | None = None  # where they had to sign in


class Desk:
    def __init__(
        self,
        recording: Recording,
        name: str,
        view: View,
        visitor: Visitor | None = None,
        uploaded: bool = False,
    ) -> None:
        self.recording, self.name, self.view = recording, encodable(name), view
        self.address, self.token = secrets.token_urlsafe(16), secrets.token_urlsafe(16)
        self.visitor = visitor or Visitor()
        self.book, self.author = self.visitor.book, self.visitor.name
        self.labels: tuple[Label, ...] | None = None  # None: whatever lies beside the file
        self._uploaded = uploaded  # and so deleted with the desk
        self._analyses: dict[Comparison, Job[Analysis]] = {}
        self._review: tuple[object, Review] | None = None
        self._lock = threading.RLock()
        with _DESKS_LOCK:
            _DESKS[self.token] = self
            oldest = next(iter(_DESKS.values())) if len(_DESKS) > MOST_DESKS else None
        if oldest:
            oldest.close()

    @cached_property
    def store(self) -> DiskStore:
        return DiskStore(self.recording)

    @property
    def sample_hash(self) -> str:
        return self.store.sample_hash()

    def marks(self) -> tuple[Mark, ...]:
        return self.book.marks(self.sample_hash)

    def labels_for(self, classes: Sequence[str]) -> tuple[Label, ...]:
        return labels_beside(self.recording, classes) if self.labels is None else self.labels

    def truth(self, analysis: Analysis) -> NDArray[np.int64]:
        """Each window's class by the recording's labels."""
        return true_classes(analysis, self.labels_for(analysis.card.classes), self.marks())

    @cached_property
    def overview(self) -> Job[Overview]:
        return Job(Overview(self.recording, self.store), self.view.start_s)

    def analysis(self, comparison: Comparison | None = None) -> Job[Analysis]:
        """Begun at the first call. With no argument, the one that the reader has chosen."""
        comparison = comparison or self.view.comparison
        with self._lock:
            if comparison not in self._analyses:
                bundle = bundle_for(comparison.model)
                options = (comparison.score, comparison.by_class)
                rules = [Rule.of(bundle, method, *options) for method in comparison.methods]
                try:
                    work = Analysis(self.recording, bundle, rules, self.store)
                except RecordingError as error:
                    other = one_that_suits(self.recording)
                    hint = f" Choose the model “{other}”, which can read it." if other else ""
                    raise RecordingError(f"{error}{hint}") from None
                if comparison.personal:
                    work.personalise(personal_windows(self.book, self.sample_hash, bundle))
                if len(self._analyses) == _MOST_ANALYSES:
                    self._analyses.pop(next(iter(self._analyses))).cancel()
                self._analyses[comparison] = Job(work, self.view.start_s)
            return self._analyses[comparison]

    def review(self, alpha: float, comparison: Comparison | None = None) -> Review:
        """Of what is analysed so far."""
        analysis, marks = self.analysis(comparison).work, self.marks()
        state, last = (analysis, len(analysis.finished), alpha, marks), self._review
        if last is None or last[0] != state:
            self._review = last = (state, Review(analysis, alpha, marks))
        return last[1]

    def personalise(self, comparison: Comparison) -> Personal | None:
        """Keep the marked windows for the patient's bank, and use them if the reader wants to."""
        job = self.analysis(comparison)
        keep_marked(self.book, self.sample_hash, self.recording, job.work.bundle)
        own = personal_windows(self.book, self.sample_hash, job.work.bundle)
        if comparison.personal and own != job.work.basis.personal:
            job.work.personalise(own)
            job.resume()
        return own

    def cancel(self) -> None:
        with self._lock:
            for job in self._analyses.values():
                job.cancel()
        if "overview" in vars(self):
            self.overview.cancel()

    def close(self) -> None:
        self.cancel()
        with _DESKS_LOCK:
            _DESKS.pop(self.token, None)
        if self._uploaded:
            self.recording.path.unlink(missing_ok=True)


def find_desk(address: str | None) -> Desk | None:
    with _DESKS_LOCK:
        return next((desk for desk in _DESKS.values() if desk.address == address), None)


def require_desk(token: str) -> Desk:
    with _DESKS_LOCK:
        if token not in _DESKS:
            raise EegcpError("This recording is no longer open: reload the page.")
        _DESKS.move_to_end(token)
        return _DESKS[token]


def close_desks() -> None:
    for desk in list(_DESKS.values()):
        desk.close()
