import csv
from contextlib import suppress

import mne
import numpy as np
import pyedflib
import pytest
from epilepsy2bids.annotations import Annotations
from hypothesis import given, settings
from hypothesis import strategies as st

from eegcp_ui.errors import LabelError
from eegcp_ui.recording import open_recording
from eegcp_ui.recording.labels import Label, labels_beside, read_labels, window_labels
from eegcp_ui.recording.labels.edf import write_edf_labels
from eegcp_ui.recording.labels.szcore import write_events_tsv
from tests.edf_files import START, set_fields, write_edf

WANTED = (Label(65, 90.5, "seizure"), Label(1200, 1230, "seizure"))
SUMMARY = """Data Sampling Rate: 256 Hz

File Name: other.edf
Number of Seizures in File: 0

File Name: night.edf
File Start Time: 09:41:17
Number of Seizures in File: 2
Seizure 1 Start Time: 65 seconds
Seizure 1 End Time:  90.5 seconds
Seizure 2 Start Time: 1200 seconds
Seizure 2 End Time: 1230 seconds"""
SAME_LABELS = [
    "start,end,label\n65,90.5,seizure\n1200,1230,seizure",
    "\ufeffsep=;\r\nNight 1;;\r\n;;\r\nLABEL; Start ;END;\r\n"
    "seizure;1.200;1.230\r\n\r\nseizure;65;90,5",
    'Start (s),End (s),Label,Note\n65,90.5,seizure,"a, b"\n"1,200","1,230",seizure',
    "onset\tduration\teventType\tchannels\n65.00\t25.50\tseizure\tn/a\n1200\t30\tseizure\tn/a",
    "# version = csv_v1.0.0\n#\nchannel,start_time,stop_time,label,confidence\n"
    "TERM,65.0000,90.5000,seizure,1.0000\nTERM,1200.0000,1230.0000,seizure,1.0000",
    "start_ms|stop_ms|class\n65000|90500|seizure\n1.2e6|1230000|seizure",
    "start,end,label\n00:01:05,0:01:30.5,seizure\n20:00,20:30,seizure",
    "start,duration,label\n1 min 5 s,25.5s,seizure\n20 min,30 seconds,seizure",
    "start,end,label\n09:42:22,09:42:47.5,seizure\n10:01:17,10:01:47 AM,seizure",
    "start,end,label\n2021-03-05T09:42:22,5 Mar 2021 09:42:47.5,seizure\n"
    "05/03/2021 10:01:17,05.03.2021 10:01:47,seizure",
    "file,start,end,label\nC:\\eeg\\Night.edf,65,90.5,seizure\nb,1,2,x\nnight,1200,1230,seizure",
    SUMMARY,
    "start (hh:mm:ss),duration (mm:ss),label\n0:01:05,25.5,seizure\n0:20:00,0:30,seizure",
    "start (ms),end,label\n65000,90500,seizure\n1200000,1230000,seizure",
    "Name,Start,End,Seizure onset,Seizure end\nJo,0,3600,65,90.5\nJo,0,3600,1200,1230",
    "Name,Time start,Time end,Seizure type\nJo Doe,65,90.5,seizure\nJo Doe,1200,1230,seizure",
    "no,t_start,duration,sleep stage\n1,65,25.5,seizure\n2,1200,30,seizure\n3,,0,\n4,,,",
]


def blank_recording(path, duration_s=3600, **options):
    signals = {"Cz": np.zeros(duration_s)}
    return open_recording(write_edf(path, signals, sfreq=1, record_s=60, **options))


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    return blank_recording(tmp_path_factory.mktemp("labels") / "night.edf")


def read(text, recording, name="labels.txt"):
    path = recording.path.with_name(name)
    path.write_bytes(text.encode())
    return read_labels(path, recording)


