import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import eegcp_ui as eegcp
from eegcp_ui.bundle import Bank, load_bundle
from eegcp_ui.bundle.card import Conformal
from eegcp_ui.corpora.corpus import windows_of
from eegcp_ui.recording.labels import Label
from eegcp_ui.review.marks import MarkBook
from eegcp_ui.review.personal import (
    Personal,
    keep_marked,
    marked_windows,
    personal_windows,
    suggest,
)
from eegcp_ui.review.truth import scored, true_classes
from tests.edf_files import write_edf
from tests.eeg import SFREQ, with_seizures, write_seizures
from tests.reviews import mark

SEIZURES = ((20, 50), (110, 130))


@pytest.fixture(scope="module")
def bundle():
    return load_bundle("seizure")


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    return eegcp.open_recording(
        write_seizures(tmp_path_factory.mktemp("eeg") / "a.edf", 180, SEIZURES)
    )


@pytest.fixture
def book(tmp_path):
    return MarkBook(tmp_path / "marks.sqlite")


def add(book, bundle, recording, *marks):
    for each in marks:
        book.add(recording.sample_hash(), each)
    keep_marked(book, recording.sample_hash(), recording, bundle)


def analysed(book, bundle, recording):
    """The analysis with the patient's marks, and its p-values without them."""
    analysis = eegcp.analyze(recording, bundle)
    before = np.array(analysis.p_values)
    analysis.personalise(personal_windows(book, recording.sample_hash(), bundle))
    analysis.finish()
    return analysis, before


def moved(analysis, before):
    return (np.array(analysis.p_values) != before).any(axis=(0, 2))


def overlapping(analysis, start_s, stop_s):
    return (analysis.starts_s < stop_s) & (analysis.starts_s + 5 > start_s)


def test_marks_move_other_windows_but_never_those_that_they_overlap(book, bundle, night):
    add(book, bundle, night, mark(20, 50), mark(60, 100, "background"))
    analysis, before = analysed(book, bundle, night)
    own = overlapping(analysis, 20, 50) | overlapping(analysis, 60, 100)
    assert not moved(analysis, before)[own].any()
    assert moved(analysis, before)[~own].mean() > 0.5


def test_nor_those_of_a_copy_in_another_file(book, bundle, night, tmp_path):
    cut = {name: wave[13 * SFREQ :] for name, wave in with_seizures(180, SEIZURES).items()}
    copy = eegcp.open_recording(write_edf(tmp_path / "cut.edf", cut))
    add(book, bundle, night, mark(20, 50), mark(60, 100, "background"))
    for recording in (night, copy):
        book.set_patient(recording.sample_hash(), "P1")
    analysis, before = analysed(book, bundle, copy)
    own = overlapping(analysis, 7, 37) | overlapping(analysis, 47, 87)
    assert not moved(analysis, before)[own].any()
    assert moved(analysis, before)[~own].mean() > 0.5


@pytest.mark.parametrize(("origin", "narrows"), [("flagged", False), ("drawn", True)])
def test_verdicts_never_narrow_a_set_though_drawn_marks_can(book, bundle, night, origin, narrows):
    marks = mark(20, 50, origin=origin), mark(60, 100, "background", origin=origin)
    add(book, bundle, night, *marks)
    analysis, before = analysed(book, bundle, night)
    assert moved(analysis, before).any()
    assert (np.array(analysis.p_values) < before).any() == narrows


def test_only_recordings_that_the_reader_grouped_share_marks(book, bundle, night, tmp_path):
    other = eegcp.open_recording(write_seizures(tmp_path / "b.edf", seed=1))
    add(book, bundle, night, mark(20, 50))
    book.set_patient(night.sample_hash(), "P1")
    for code in ("", "P2"):
        book.set_patient(other.sample_hash(), code)
        assert personal_windows(book, other.sample_hash(), bundle) is None
    book.set_patient(other.sample_hash(), "p1")
    analysis, before = analysed(book, bundle, other)
    assert moved(analysis, before).any()
    assert not analysis.calibrating.any()
    book.set_withdrawn(night.sample_hash(), 1, True)
    assert personal_windows(book, other.sample_hash(), bundle) is None


