"""Where eegcp keeps things, and how it writes them."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent
# A wheel holds the assets inside the package; a checkout holds them beside it.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"


def cache_folder() -> Path:
    """For what can be computed again."""
    return _private(os.environ.get("EEGCP_CACHE") or platformdirs.user_cache_dir("eegcp"))


def data_folder() -> Path:
    """For what the user made or fetched."""
    return _private(os.environ.get("EEGCP_DATA") or platformdirs.user_data_dir("eegcp"))


def _private(folder: str) -> Path:
    path = Path(folder).expanduser()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Give a path to write to, which takes the place of `target` only once it is complete."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent) as scratch:
        draft = Path(scratch) / target.name
        yield draft
        draft.replace(target)
