"""Runs long work in the background, a chunk at a time, nearest to the reader first."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Generic, Protocol, TypeVar

from eegcp_ui.errors import EegcpError
from eegcp_ui.review.store import trim_cache

CHUNK_S = 900

# One thread serves every reader's jobs in turn, so none of them starves paging or another job.
_WORKER = ThreadPoolExecutor(max_workers=1, thread_name_prefix="analysis")
_log = logging.getLogger(__name__)
UNDER_WAY: "set[Work]" = set()  # so that work which nobody waits for can give way


def when_free(task: Callable[[], object]) -> None:
    """Run something whose result, and whose failure, nobody waits for."""
    _WORKER.submit(task)


class Work(Protocol):
    """Something computed in chunks. Chunk `i` is about the `CHUNK_S` seconds from `i * CHUNK_S`."""

    n_chunks: int

    def pending(self) -> list[int]: ...

    def compute(self, chunk: int) -> None: ...


W = TypeVar("W", bound=Work)


class Job(Generic[W]):
    def __init__(self, work: W, focus_s: float = 0) -> None:
        self.work = work
        self.focus_s = focus_s
        self.cancelled = False
        self.error: str | None = None
        self._idle = threading.Event()
        self._idle.set()
        self._lock = threading.Lock()
        self.resume()

    @property
    def share_done(self) -> float:
        return 1 - len(self.work.pending()) / self.work.n_chunks

    @property
    def running(self) -> bool:
        return not self._idle.is_set()

    def wait(self) -> None:
        """Until it is done, cancelled or has failed."""
        self._idle.wait()

    def cancel(self) -> None:
        self.cancelled = True

    def resume(self) -> None:
        with self._lock:
            self.cancelled, self.error = False, None
            if not self.running:
                self._idle.clear()
                UNDER_WAY.add(self.work)
                _WORKER.submit(self._step)

    def _step(self) -> None:
        with self._lock:
            pending = self.work.pending()
            if not pending or self.cancelled or self.error:
                UNDER_WAY.discard(self.work)
                self._idle.set()
                when_free(trim_cache)
                return
        try:
            self.work.compute(min(pending, key=lambda i: abs((i + 0.5) * CHUNK_S - self.focus_s)))
        except EegcpError as error:
            self.error = str(error)
        except Exception:
            _log.exception("The analysis failed.")
            self.error = "The analysis failed; the terminal that runs eegcp has the details."
        with suppress(RuntimeError):  # the server is stopping
            _WORKER.submit(self._step)
