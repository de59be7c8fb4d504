import threading

import pytest

import eegcp_ui as eegcp
from eegcp_ui.bundle import load_bundle
from eegcp_ui.review import analysis as analysis_module
from eegcp_ui.review import library as library_module
from eegcp_ui.review.analysis import Analysis
from eegcp_ui.review.calibration import Rule
from eegcp_ui.review.findings import Review
from eegcp_ui.review.job import Job
from eegcp_ui.review.library import Library
from eegcp_ui.review.marks import MarkBook
from eegcp_ui.review.store import DiskStore
from tests.edf_files import noise, write_edf
from tests.eeg import write_seizures
from tests.reviews import mark


@pytest.fixture
def settings(monkeypatch):
    monkeypatch.setattr(library_module, "PATIENCE_S", 600)
    bundle = load_bundle("seizure")
    return bundle, [Rule.of(bundle, "naive"), Rule.of(bundle, "ncp")], 0.1


@pytest.fixture
def book(tmp_path):
    return MarkBook(tmp_path / "marks.sqlite")


def described(library, paths, book):
    library.attend(paths)
    library.job.wait()
    return [library.describe(path, book) for path in paths]


def test_rows_fill_in_and_then_cost_nothing(settings, book, tmp_path, monkeypatch):
    (tmp_path / "a.edf").write_text("not EEG\n" * 100)
    night = write_seizures(tmp_path / "c.edf", 180, [(20, 50), (120, 150)], seed=11)
    short = write_edf(tmp_path / "b.edf", noise(duration_s=3))
    rows = described(
        Library(*settings), [tmp_path / "a.edf", short, night, tmp_path / "x.edf"], book
    )
    assert "not an EDF" in rows[0]
    assert "too short" in rows[1]
    assert rows[2] == "3 min 00 s · 2 episodes · none reviewed"
    assert "terminal" not in rows[3]

    monkeypatch.delattr(analysis_module, "infer")
    recording = eegcp.open_recording(night)
    store = DiskStore(recording)
    sample_hash, opened = store.sample_hash(), Analysis(recording, *settings[:2], store)
    opened.finish()

    monkeypatch.delattr(library_module, "open_recording")
    revisit = Library(*settings)
    assert not revisit.attend([night])
    states = ("1 reviewed · 1 mark", "all reviewed · 2 marks")
    for finding, state in zip(Review(opened, 0.1).episodes, states, strict=True):
        book.add(sample_hash, mark(finding.episode.start_s, finding.episode.stop_s))
        assert revisit.describe(night, book).endswith(state)


def test_a_changed_file_or_another_alpha_is_counted_again(settings, book, tmp_path):
    library, path = Library(*settings), write_seizures(tmp_path / "a.edf")
    assert "1 episode" in described(library, [path], book)[0]
    assert Library(*settings[:2], 0.2).describe(path, book) == "waiting"
    write_seizures(path, seizures=[(10, 35), (80, 110)])
    assert described(library, [path], book) == ["waiting"]  # it may still be growing
    assert "2 episodes" in described(Library(*settings), [path], book)[0]


def test_it_gives_way_to_an_open_recording(settings, book, tmp_path):
    class Opened:
        n_chunks, done = 1, threading.Event()

        def pending(self):
            return [] if self.done.is_set() else [0]

        def compute(self, chunk):
            self.done.wait(0.01)

    library, path = Library(*settings), write_seizures(tmp_path / "a.edf")
    job = Job(Opened())
    try:
        assert described(library, [path], book) == ["waiting"]
    finally:
        job.work.done.set()
    job.wait()
    assert "1 episode" in described(library, [path], book)[0]


def test_it_stops_when_the_list_is_left(settings, book, tmp_path, monkeypatch):
    library, paths = Library(*settings), [write_edf(tmp_path / f"{n}.edf") for n in "ab"]

    def open_then_leave(path):
        monkeypatch.setattr(library_module, "PATIENCE_S", -1)
        library.attend(paths)
        return eegcp.open_recording(path)

    monkeypatch.setattr(library_module, "open_recording", open_then_leave)
    assert described(library, paths, book) == ["analysing, 0%", "waiting"]