def test_coverage_counts_only_unmarked_windows(book, bundle, tmp_path):
    # So long a mark gives the bank only some of its windows.
    long = eegcp.open_recording(write_seizures(tmp_path / "long.edf", 700, [(650, 680)]))
    add(book, bundle, long, mark(0, 620, "background"))
    analysis, _ = analysed(book, bundle, long)
    truth = true_classes(analysis, [Label(650, 680, "seizure")], book.marks(long.sample_hash()))
    assert np.flatnonzero(scored(analysis, truth)).tolist() == list(range(620, 696))


def test_a_later_mark_relabels_windows_but_a_note_leaves_them(bundle):
    marks = [mark(0, 30), mark(20, 40, "background"), mark(0, 40, "", "look at this")]
    found = {place: label for place, (label, _) in marked_windows(marks, bundle.card).items()}
    assert found == {0: 1, 5: 1, 10: 1, 15: 1, 20: 0, 25: 0, 30: 0, 35: 0}


def test_a_suggested_window_is_usable_and_unmarked(bundle):
    usable = np.arange(30) < 22
    drawn = {suggest([mark(0, 20)], usable, bundle.card) for _ in range(60)}
    assert drawn == {20, 21}
    assert suggest([mark(0, 22)], usable, bundle.card) is None


def windows_from(rng, patient, labels, offset=0.0):
    """Two classes along one axis. `offset` moves the patient's background towards the other."""
    places = rng.normal(size=(len(labels), 3))
    places[:, 0] += np.where(labels, 2, offset - 2)
    high = 1 / (1 + np.exp(-places[:, 0]))
    columns = vars(windows_of("made", patient, patient, np.arange(len(labels)), labels))
    return Bank(
        **columns, probs=np.c_[1 - high, high], embeddings=places, weights=np.ones(len(labels))
    )


def bank_from(rng, people=12):
    offsets = np.linspace(-1.5, 2.5, people)
    parts = [vars(windows_from(rng, str(at), np.arange(60) % 2, at)) for at in offsets]
    return Bank(**{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


def joined(bank, own):
    return Personal("", own, None, None, None).joined_to(bank, np.arange(len(own)))


@pytest.mark.parametrize("method", ["naive", "ncp"])
def test_a_minute_of_background_mends_a_hard_patient_and_sharpens_an_easy_one(method):
    def kept(offset, label):
        """The share of their windows of this class whose set holds background: before, after."""
        shares = []
        for rng in map(np.random.default_rng, range(8)):
            bank, own = bank_from(rng), windows_from(rng, "new", np.zeros(12, int), offset)
            new = windows_from(rng, "new", np.full(300, label), offset)
            predictors = (b.predictor(method, Conformal()) for b in (bank, joined(bank, own)))
            shares.append(
                [p.predict(new.probs, new.embeddings).sets(0.1)[:, 0] for p in predictors]
            )
        return np.mean(shares, axis=(0, 2))

    before, after = kept(offset=2.5, label=0)
    assert before < 0.75
    assert 0.9 - after < (0.9 - before) / 2
    before, after = kept(offset=-1.5, label=1)
    assert after < before


@given(st.integers(0, 99), st.lists(st.integers(0, 1), max_size=60), st.floats(-40, 40))
def test_marks_share_out_their_own_class_s_weight_and_no_other(seed, labels, offset):
    rng, labels = np.random.default_rng(seed), np.array(labels, int)
    bank = bank_from(rng, people=3)
    both = joined(bank, windows_from(rng, "new", labels, offset))
    assert (both.weights > 0).all()
    assert np.bincount(both.labels, both.weights) == pytest.approx([90, 90])
    own = np.bincount(labels, both.weights[len(bank) :], minlength=2)
    assert (own <= 30 + 1e-9).all()
    assert (both.weights[: len(bank)][~np.isin(bank.labels, labels)] == 1).all()


def test_marks_calibrate_a_class_that_the_bank_lacks():
    rng = np.random.default_rng(0)
    bank = windows_from(rng, "old", np.zeros(50, int))
    both = joined(bank, windows_from(rng, "new", np.ones(19, int)))
    assert both.predictor("naive", Conformal()).smallest_alphas[1] == pytest.approx(1 / 20)
