"""Tables of start, end and label: a plain spreadsheet, a BIDS events file or a TUSZ .csv_bi."""

import re
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from eegcp_ui.errors import LabelError
from eegcp_ui.recording.labels.label import SEIZURE, Label
from eegcp_ui.recording.labels.table import Table, TableRow, read_table
from eegcp_ui.recording.labels.times import UNITS, Reading, length_s, moment_s, readings, recurs
from eegcp_ui.recording.recording import Recording

_QUALIFIERS = rf"(_?(time|in|clock|elapsed|date_?time|hh|mm|ss|{'|'.join(UNITS)})){{0,6}}"
_OF = "(event_|seizure_|time_|t_)?"
_START = rf"{_OF}(start|onset|begin|from){_QUALIFIERS}"
_TIME = rf"time{_QUALIFIERS}"
_END = rf"{_OF}(end|stop|offset|to){_QUALIFIERS}"
_DURATION = rf"{_OF}(duration|length){_QUALIFIERS}"
# In order of preference, since a table may have a label and a description too.
_NAMES = (
    *("labels?", "event_?type", "class", "(sleep_)?stage", "trial_type"),
    *("event", "(seizure_)?type", "annotation", "description"),
)
_LAST_RESORT = "name"  # which may be the patient's
_OF_SEIZURES = "(?=seizure_)"  # such a heading says what the rows are, with no column for it
_FILE = "file|file_?name|recording"


@dataclass(frozen=True)
class _Columns:
    start: str
    extent: str  # the end, or else the duration
    name: str  # empty in a table of seizures alone


def read_spreadsheet(path: Path, recording: Recording | None) -> list[Label]:
    """Where the times can be read in several ways, just one must fit the recording."""
    required = {
        "start": f"{_START}|{_TIME}",
        "end or duration": f"{_END}|{_DURATION}",
        "label": "|".join((*_NAMES, _LAST_RESORT, _OF_SEIZURES + _START)),
    }
    table = read_table(path, required)
    columns = _columns(table)
    timed = [columns.start, columns.extent]
    # A form's spare rows may hold a number or a formula's result, and nothing else.
    rows = [
        row
        for row in _rows_about(recording, table, path)
        if row.cells[columns.start]
        or row.cells.get(columns.name)
        or row.cells[columns.extent].strip("0:.,")
    ]
    cells = [row.cells[column] for row in rows for column in timed]
    results: dict[Reading, list[Label]] = {}
    failures: list[tuple[int, str]] = []
    for reading in readings(cells, timed, table.separator):
        labels = []
        try:
            for row in rows:
                labels.append(_label(row, columns, reading, recording))
        except LabelError as error:
            failures.append((rows[len(labels)].line, str(error)))
        else:
            results[reading] = labels
    if not results:
        line, cause = max(failures, key=lambda failure: failure[0])
        raise LabelError(f"{path.name}, line {line}: {cause}.")
    for index, row in enumerate(rows):
        options = {reading: labels[index] for reading, labels in results.items()}
        if doubt := _doubt(row.cells[columns.start], options, recording):
            raise LabelError(
                f"{path.name}, line {row.line}: {doubt}; write plain seconds or a date and time, "
                "or put “(clock)” or “(elapsed mm:ss)” in the column’s heading."
            )
    return next(iter(results.values()))


def _columns(table: Table) -> _Columns:
    if start := _find(table, _OF_SEIZURES + _START):
        extent = _find(table, _OF_SEIZURES + _END, _OF_SEIZURES + _DURATION, _END, _DURATION)
        return _Columns(start, extent, _find(table, *_NAMES))
    name = _find(table, *_NAMES, _LAST_RESORT)
    return _Columns(_find(table, _START, _TIME), _find(table, _END, _DURATION), name)


def _doubt(start: str, options: dict[Reading, Label], recording: Recording | None) -> str | None:
    if any(recurs(start, label.start_s, reading, recording) for reading, label in options.items()):
        return f"{start!r} comes more than once in the recording, so it needs a date"
    spans = [f"{label.start_s:g}–{label.stop_s:g} s" for label in sorted(set(options.values()))]
    return f"the times could mean {' or '.join(spans)}" if len(spans) > 1 else None


def _find(table: Table, *patterns: str) -> str:
    matches = (it for pattern in patterns for it in table.columns if re.fullmatch(pattern, it))
    return next(matches, "")


def _rows_about(recording: Recording | None, table: Table, path: Path) -> list[TableRow]:
    """One table may label many recordings, with a column that says which."""
    column = _find(table, _FILE)
    if not column or not table.rows:
        return list(table.rows)
    names = [PureWindowsPath(row.cells[column]).name.casefold() for row in table.rows]
    if recording is None:
        if len(set(names)) > 1:
            raise LabelError(f"{path.name} labels several recordings, so one must be named.")
        return list(table.rows)
    own = (recording.path.name.casefold(), recording.path.stem.casefold())
    rows = [row for row, name in zip(table.rows, names, strict=True) if name in own]
    if not rows:
        raise LabelError(f"{path.name} has no row whose {column} is {recording.path.name}.")
    return rows


def _label(
    row: TableRow, columns: _Columns, reading: Reading, recording: Recording | None
) -> Label:
    start, extent = row.cells[columns.start], row.cells[columns.extent]
    try:
        start_s = moment_s(start, columns.start, reading, recording)
        if re.fullmatch(_END, columns.extent):
            # An end is in its start's unit, unless its own heading gives one.
            stop_s = moment_s(extent, f"{columns.extent}_{columns.start}", reading, recording)
        elif extent.lower() == "n/a":
            stop_s = start_s
        else:
            stop_s = round(start_s + length_s(extent, columns.extent, reading), 7)
    except ValueError:
        raise LabelError(
            f"{start[:40]!r} and {extent[:40]!r} are not both times within the recording, "
            "such as 65.5 or 00:01:05"
        ) from None
    if stop_s < start_s:
        raise LabelError(f"the label from {start!r} ends before it starts")
    if recording and (start_s > recording.duration_s or stop_s < 0):
        raise LabelError(
            f"{start!r} is outside the recording, which lasts {recording.duration_s:g} s"
        )
    if not (name := row.cells.get(columns.name, SEIZURE)):
        raise LabelError(f"the {columns.name} is empty")
    return Label(start_s, stop_s, name)
