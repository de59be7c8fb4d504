"""Counts the episodes of listed recordings in the background, and remembers the counts."""

import hashlib
import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from pydantic import BaseModel, ValidationError

from eegcp_ui.bundle import Bundle
from eegcp_ui.errors import EegcpError
from eegcp_ui.folders import cache_folder, replacing
from eegcp_ui.recording import open_recording
from eegcp_ui.review.analysis import Analysis
from eegcp_ui.review.calibration import Rule
from eegcp_ui.review.episodes import Episode, find_episodes
from eegcp_ui.review.findings import Verdicts
from eegcp_ui.review.job import UNDER_WAY, Job
from eegcp_ui.review.listing import counted
from eegcp_ui.review.marks import MarkBook
from eegcp_ui.review.store import DiskStore
from eegcp_ui.review.times import spoken_length

PATIENCE_S = 4  # a list that has not asked for this long has been left
SETTLING_S = 30  # a file that changes while it is listed is being copied or recorded

_VERSION = version("eegcp")
_log = logging.getLogger(__name__)


class Entry(BaseModel):
    """Verdicts are no part of it, since they change while the file does not."""

    sample_hash: str
    duration_s: float
    episodes: list[Episode]


class Library:
    """Works a chunk at a time, while `attend` keeps being called and no other job runs."""

    n_chunks = 1

    def __init__(self, bundle: Bundle, rules: Sequence[Rule], alpha: float) -> None:
        self._bundle, self._rules, self._alpha = bundle, tuple(rules), alpha
        # By `_key`: an entry, or the reason why there is none.
        self._known: dict[str, Entry | str] = {}
        self._seen: dict[Path, tuple[str, float]] = {}  # its key, and when its turn may come
        self._wanted: dict[str, Path] = {}
        self._current: tuple[str, Iterator[float]] | None = None
        self._share = 0.0
        self._until = 0.0
        self.job: Job[Library] = Job(self)

    def attend(self, paths: Sequence[Path]) -> bool:
        """Say which files are on show. Gives whether any of them is still to be counted."""
        now, keyed = time.monotonic(), {self._key(path): path for path in paths}
        for key, path in keyed.items():
            if self._seen.setdefault(path, (key, now))[0] != key:
                self._seen[path] = (key, now + SETTLING_S)
        missing = {key: path for key, path in keyed.items() if not self._recall(key)}
        self._wanted = {key: path for key, path in missing.items() if self._seen[path][1] <= now}
        self._until = now + PATIENCE_S
        if self.pending():
            self.job.resume()
        return bool(missing)

    def describe(self, path: Path, book: MarkBook) -> str:
        """A recording's length, episodes and state of review, or what is wrong with it."""
        key = self._key(path)
        entry, current = self._recall(key), self._current
        if entry is None:
            return f"analysing, {self._share:.0%}" if current and current[0] == key else "waiting"
        if isinstance(entry, str):
            return entry
        count = len(entry.episodes)
        words = f"{spoken_length(entry.duration_s)} · {counted(count, 'episode')}"
        try:
            marks = book.marks(entry.sample_hash)
        except EegcpError:
            return f"{words} · its marks cannot be read"
        verdicts = Verdicts(marks, self._bundle.card)
        done = sum(verdicts.on(episode).verdict != "unreviewed" for episode in entry.episodes)
        if count:
            words += f" · {'all' if done == count else done or 'none'} reviewed"
        return words + f" · {counted(len(marks), 'mark')}" * bool(marks)

    def pending(self) -> list[int]:
        busy = any(not isinstance(work, Library) for work in UNDER_WAY.copy())
        idle = busy or time.monotonic() > self._until
        return [] if idle or self._next() is None else [0]

    def compute(self, chunk: int) -> None:
        if (wanted := self._next()) is None:
            return
        key, path = wanted
        if self._current is None or self._current[0] != key:
            self._current, self._share = (key, self._steps(key, path)), 0
        try:
            self._share = next(self._current[1], 1)
        except EegcpError as error:
            self._known[key] = str(error)
        except Exception:
            _log.exception("A listed recording could not be analysed.")
            self._known[key] = "The analysis failed; the terminal that runs eegcp has the details."

    def _next(self) -> tuple[str, Path] | None:
        return next((item for item in self._wanted.items() if item[0] not in self._known), None)

    def _steps(self, key: str, path: Path) -> Iterator[float]:
        recording = open_recording(path)
        store = DiskStore(recording)
        analysis = Analysis(recording, self._bundle, self._rules, store)
        while pending := analysis.pending():
            yield 1 - len(pending) / analysis.n_chunks
            analysis.compute(pending[0])
        self._known[key] = entry = Entry(
            sample_hash=store.sample_hash(),
            duration_s=recording.duration_s,
            episodes=find_episodes(analysis, self._alpha),
        )
        with suppress(OSError), replacing(_note(key)) as draft:
            draft.write_text(entry.model_dump_json(), encoding="utf-8")

    def _recall(self, key: str) -> Entry | str | None:
        if key not in self._known:
            with suppress(OSError, ValidationError):
                self._known[key] = Entry.model_validate_json(_note(key).read_bytes())
        return self._known.get(key)

    def _key(self, path: Path) -> str:
        stamp = None
        with suppress(OSError):  # opening the file will say what is wrong
            status = path.stat()
            stamp = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        settings = (self._bundle.results_key, self._rules, self._alpha, _VERSION)
        identity = (path.resolve(), stamp, *settings)
        return hashlib.sha256(repr(identity).encode()).hexdigest()


def _note(key: str) -> Path:
    return cache_folder() / "library" / f"{key}.json"
