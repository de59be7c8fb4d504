import csv

import mne
import pyedflib
import pytest
from epilepsy2bids.annotations import Annotations

from eegcp_ui.recording import open_recording
from eegcp_ui.recording.labels import Label, class_of, labels_beside, read_labels
from eegcp_ui.recording.labels.szcore import write_events_tsv
from eegcp_ui.review.exports import EXPORTS
from eegcp_ui.review.findings import Review
from tests.edf_files import noise, set_fields, write_edf
from tests.reviews import dictated, mark

NOTE = "=1+1 <b>début</b>"
EVENTS = [(20, 40), (100, 120), (150.25, 160.5)]  # confirmed, unreviewed, and the reader's own


@pytest.fixture(scope="module")
def review(tmp_path_factory):
    path = write_edf(tmp_path_factory.mktemp("eeg") / "Jane Roe.edf", noise(duration_s=180))
    recording = open_recording(set_fields(path, patient="X F X Jane_Roe"))
    marks = (mark(20, 40), mark(60, 80, "background"), mark(150.25, 160.5, note=f"{NOTE}\x14\n"))
    return Review(dictated(recording, [(20, 40), (60, 80), (100, 120)]), 0.1, marks)


def written(review, name, folder):
    path = folder / f"a{EXPORTS[name].suffix}"
    EXPORTS[name].write(review, path)
    return path


def test_epilepsy2bids_reads_the_events_that_stand(review, tmp_path):
    annotations = Annotations.loadTsv(str(written(review, "events", tmp_path)))
    assert annotations.getEvents() == EVENTS
    assert annotations.getMask(4).sum() == 4 * 50.25


def test_epilepsy2bids_reads_no_event_when_all_are_rejected(review, tmp_path):
    rejected = Review(review.analysis, 0.1, (mark(0, 180, "background"),))
    annotations = Annotations.loadTsv(str(written(rejected, "events", tmp_path)))
    assert (annotations.getEvents(), annotations.getMask(1).tolist()) == ([], [0] * 180)


def test_mne_and_pyedflib_read_the_events_and_notes(review, tmp_path):
    path = written(review, "annotations", tmp_path)
    expected = [(start, stop - start, "seizure") for start, stop in EVENTS]
    expected = sorted([*expected, (150.25, 10.25, f"Note: {NOTE}")])
    by_mne = mne.read_annotations(path)
    with pyedflib.EdfReader(str(path)) as file:
        by_pyedflib = file.readAnnotations()
        assert file.getStartdatetime() == review.analysis.recording.start
    for columns in ((by_mne.onset, by_mne.duration, by_mne.description), by_pyedflib):
        assert sorted((a, b, c.strip()) for a, b, c in zip(*columns, strict=True)) == expected


@pytest.mark.parametrize("name", ["events", "annotations"])
def test_labels_survive_a_round_trip(review, tmp_path, name):
    labels = read_labels(written(review, name, tmp_path), review.analysis.recording)
    seizures = [it for it in labels if class_of(it.name, review.analysis.card.classes) == 1]
    assert [(it.start_s, it.stop_s) for it in seizures] == EVENTS


@pytest.mark.parametrize("name", EXPORTS)
def test_no_export_names_the_patient(review, tmp_path, name):
    assert b"Roe" not in written(review, name, tmp_path).read_bytes()


@pytest.mark.parametrize(("name", "separator"), [("windows", ","), ("events", "\t")])
def test_a_class_named_like_a_formula_stays_text(review, tmp_path, name, separator):
    analysis = dictated(review.analysis.recording, [(20, 40)])
    analysis.card = analysis.card.model_copy(update={"classes": ("background", "=SUM(A1,A2)")})
    with written(Review(analysis, 0.1), name, tmp_path).open(newline="") as file:
        cells = {cell for row in csv.reader(file, delimiter=separator) for cell in row}
    assert "'=SUM(A1,A2)" in cells
    assert not any(cell.startswith("=") for cell in cells)


def test_the_models_events_beside_a_recording_do_not_pass_for_its_labels(tmp_path):
    recording = open_recording(write_edf(tmp_path / "night.edf"))
    events, path = [Label(5, 15, "seizure")], tmp_path / "night_events.tsv"
    write_events_tsv(path, events, recording, [0.97])
    assert labels_beside(recording) == ()
    write_events_tsv(path, events, recording, [None])
    assert labels_beside(recording) == (Label(5, 15, "sz"),)
