"""A private folder for uploads, the demo and a classroom's marks. It ends with the server."""

import secrets
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory


@cache
def _folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="eegcp-", ignore_cleanup_errors=True)


def new_path(suffix: str) -> Path:
    """Under a random name, since a file's own may be the patient's."""
    folder = Path(_folder().name, secrets.token_hex(8))
    folder.mkdir()  # of its own, so that nothing beside a recording passes for its labels
    return folder / f"file{suffix}"


def remove() -> None:
    _folder().cleanup()
