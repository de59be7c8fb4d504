"""Keeps computed arrays: in memory for one run, or on disk for the next opening."""

import hashlib
import logging
import os
import shutil
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from eegcp_ui.errors import EegcpError
from eegcp_ui.folders import cache_folder, replacing
from eegcp_ui.recording import Recording

Arrays = dict[str, NDArray[Any]]

DEFAULT_LIMIT_MB = 2000
_VERSION = version("eegcp")
_CHECKSUM_BYTES = 32
_log = logging.getLogger(__name__)


class Store:
    """Remembers results in memory."""

    def __init__(self) -> None:
        self._held: dict[str, Arrays] = {}

    def get(self, name: str, compute: Callable[[], Arrays]) -> Arrays:
        if name not in self._held:
            self._held[name] = compute()
        return self._held[name]


class DiskStore(Store):
    """Remembers a recording's results in the cache folder, under the hash of its samples.

    Hashing days of EEG takes seconds, so it runs in the background, and results wait in memory
    until it ends. A cache that is damaged or cannot be written costs only time.
    """

    def __init__(self, recording: Recording) -> None:
        super().__init__()
        self._recording = recording
        self._hash: str | None = None
        self._folder: Path | None = None
        self._lock = threading.Lock()
        self._hashing = threading.Thread(target=self._settle, daemon=True)
        self._hashing.start()
        self._hashing.join(timeout=0.02)  # long enough for a hash that is remembered

    def sample_hash(self) -> str:
        """Waits until it is known, and what waited for it is on disk."""
        self._hashing.join()
        self._hash = self._hash or self._recording.sample_hash()
        return self._hash

    def get(self, name: str, compute: Callable[[], Arrays]) -> Arrays:
        arrays = self._held.get(name) or self._read(name)
        if arrays is None:
            arrays = compute()
            with self._lock:
                if not self._write(name, arrays):
                    self._held[name] = arrays
        return arrays

    def _settle(self) -> None:
        try:
            self._hash = remembered_hash(self._recording)
            folder = results_folder(self._hash)
            folder.mkdir(parents=True, exist_ok=True)
            os.utime(folder)
        except (EegcpError, OSError) as error:
            _log.warning("Results are not cached (%s).", type(error).__name__)
            return
        with self._lock:
            self._folder = folder
            self._held = {n: a for n, a in self._held.items() if not self._write(n, a)}
        trim_cache()

    def _read(self, name: str) -> Arrays | None:
        if self._folder is not None:
            with suppress(OSError, SafetensorError):
                content = (self._folder / _entry(name)).read_bytes()
                checksum, body = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
                if hashlib.sha256(body).digest() == checksum:
                    return load(body)
        return None

    def _write(self, name: str, arrays: Arrays) -> bool:
        if self._folder is not None:
            body = save({key: array.copy(order="C") for key, array in arrays.items()})
            with suppress(OSError):
                with replacing(self._folder / _entry(name)) as draft:
                    draft.write_bytes(hashlib.sha256(body).digest() + body)
                return True
        return False


def _entry(name: str) -> str:
    return hashlib.sha256(f"{_VERSION} {name}".encode()).hexdigest()[:32]


def results_folder(sample_hash: str) -> Path:
    return cache_folder() / "results" / sample_hash


def remembered_hash(recording: Recording) -> str:
    """The hash of the samples, read again only when the path, size or modification time is new."""
    note = _hash_note(recording)
    with suppress(OSError, ValueError):
        first, second = note.read_text(encoding="ascii").split()
        if first == second and first.isalnum():
            return first
    sample_hash = recording.sample_hash()
    with suppress(OSError), replacing(note) as draft:
        draft.write_text(f"{sample_hash} {sample_hash}", encoding="ascii")  # twice, to show damage
    return sample_hash


def _hash_note(recording: Recording) -> Path:
    status = recording.path.stat()
    # The change time also catches a copy that keeps the size and modification time.
    stamp = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    identity = repr((recording.path.resolve(), stamp))
    return cache_folder() / "hashes" / hashlib.sha256(identity.encode()).hexdigest()


def trim_cache() -> None:
    """Drop whole recordings, least recently opened first, until the cache is within its limit."""
    room = float(os.environ.get("EEGCP_CACHE_MB") or DEFAULT_LIMIT_MB) * 1e6
    with suppress(OSError):
        folders = (cache_folder() / "results").iterdir()
        for folder in sorted(folders, key=lambda f: f.stat().st_mtime, reverse=True):
            room -= sum(entry.stat().st_size for entry in folder.iterdir())
            if room < 0:
                shutil.rmtree(folder, ignore_errors=True)
