import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from eegcp_ui.errors import EegcpError
from eegcp_ui.review.marks import FORMAT_VERSION, Mark, MarkBook
from tests.reviews import mark

# What users have on disk. Never edit it: add another beside it when the format changes.
FORMAT_1 = """
CREATE TABLE marks (
    id INTEGER PRIMARY KEY AUTOINCREMENT, recording TEXT NOT NULL,
    start_s REAL NOT NULL, stop_s REAL NOT NULL, label TEXT NOT NULL, note TEXT NOT NULL,
    origin TEXT NOT NULL, author TEXT NOT NULL, made_at TEXT NOT NULL, withdrawn_at TEXT
);
CREATE INDEX marks_by_recording ON marks (recording);
CREATE TABLE patients (recording TEXT PRIMARY KEY, patient TEXT NOT NULL);
CREATE TABLE windows (
    recording TEXT NOT NULL, bundle TEXT NOT NULL, place INTEGER NOT NULL, arrays BLOB NOT NULL,
    PRIMARY KEY (recording, bundle, place)
);
INSERT INTO marks VALUES
    (1, 'aa', 40.5, 70, 'seizure', 'début à gauche', 'drawn', 'ana', '2026-02-03T04:05:06+00:00', NULL),
    (2, 'aa', 80, 90, 'background', '', 'flagged', 'bo', '2026-02-03T04:06:00+00:00', '2026-02-04T00:00:00+00:00');
INSERT INTO patients VALUES ('aa', 'P1'), ('bb', 'P1');
INSERT INTO windows VALUES ('aa', 'key', 45, x'0102');
PRAGMA user_version = 1;
"""  # noqa: E501


@pytest.fixture
def path(tmp_path):
    return tmp_path / "marks.sqlite"


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def test_a_database_of_the_first_format_opens(path):
    run_sql(path, FORMAT_1)
    book = MarkBook(path)
    when = "2026-02-03T04:05:06+00:00"
    assert book.marks("aa") == (
        Mark(40.5, 70, "seizure", "début à gauche", "drawn", "ana", when, 1),
    )
    assert book.same_patient("bb") == ["bb", "aa"]
    assert book.windows("aa", "key") == {45: b"\1\2"}
    book.set_withdrawn("aa", 2, False)
    book.add("aa", mark(1, 2))
    assert [each.author for each in book.marks("aa")] == ["ana", "bo", "ana"]


def test_a_mark_keeps_its_words_and_gets_the_time(path):
    note = "'); DROP TABLE marks; -- 発作\n\0=1"
    MarkBook(path).add("aa", mark(1.25, 2, note=note))
    (kept,) = MarkBook(path).marks("aa")
    assert (kept.start_s, kept.stop_s, kept.note, kept.author) == (1.25, 2, note, "ana")
    assert 0 <= (datetime.now(UTC) - datetime.fromisoformat(kept.made_at)).total_seconds() < 600
    assert MarkBook(path).marks("bb") == ()


def test_tabs_that_mark_at_once_keep_every_mark_even_in_a_new_database(path):
    with ThreadPoolExecutor(4) as tabs:
        ids = list(tabs.map(lambda n: MarkBook(path).add("aa", mark(0, 5, note=str(n))), range(24)))
    assert {m.id: int(m.note) for m in MarkBook(path).marks("aa")} == dict(
        zip(ids, range(24), strict=True)
    )


def test_undo_and_redo_touch_one_mark_and_keep_its_place(path):
    book = MarkBook(path)
    first, second = book.add("aa", mark(0, 5)), book.add("aa", mark(0, 5, "background"))
    before = book.marks("aa")
    book.set_withdrawn("another recording", second, True)
    book.set_withdrawn("aa", first, True)
    assert book.marks("aa") == before[1:]
    book.set_withdrawn("aa", first, False)
    assert book.marks("aa") == before


def test_a_patient_code_groups_whatever_its_case_and_spaces(path):
    book = MarkBook(path)
    for recording, code in (("aa", "Bed 4"), ("bb", " bed  4 "), ("cc", "Bed 5"), ("dd", "")):
        book.set_patient(recording, code)
    assert [book.same_patient(r) for r in ("aa", "dd")] == [["aa", "bb"], ["dd"]]
    book.set_patient("bb", "")
    assert book.same_patient("aa") == ["aa"]


@pytest.mark.parametrize(
    ("at", "damage", "cause"),
    [
        (18, b"\3", "readonly"),  # a write version that SQLite may only read: root ignores modes
        (0, b"not SQLite", "not a database"),
        (4096, b"\xff" * 8192, "malformed"),
        (60, (FORMAT_VERSION + 1).to_bytes(4), "later release"),
    ],
    ids=["read-only", "overwritten", "damaged", "later format"],
)
def test_a_database_that_cannot_be_used_says_so_and_is_left_as_it_is(path, at, damage, cause):
    book = MarkBook(path)
    book.add("aa", mark(0, 5))
    content = bytearray(path.read_bytes())
    content[at : at + len(damage)] = damage
    path.write_bytes(content)
    with pytest.raises(EegcpError, match=cause):
        book.add("aa", mark(5, 10))
    if cause == "readonly":
        assert len(book.marks("aa")) == 1
    else:
        with pytest.raises(EegcpError, match=cause):
            book.marks("aa")
    assert path.read_bytes() == content


def test_killing_the_server_loses_no_mark_that_it_answered_for():
    command = [sys.executable, "-m", "benchmarks.kills", "--kills", "3"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(done.stdout.splitlines()[1].split()[0]) >= 3