@pytest.mark.parametrize("text", SAME_LABELS)
def test_every_spelling_gives_the_same_labels(recording, text):
    assert read(text, recording) == WANTED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("start,end\n1,2", "column for label"),
        ("start,end,label\n1,2,a\n3,soon,a", "line 3.*'soon'"),
        ("start,end,label\n5,2,a", "ends before"),
        ("start,end,label\n5000,5002,a", "outside the recording"),
        ("start,end,label\n1,5,2,5,a", "more cells than columns"),
        ("start,end,label\n1,2,", "label is empty"),
        ("start,end,label\n0:10,0:20,a", "10–20 s or 600–1200 s"),
        ("start (hh:mm:ss),duration,label\n0:01:05,0:45,a", "65–110 s or 65–2765 s"),
        ("seizure start,seizure end\n1,2\n,40", "line 3"),
        ("start;end;label\n1,250;2,500;a", "could mean"),
        ("start,end,label,Label\n1,2,a,b", "two columns"),
        ('start,end,label\n1,2,"a\n3,4,b', "quot"),
        pytest.param("start,end,label" + "\n1,2,a" * 200_001, "limit", id="long"),
        ("file,start,end,label\nother.edf,1,2,a", "no row"),
        (SUMMARY.replace("File: 2", "File: 3"), "each seizure"),
        (SUMMARY.replace("night", "day"), "does not list"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused(recording, text, cause):
    with pytest.raises(LabelError, match=cause):
        read(text, recording)


def test_a_heading_says_whether_times_are_clock_or_elapsed(tmp_path):
    recording = blank_recording(tmp_path / "day.edf", 30 * 3600)
    rows = ",end,label\n23:59:17,24:00:17,a"
    assert read("start (elapsed)" + rows, recording) == (Label(86_357, 86_417, "a"),)
    rows = rows.replace("24:", "00:")
    assert read("start (clock)" + rows, recording) == (Label(51_480, 51_540, "a"),)
    with pytest.raises(LabelError, match="could mean"):
        read("start,end,label\n20:00:00,20:01:00,a", recording)
    with pytest.raises(LabelError, match="needs a date"):
        read("start,end,label\n10:00:00,10:01:00,a", recording)


def test_tuev_events_on_several_channels_are_one_label(recording):
    labels = read("0,5.1,6.1,1\n3,5.1,6.1,1\n\n2,1,2,6.0\n", recording, "a.rec")
    assert labels == (Label(1, 2, "BCKG"), Label(5.1, 6.1, "SPSW"))
    with pytest.raises(LabelError, match="line 2"):
        read("0,1,2,1\n0,1,2,7", recording, "a.rec")


@settings(max_examples=300)
@given(st.sampled_from(SAME_LABELS), st.data())
def test_a_mutated_file_gives_labels_within_the_recording_or_a_refusal(recording, text, data):
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(text)))
        new = data.draw(st.text('0129.,:;-+e/ "\n\t\0#Z²٣', max_size=4))
        text = text[:at] + new + text[at + data.draw(st.integers(0, 3)) :]
    with suppress(LabelError):
        for label in read(text, recording):
            assert label.start_s <= min(label.stop_s, 3600)
            assert 0 <= label.stop_s < np.inf


def test_epilepsy2bids_reads_the_events_file(recording, tmp_path):
    path = tmp_path / "events.tsv"
    write_events_tsv(path, WANTED, recording, [0.9, None])
    annotations = Annotations.loadTsv(path)
    assert annotations.getEvents() == [(65, 90.5), (1200, 1230)]
    first = annotations.events[0]
    assert (first["confidence"], first["dateTime"], first["recordingDuration"]) == (
        0.9,
        START,
        3600,
    )
    assert read_labels(path) == (Label(65, 90.5, "sz"), Label(1200, 1230, "sz"))
    write_events_tsv(path, [], recording)
    assert not Annotations.loadTsv(path).getMask(1).any()
    assert read_labels(path) == (Label(0, 3600, "bckg"),)


