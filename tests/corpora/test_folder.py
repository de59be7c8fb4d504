import numpy as np
import pytest

from eegcp_ui.corpora.corpus import Task
from eegcp_ui.corpora.readers import read_corpora
from eegcp_ui.corpora.splits import split_for_training
from eegcp_ui.errors import EegcpError
from eegcp_ui.recording.labels import Label
from eegcp_ui.recording.labels.edf import write_edf_labels
from tests.edf_files import noise, write_edf
from tests.labelled_folders import write_folder, write_patient

LABELS = [0] * 4 + [1] * 4 + [0] * 4
HEADER = "file,patient,seizure_intervals_s\n"


@pytest.fixture
def folder(tmp_path):
    write_patient(tmp_path / "a" / "one.edf", 0)
    write_patient(tmp_path / "b" / "two.edf", 1)
    return tmp_path


def read(folder, manifest=None, **task):
    if manifest is not None:
        (folder / "Manifest.csv").write_text(manifest)
    return read_corpora([str(folder)], Task(**task))


@pytest.mark.parametrize(
    "manifest",
    [
        HEADER + "a/one.edf,P1,20-40\nb/two.edf,P2,\n",
        HEADER + 'a/one.edf,P1,"18-30,30-42"\nb/two.edf,P2,n/a\nb/two.edf,P2,\n',
        HEADER + "./a/one.edf,P1,20 to 31 s; 29.5–40\nb/two.edf,P2\n",
        "\ufeffWard 3\n\nSubject ID;File name;Seizure intervals (s)\n"
        "P1;A\\ONE.EDF;19,5-40,5\n;;\nP2;two;",
    ],
)
def test_a_manifest_as_people_save_it_gives_the_same_windows(folder, manifest):
    corpus = read(folder, manifest)
    assert corpus.classes == ("background", "seizure")
    assert corpus.windows.labels.tolist() == LABELS + [0] * 12
    assert corpus.windows.patients.tolist() == ["P1"] * 12 + ["P2"] * 12
    assert corpus.windows.starts_s.tolist() == [*range(0, 60, 5)] * 2


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ("file,age\na/one.edf,3", "column for patient"),
        (HEADER, "lists none"),
        (HEADER + "a/three.edf,P1,", "line 2: no files"),
        (HEADER + "a/one.edf,,20-40", "patient is empty"),
        (HEADER + "a/one.edf,P1,40-20", "not a list of intervals"),
        (HEADER + "a/one.edf,P1,20-Apr", "not a list of intervals"),
        (HEADER + "a/one.edf,P1,2000-4000", "lasts 60 s"),
        (HEADER + "a/one.edf,P1,\na/one.edf,P2,", "listed twice"),
        ("file,patient\na/one.edf,P1", "has no labels"),
        ("file,patient,label,split\na/one.edf,P1,x,later", 'split "later"'),
        ("file,patient,label\na/one.edf,P1,x|y", "joins a set"),
    ],
)
def test_a_faulty_manifest_is_refused_with_its_cause(folder, manifest, cause):
    with pytest.raises(EegcpError, match=cause):
        read(folder, manifest)


def test_a_patient_placed_in_two_splits_is_refused_in_any_letter_case(folder):
    corpus = read(folder, "file,patient,label,split\none,P1,x,Train\ntwo,p1,y,cal")
    with pytest.raises(EegcpError, match="two splits"):
        split_for_training(corpus, 0)


def test_label_files_and_annotations_label_a_folder_with_no_manifest(tmp_path):
    write_folder(tmp_path, people=1)
    write_patient(tmp_path / "q" / "night.edf", 1, annotations=[(20, 20, "SZ")])
    corpus = read(tmp_path)
    assert corpus.windows.labels.tolist() == LABELS * 2
    assert corpus.windows.patients.tolist() == ["p0"] * 12 + ["q"] * 12


def test_exported_annotations_among_the_recordings_are_no_recording(tmp_path):
    (folder := tmp_path / "p1").mkdir()
    write_edf(folder / "a.edf", annotations=[(10, 10, "seizure")])
    write_edf_labels(folder / "a_annotations.edf", [Label(0, 5, "seizure")], None)
    assert read_corpora([str(tmp_path)]).windows.labels.tolist() == [0, 0, 1, 1, 0, 0]


def test_a_label_that_is_no_class_is_left_out_and_named(tmp_path):
    write_folder(tmp_path, people=1)
    (tmp_path / "p0" / "day.csv").write_text("start_s,stop_s,label\n20,40,siezure\n")
    corpus = read(tmp_path, classes=("background", "seizure"))
    assert corpus.ignored_labels == ("siezure",)
    assert corpus.windows.starts_s.tolist() == [0, 5, 10, 15, 40, 45, 50, 55]


@pytest.mark.parametrize("place", ["one.edf", "train/one.edf", "train/p1/one.edf"])
def test_patients_are_not_guessed_from_an_unclear_layout(tmp_path, place):
    write_patient(tmp_path / place, 0, annotations=[(20, 20, "seizure")])
    with pytest.raises(EegcpError, match="whose recording"):
        read(tmp_path)


def test_a_misspelt_pair_is_refused(folder):
    with pytest.raises(EegcpError, match='"Fq1-F7" is no pair'):
        read(folder, pairs=("T3-T5", "Fq1-F7"))


def test_no_window_crosses_a_gap(tmp_path):
    (tmp_path / "p").mkdir()
    write_edf(tmp_path / "p" / "a.edf", noise(duration_s=25), onsets=[*range(12), *range(14, 27)])
    assert read(tmp_path, background="rest").windows.starts_s.tolist() == [0, 5, 15, 20]


def test_real_windows_keep_their_place_in_the_original_record(real_eeg):
    windows = read(real_eeg / "chbmit").windows
    clip = windows.take(windows.sources == "chb01/chb01_03_01.edf")
    assert set(clip.records) == {"chb01_03.edf"}
    assert clip.seconds.tolist() == list(range(2996, 3036, 5))
    assert clip.labels.all()
    assert np.isnan(windows.seconds).any()
