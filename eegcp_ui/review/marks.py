"""What readers have marked, in SQLite. A recording is known by the hash of its samples.

Rows are added and withdrawn, never rewritten, so two tabs cannot overwrite each other and any
step can be undone. Where marks overlap, the later one counts.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from eegcp_ui.errors import EegcpError
from eegcp_ui.folders import data_folder

REJECTED = "rejected"  # the label of a rejection, for a bundle with no background class
FORMAT_VERSION = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS marks (
    id INTEGER PRIMARY KEY AUTOINCREMENT, recording TEXT NOT NULL,
    start_s REAL NOT NULL, stop_s REAL NOT NULL, label TEXT NOT NULL, note TEXT NOT NULL,
    origin TEXT NOT NULL, author TEXT NOT NULL, made_at TEXT NOT NULL, withdrawn_at TEXT
);
CREATE INDEX IF NOT EXISTS marks_by_recording ON marks (recording);
CREATE TABLE IF NOT EXISTS patients (recording TEXT PRIMARY KEY, patient TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS windows (
    recording TEXT NOT NULL, bundle TEXT NOT NULL, place INTEGER NOT NULL, arrays BLOB NOT NULL,
    PRIMARY KEY (recording, bundle, place)
);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""

# "flagged" is a verdict on what the model put forward; "drawn" is a span of the reader's choice.
Origin = Literal["flagged", "drawn"]


@dataclass(frozen=True)
class Mark:
    start_s: float
    stop_s: float
    label: str
    note: str = ""
    origin: Origin = "drawn"
    author: str = ""
    made_at: str = ""  # UTC, in ISO 8601
    id: int = 0


class MarkBook:
    """Safe to share between threads and processes: each call is one transaction."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path

    def add(self, recording: str, mark: Mark) -> int:
        """Returns the mark's id, once it is on disk."""
        with self._transaction() as db:
            row = (recording, *astuple(mark)[:6], _now())
            cursor = db.execute(
                "INSERT INTO marks (recording, start_s, stop_s, label, note, origin, author,"
                " made_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                row,
            )
            return cursor.lastrowid or 0

    def set_withdrawn(self, recording: str, mark_id: int, withdrawn: bool) -> None:
        with self._transaction() as db:
            db.execute(
                "UPDATE marks SET withdrawn_at = ? WHERE recording = ? AND id = ?",
                (_now() if withdrawn else None, recording, mark_id),
            )

    def marks(self, recording: str) -> tuple[Mark, ...]:
        """Those that stand, in the order in which they were made."""
        with self._transaction() as db:
            rows = db.execute(
                "SELECT start_s, stop_s, label, note, origin, author, made_at, id FROM marks"
                " WHERE recording = ? AND withdrawn_at IS NULL ORDER BY id",
                (recording,),
            )
            return tuple(Mark(*row) for row in rows)

    def patients(self) -> dict[str, str]:
        """The reader's name for each grouped recording's patient."""
        with self._transaction() as db:
            return dict(db.execute("SELECT recording, patient FROM patients").fetchall())

    def set_patient(self, recording: str, patient: str) -> None:
        """An empty name takes the recording out of its group. Letter case does not matter."""
        patient = " ".join(patient.split())
        known = {name.casefold(): name for key, name in self.patients().items() if key != recording}
        with self._transaction() as db:
            db.execute("DELETE FROM patients WHERE recording = ?", (recording,))
            if patient:
                row = (recording, known.get(patient.casefold(), patient))
                db.execute("INSERT INTO patients VALUES (?, ?)", row)

    def same_patient(self, recording: str) -> list[str]:
        """The recording, then the others of its group."""
        patients = self.patients()
        own = patients.get(recording)
        others = [key for key, name in patients.items() if name == own and key != recording]
        return [recording, *sorted(others)]

    def windows(self, recording: str, bundle: str) -> dict[int, bytes]:
        """What a bundle made of marked windows, so that they serve when their file is closed."""
        with self._transaction() as db:
            query = "SELECT place, arrays FROM windows WHERE recording = ? AND bundle = ?"
            return dict(db.execute(query, (recording, bundle)).fetchall())

    def keep_windows(self, recording: str, bundle: str, rows: Iterable[tuple[int, bytes]]) -> None:
        with self._transaction() as db:
            db.executemany(
                "INSERT OR REPLACE INTO windows VALUES (?, ?, ?, ?)",
                ((recording, bundle, *row) for row in rows),
            )

    def forget(self, recording: str) -> None:
        """Erase every row about a recording, withdrawn marks too."""
        with self._transaction() as db:
            for table in ("marks", "patients", "windows"):
                db.execute(f"DELETE FROM {table} WHERE recording = ?", (recording,))
            db.commit()
            db.execute("VACUUM")  # deleted rows would otherwise stay in the file's free pages

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        path = self._path
        try:
            path = path or data_folder() / "marks.sqlite"
            with closing(sqlite3.connect(path, timeout=20)) as db:
                # EXTRA also syncs the journal's removal, which is what commits.
                db.execute("PRAGMA synchronous = EXTRA")
                (version,) = db.execute("PRAGMA user_version").fetchone()
                if version > FORMAT_VERSION:
                    raise EegcpError("The marks were saved by a later release: upgrade eegcp.")
                if not version:
                    db.executescript(_SCHEMA)
                with db:
                    yield db
        except (sqlite3.Error, OSError) as error:
            where = f" in {path}" if path else ""
            raise EegcpError(f"The marks{where} cannot be read or saved: {error}.") from error


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
