"""Analyses many files into one folder, and remembers there what is done."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from importlib.metadata import version
from itertools import chain, count
from pathlib import Path

from eegcp_ui.bundle import Bundle
from eegcp_ui.folders import replacing
from eegcp_ui.recording import open_recording
from eegcp_ui.recording.opening import holds_only_labels
from eegcp_ui.review.analysis import analyze
from eegcp_ui.review.exports import EXPORTS
from eegcp_ui.review.findings import Review

OUTPUTS = (EXPORTS["windows"], EXPORTS["events"])
LEDGER = ".eegcp"  # in the output folder: which recording each name belongs to


def is_recording(path: Path) -> bool:
    return path.suffix.lower() in (".edf", ".bdf")


def recordings_in(paths: Iterable[Path]) -> list[Path]:
    """Each file once, with folders searched to any depth."""
    found = chain.from_iterable(_below(path) if path.is_dir() else [path] for path in paths)
    return list({path.resolve(): path for path in found}.values())


def _below(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if is_recording(path) and not hidden and not path.is_dir() and not holds_only_labels(path):
            yield path


def analyze_file(
    path: Path, out: Path, bundle: Bundle, alpha: float, progress: Callable[[float], None]
) -> tuple[str, bool]:
    """Write a recording's outputs unless they are there. Gives their stem, and whether it did."""
    recording, status = open_recording(path), path.stat()
    source = hashlib.sha256(bytes(path.resolve())).hexdigest()
    inputs = [status.st_size, status.st_mtime_ns, bundle.results_key, alpha, version("eegcp")]
    stem = next(stem for stem in _stems(path) if _is_free(out, stem, source))
    targets = {out / f"{stem}{export.suffix}": export for export in OUTPUTS}
    if _entry(out, stem).get("inputs") == inputs and all(map(Path.exists, targets)):
        return stem, False
    review = Review(analyze(recording, bundle, progress=progress), alpha)
    _record(out, stem, {"source": source})  # claims the name, should the writing be cut short
    for target, export in targets.items():
        export.write(review, target)
    _record(out, stem, {"source": source, "inputs": inputs})
    return stem, True


def _stems(path: Path) -> Iterator[str]:
    yield path.stem
    longer = f"{path.absolute().parent.name}_{path.stem}"
    yield longer
    yield from (f"{longer}-{number}" for number in count(2))


def _is_free(out: Path, stem: str, source: str) -> bool:
    """Files that the ledger does not know, such as a corpus's own events, are never replaced."""
    if owner := _entry(out, stem).get("source"):
        return bool(owner == source)
    return not any((out / f"{stem}{export.suffix}").exists() for export in OUTPUTS)


def _entry_path(out: Path, stem: str) -> Path:
    # Case is folded, as it is by the file systems of Windows and macOS.
    return out / LEDGER / f"{stem.casefold()}.json"


def _entry(out: Path, stem: str) -> dict[str, object]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(_entry_path(out, stem).read_bytes()))
    return {}


def _record(out: Path, stem: str, entry: dict[str, object]) -> None:
    with replacing(_entry_path(out, stem)) as draft:
        draft.write_text(json.dumps(entry), encoding="ascii")
