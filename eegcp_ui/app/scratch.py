"""A private folder for uploads, the demo and a classroom's marks. It ends with the server."""

import secrets
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import BaseFileLock, FileLock

_PREFIX = "eegcp-"
_IN_USE = "in-use.lock"
_FILES = "files"


@cache
def _held() -> tuple[TemporaryDirectory[str], BaseFileLock]:
    folder = TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True)
    lock = FileLock(Path(folder.name, _IN_USE), thread_local=False)
    lock.acquire()
    Path(folder.name, _FILES).mkdir()  # once the lock is held, so no other server takes it first
    return folder, lock


def new_path(suffix: str) -> Path:
    """Under a random name, since a file's own may be the patient's."""
    folder = Path(_held()[0].name, _FILES, secrets.token_hex(8))
    folder.mkdir()  # of its own, so that nothing beside a recording passes for its labels
    return folder / f"file{suffix}"


def remove_abandoned() -> None:
    """The folders of this user's servers that were killed, whose locks the system has released."""
    own = Path(_held()[0].name)
    for folder in own.parent.glob(f"{_PREFIX}*"):
        with suppress(OSError):  # a lock that is held raises TimeoutError
            mine = folder != own and folder.lstat().st_uid == own.stat().st_uid
            if mine and (folder / _IN_USE).exists() and (folder / _FILES).exists():
                with FileLock(folder / _IN_USE, blocking=False):
                    shutil.rmtree(folder, ignore_errors=True)


def remove() -> None:
    folder, lock = _held()
    lock.release()
    folder.cleanup()
