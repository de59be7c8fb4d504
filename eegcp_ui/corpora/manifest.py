"""The recordings of a folder and whose they are: from its manifest, or else from its layout."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from eegcp_ui.errors import LabelError
from eegcp_ui.recording.labels import Label
from eegcp_ui.recording.labels.table import TableRow, read_table
from eegcp_ui.recording.opening import holds_only_labels

_COLUMNS = {
    "file": r"(edf_)?(file|file_?name|path)|edf|recording",
    "patient": r"(patient|subject|participant|person)(_?id)?",
}
_OPTIONAL = {"label": r"label|class", "split": r"split"}
_INTERVALS = r"(.+)_intervals?(_s)?"
_NUMBER = r"(\d+(?:\.\d*)?) ?s?"
_SPLITS = {
    "training": r"train(ing)?",
    "validation": r"val|valid|validation|dev",
    "calibration": r"cal|calib|calibration",
    "test": r"test(ing)?|eval",
}


@dataclass(frozen=True)
class Entry:
    source: str  # the path below the folder
    patient: str
    labels: tuple[Label, ...] = ()  # those that the manifest itself gives
    listed: tuple[str, ...] = ()  # classes with a column of intervals, where empty means none
    split: str | None = None
    record: str | None = None
    start_in_record_s: float = 0.0


def list_entries(folder: Path) -> list[Entry]:
    if not folder.is_dir():
        raise LabelError(f"{folder} is not a folder.")
    files = [
        path.relative_to(folder).as_posix()
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in (".edf", ".bdf") and not path.name.startswith(".")
    ]
    manifests = [p for p in folder.iterdir() if re.fullmatch(r"(?i)manifest\.[ct]sv", p.name)]
    if len(manifests) > 1:
        raise LabelError(f"{folder} has two manifests: remove one.")
    if manifests:
        entries = _from_manifest(manifests[0], files)
    else:
        signals = [f for f in files if not re.search(r"(?i)[_.-](labels|hypnogram)\.edf$", f)]
        entries = [
            Entry(file, _owner(file)) for file in signals if not holds_only_labels(folder / file)
        ]
    if not entries:
        raise LabelError(f"{folder} has no EDF files, or its manifest lists none.")
    return entries


def _owner(file: str) -> str:
    *folders, _ = file.split("/")
    if owners := [name for name in folders if name.startswith("sub-")]:  # as in BIDS
        return owners[0]
    if len(folders) != 1 or any(re.fullmatch(p, folders[0].lower()) for p in _SPLITS.values()):
        raise LabelError(
            f"Nothing says whose recording {file} is: put each patient's files in a folder of "
            "their own, or add a manifest.csv with the columns file and patient."
        )
    return folders[0]


def _from_manifest(path: Path, files: list[str]) -> list[Entry]:
    table = read_table(path, _COLUMNS)
    columns = {}
    for name, pattern in (_COLUMNS | _OPTIONAL).items():
        found = [column for column in table.columns if re.fullmatch(pattern, column)]
        if len(found) > 1 and name not in found:
            raise LabelError(f"{path.name} has two columns for the {name}: {' and '.join(found)}.")
        columns[name] = found[0] if len(found) == 1 else name
    spellings: dict[str, list[str]] = {}
    for file in files:
        for spelling in {file, file[:-4], Path(file).name, Path(file).stem}:
            spellings.setdefault(spelling.casefold(), []).append(file)
    entries: dict[str, Entry] = {}
    for row in table.rows:
        try:
            entry = _entry(row, columns, path.parent, spellings)
            if entries.setdefault(entry.source, entry) != entry:
                raise ValueError(f"{entry.source} is listed twice, differently")
        except ValueError as error:
            raise LabelError(f"{path.name}, line {row.line}: {error}.") from None
    return list(entries.values())


def _entry(
    row: TableRow, columns: dict[str, str], folder: Path, spellings: dict[str, list[str]]
) -> Entry:
    file, patient, label, split = (row.cells.get(column, "") for column in columns.values())
    if not (file and patient):
        raise ValueError(f"the {'patient' if file else 'file'} is empty")
    source = Path(file.replace("\\", "/")).as_posix()
    if not (folder / source).is_file():
        found = spellings.get(source.casefold(), [])
        if len(found) != 1:
            raise ValueError(f"{len(found) or 'no'} files in the folder are named {file}")
        source = found[0]

    labels = [Label(0, math.inf, label)] if label else []
    listed = []
    for column, cell in row.cells.items():
        if match := re.fullmatch(_INTERVALS, column):
            listed.append(match[1])
            labels += _intervals(cell, match[1])
    part = next((name for name, p in _SPLITS.items() if re.fullmatch(p, split.lower())), None)
    if split and not part:
        raise ValueError(f'the split "{split}" is none of {", ".join(_SPLITS)}')
    record, start = row.cells.get("record"), row.cells.get("start_in_record_s", "")
    if not re.fullmatch(r"(\d+([.,]\d*)?)?", start):
        raise ValueError(f'start_in_record_s, "{start}", is not a number of seconds')
    start_s = float(start.replace(",", ".") or "nan") if record else 0.0
    return Entry(source, patient, tuple(labels), tuple(listed), part, record, start_s)


def _intervals(cell: str, name: str) -> list[Label]:
    if cell.casefold() in ("n/a", "na", "none", "-"):
        return []
    # In "10,5-20,5" a comma is a decimal mark, and in "10-20,30-40" it parts two intervals.
    for text in (cell, re.sub(r"(?<=\d),(?=\d)", ".", cell)):
        interval = rf"{_NUMBER} *(?:[-–−]|to) *{_NUMBER}"
        if re.fullmatch(rf"({interval}([ ;,|]+|$))*", text):
            spans = [(float(start), float(stop)) for start, stop in re.findall(interval, text)]
            if all(start_s < stop_s for start_s, stop_s in spans):
                return [Label(*span, name) for span in spans]
    raise ValueError(f'"{cell}" is not a list of intervals in seconds, such as 10-40; 95-120')
