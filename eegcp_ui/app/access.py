"""What the dashboard may read."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from eegcp_ui.bundle import load_bundle, shipped_bundles
from eegcp_ui.errors import EegcpError
from eegcp_ui.folders import ASSETS


@dataclass
class Grant:
    """What the command line named."""

    folder: Path = field(default_factory=lambda: Path.cwd().resolve())
    file: Path | None = None
    bundles: tuple[Path, ...] = ()  # beside the shipped ones
    model: str | Path | None = None  # the one to begin with
    classroom: bool = False  # only the demo, and no path


GRANT = Grant()


def grant(path: Path, models: Sequence[str], classroom: bool) -> None:
    path, GRANT.classroom = (ASSETS / "bundles" if classroom else path).resolve(), classroom
    GRANT.folder, GRANT.file = (path, None) if path.is_dir() else (path.parent, path)
    _find_corpora()
    sources = [name if name in shipped_bundles() else Path(name).resolve() for name in models]
    for source in sources:
        load_bundle(source)  # so that a bad one is refused in the terminal
    GRANT.bundles = tuple(source for source in sources if isinstance(source, Path))
    GRANT.model = sources[0] if sources else None


def _find_corpora() -> None:
    """A folder of corpora around the granted one gives the neighbours their waveforms."""
    for folder in [GRANT.folder, *GRANT.folder.parents][:3]:
        if any(folder.glob("*/manifest.csv")):
            os.environ.setdefault("EEGCP_CORPORA", str(folder))


def within_folder(path: Path | str) -> Path:
    """`path`, taken from the granted folder, unless `..` or a link leads out of that folder."""
    if GRANT.classroom:
        raise EegcpError("A classroom opens no paths.")
    try:
        resolved = (GRANT.folder / path).resolve()
    except (OSError, RuntimeError, ValueError):  # too long, a loop of links, a null byte
        raise EegcpError("That is no path to a file.") from None
    if not resolved.is_relative_to(GRANT.folder):
        raise EegcpError(
            "That path is outside the folder that eegcp was started with; "
            "start it with `eegcp view FOLDER` to read from another."
        )
    return resolved