def test_names_stay_text_in_the_events_file_and_come_back(recording, tmp_path):
    names = ["=1+1", "@SUM(1;2)", "-x", "'+y", '"quoted", <b>é</b>']
    labels = tuple(Label(at + 0.1, at + 0.3, name) for at, name in enumerate(names))
    write_events_tsv(tmp_path / "events.tsv", labels, recording)
    with (tmp_path / "events.tsv").open(encoding="utf-8") as file:
        assert all(row[2][0] not in "=+-@" for row in csv.reader(file, delimiter="\t"))
    assert read_labels(tmp_path / "events.tsv") == labels


@pytest.mark.parametrize("start", [START, START.replace(microsecond=375_000), None])
@pytest.mark.parametrize("labels", [(), (*WANTED, Label(1300.25, 1300.25, "=é → <b>"))])
def test_mne_and_pyedflib_read_the_annotations_file(tmp_path, start, labels):
    path = tmp_path / "notes.edf"
    write_edf_labels(path, labels, start)
    assert read_labels(path) == labels
    notes = mne.read_annotations(path)
    with pyedflib.EdfReader(str(path)) as reader:
        for found in [(notes.onset, notes.duration, notes.description), reader.readAnnotations()]:
            rows = zip(*found, strict=True)
            assert (
                tuple(Label(at, at + max(span, 0), text) for at, span, text in rows if text)
                == labels
            )


def test_a_hypnogram_is_found_and_moved_to_the_time_of_its_recording(tmp_path):
    recording = blank_recording(tmp_path / "SC4001E0-PSG.edf")
    path = tmp_path / "SC4001EC-Hypnogram.edf"
    write_edf_labels(path, [Label(0, 30, "Sleep stage W")], START.replace(minute=42))
    assert labels_beside(recording) == (Label(60, 90, "Sleep stage W"),)
    set_fields(path, time="23.00.00")
    with pytest.raises(LabelError, match="none of its annotations"):
        labels_beside(recording)


@pytest.mark.parametrize(
    ("edf", "sidecar"),
    [
        ("a [1].edf", "A [1].CSV"),
        ("a.edf", "a.csv_bi"),
        ("sub-1_eeg.edf", "sub-1_events.tsv"),
        ("night.edf", "chb01-summary.txt"),
    ],
)
def test_a_file_beside_the_recording_comes_before_its_annotations(tmp_path, edf, sidecar):
    notes = [(3, 9, "Photic"), (20, 0, "Seizure onset"), (25, 0, "?"), (31, 0, "sz end")]
    recording = blank_recording(tmp_path / edf, annotations=notes)
    assert labels_beside(recording) == (Label(3, 12, "Photic"), Label(20, 31, "sz"))
    assert labels_beside(recording, ["background", "seizure"]) == (Label(20, 31, "sz"),)
    (tmp_path / sidecar).write_text(SUMMARY if "summary" in sidecar else SAME_LABELS[0])
    assert labels_beside(recording) == WANTED


def test_the_output_of_an_analysis_is_not_taken_for_labels(tmp_path):
    recording = blank_recording(tmp_path / "a.edf")
    write_events_tsv(tmp_path / "a_events.tsv", WANTED, recording)
    (tmp_path / "a_windows.csv").touch()
    assert labels_beside(recording) == ()


def test_every_epoch_of_a_real_night_gets_a_stage(real_eeg):
    recording = open_recording(real_eeg / "sleepedf-20hz" / "SC405" / "SC4051E0.edf")
    starts_s = np.arange(0, recording.duration_s, 30)
    got = window_labels(
        labels_beside(recording), ["W", "N1", "N2", "N3", "REM"], starts_s, 30, None
    )
    notes = mne.read_annotations(recording.path)
    stages = ["W123R".index(text[-1]) for text in notes.description]
    np.testing.assert_array_equal(got, np.repeat(stages, (notes.duration / 30).astype(int)))
