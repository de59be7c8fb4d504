"""Tables as people save them: any usual separator or letter case, empty rows, a title on top."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path

from eegcp_ui.errors import LabelError
from eegcp_ui.recording import limits

_SEPARATORS = "\t;,|"
_HEADER_WITHIN_ROWS = 100
_END = "\0"
_FORMULA = re.compile(r"'*\s*[=+\-@]")


@dataclass(frozen=True)
class TableRow:
    line: int
    cells: dict[str, str]  # by column, stripped


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]  # in lower case with underscores: "Start (s)" is "start_s"
    rows: tuple[TableRow, ...]
    separator: str


def read_text(path: Path) -> str:
    try:
        if not path.is_file():
            raise LabelError(f"{path.name} does not exist, or is not a file.")
        if path.stat().st_size > limits.MAX_TABLE_BYTES:
            raise LabelError(f"{path.name} is over the limit of {limits.MAX_TABLE_BYTES >> 20} MB.")
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise LabelError(f"{path.name} cannot be read: {error.strerror}.") from None
    if _END in text:
        raise LabelError(f"{path.name} is not UTF-8 text: save it as “CSV UTF-8”.")
    return text


def read_table(path: Path, required: Sequence[str] | Mapping[str, str]) -> Table:
    """The rows below the first one that has every required column.

    `required` lists column names, or maps each to a regular expression for its spellings.
    """
    text = read_text(path)
    if not text.strip():
        raise LabelError(f"{path.name} is empty.")
    patterns = required if isinstance(required, Mapping) else {name: name for name in required}
    missing = list(patterns)
    for separator in _SEPARATORS:
        rows = split_rows(text, separator, path)
        for _, cells in islice(rows, _HEADER_WITHIN_ROWS):
            columns = [_column_name(cell) for cell in cells]
            lacking = [
                name
                for name, pattern in patterns.items()
                if not any(re.fullmatch(pattern, column) for column in columns)
            ]
            if not lacking:
                body = tuple(_body(rows, columns, path))
                return Table(tuple(filter(None, columns)), body, separator)
            missing = min(missing, lacking, key=len)
    raise LabelError(f"{path.name} has no header row with a column for {', '.join(missing)}.")


def split_rows(text: str, separator: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with its line number."""
    # An unclosed quote swallows every later row in silence, and this last one with them.
    lines = io.StringIO(f"{text}\n{_END}")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line, count = 1, 0
    with suppress(csv.Error):
        for cells in reader:
            if cells == [_END]:
                return
            if cells and _END in cells[-1]:
                break
            if any(stripped := [cell.strip() for cell in cells]):
                if (count := count + 1) > limits.MAX_TABLE_ROWS:
                    raise LabelError(
                        f"{path.name} has more rows than the limit of {limits.MAX_TABLE_ROWS:,}."
                    )
                yield line, stripped
            line = reader.line_num + 1
    raise LabelError(f"{path.name}, line {line}: a quote is never closed, or a cell is too long.")


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running a cell as a formula. `read_table` undoes this."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _column_name(cell: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", cell.casefold()))


def _body(
    rows: Iterator[tuple[int, list[str]]], columns: list[str], path: Path
) -> Iterator[TableRow]:
    named = list(filter(None, columns))
    if len(set(named)) < len(named):
        raise LabelError(f"{path.name} has two columns named {max(named, key=named.count)!r}.")
    for line, cells in rows:
        if cells[0].startswith("#") and not any(cells[1:]):
            continue
        if list(filter(None, map(_column_name, cells))) == named:
            continue  # the header again, where two tables were joined
        if any(cells[len(columns) :]):
            raise LabelError(
                f"{path.name}, line {line}: there are more cells than columns, "
                "perhaps from a decimal comma or a separator that is not in quotes."
            )
        texts = [cell.removeprefix("'") if _FORMULA.match(cell) else cell for cell in cells]
        pairs = zip_longest(columns, texts, fillvalue="")
        yield TableRow(line, {column: cell for column, cell in pairs if column})
