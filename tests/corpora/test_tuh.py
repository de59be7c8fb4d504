"""The TUEV and TUAB readers, on simulated folders laid out as the corpora's own notes say."""

from datetime import date

import edfio
import numpy as np
import pytest

from eegcp_ui.bundle.examples import input_of, prepare
from eegcp_ui.corpora.readers import read_corpora
from eegcp_ui.corpora.simulator.discharges import spike
from eegcp_ui.corpora.simulator.patient import draw_patient
from eegcp_ui.corpora.simulator.scalp import ELECTRODES, POSITIONS, field
from eegcp_ui.corpora.simulator.scene import SFREQ, Scene
from eegcp_ui.errors import LabelError, RecordingError


def write_edf(path, duration_s=40, reference="REF", spike_s=None):
    scene = Scene(draw_patient(1), duration_s, np.random.RandomState(list(path.name.encode())))
    if spike_s:
        spike(scene, 500 * field(*POSITIONS["T3"], 0.4), spike_s, 0.08)
    signals = [
        edfio.EdfSignal(
            values, SFREQ, label=f"EEG {name.upper()}-{reference}", physical_dimension="uV"
        )
        for name, values in zip(ELECTRODES, scene.signals(), strict=True)
    ]
    signals.append(edfio.EdfSignal(np.arange(duration_s, dtype=float), 1, label="IBI"))
    path.parent.mkdir(parents=True, exist_ok=True)
    edfio.Edf(
        signals, recording=edfio.Recording(startdate=date(2025, 1, 1), equipment_code="simulated")
    ).write(path)


def listed(corpus):
    windows = corpus.windows
    names = [corpus.classes[label] for label in windows.labels]
    return list(zip(windows.patients, windows.starts_s.round(3), names, strict=True))


@pytest.fixture
def tuev(tmp_path):
    train = tmp_path / "v2.0.1/edf/train/aaaaaaar/aaaaaaar_00000001.edf"
    write_edf(train, spike_s=12.9)
    background = [f"{c},{s}.4,{s + 1}.4,6" for c in (0, 1) for s in range(9, 21)]
    train.with_suffix(".rec").write_text("\n".join([*background, "1,12.4,13.4,1", "2,12.4,13.4,1"]))
    test = tmp_path / "v2.0.1/edf/eval/032/pled_032_a_.edf"
    write_edf(test, reference="LE")
    test.with_suffix(".rec").write_text("4,0.1,1.1,3\n0,20,21,4\n13,38.5,39.5,5\n5,10,11,2\n")
    (test.parent / "._pled_032_a_.edf").write_bytes(b"not EEG")
    return tmp_path


@pytest.mark.parametrize("below", ["", "v2.0.1/edf"])
def test_tuev_gives_windows_about_its_events_that_do_not_overlap(tuev, below):
    assert listed(read_corpora([str(tuev / below)])) == [
        ("032", 0, "PLED"),
        ("032", 8, "GPED"),
        ("032", 18, "EYEM"),
        ("032", 35, "ARTF"),
        ("aaaaaaar", 10.4, "SPSW"),
        ("aaaaaaar", 15.4, "BCKG"),
    ]


def test_a_tuev_window_is_the_papers_input_with_its_event_in_the_middle(tuev):
    corpus = read_corpora([str(tuev)])
    examples = prepare(corpus, input_of(corpus, "plain"))
    assert examples.waveforms.shape == (6, 16, 1000)
    assert not examples.status.any()
    assert examples.waveforms[4, corpus.pairs.index("F7-T3")].argmax() == pytest.approx(500, abs=2)
    assert corpus.simulated


def test_tuevs_own_parts_are_corpora_to_train_and_test_on(tuev):
    corpus = read_corpora([str(tuev / "v2.0.1/edf" / part) for part in ("train", "eval")])
    assert set(corpus.windows.corpora) == {"tuev-train", "tuev-eval"}


@pytest.mark.parametrize(
    ("events", "cause"),
    [(None, "no .rec file"), ("0,1,2,7", "line 1"), ("0,100,101,1", "after its EDF ends")],
)
def test_tuev_names_a_bad_file_of_events(tuev, events, cause):
    path = next(tuev.rglob("pled*.rec"))
    path.unlink()
    if events:
        path.write_text(events)
    with pytest.raises(LabelError, match=f"pled_032_a_.*{cause}"):
        read_corpora([str(tuev)])


def test_tuab_labels_every_ten_seconds_and_knows_a_patient_in_both_classes(tmp_path):
    for name, duration_s in {
        "eval/abnormal/01_tcp_ar/aaaaamye_s001_t000.edf": 10,
        "train/abnormal/01_tcp_ar/aaaaaaaq_s004_t000.edf": 29,
        "train/normal/01_tcp_ar/aaaaaaaq_s001_t001.edf": 12,
        "train/normal/01_tcp_ar/000/00000021/s004_2013_08_15/00000021_s004_t000.edf": 10,
    }.items():
        write_edf(tmp_path / "edf" / name, duration_s)
    corpus = read_corpora([str(tmp_path)])
    assert listed(corpus) == [
        ("aaaaamye", 0, "abnormal"),
        ("aaaaaaaq", 0, "abnormal"),
        ("aaaaaaaq", 10, "abnormal"),
        ("00000021", 0, "normal"),
        ("aaaaaaaq", 0, "normal"),
    ]
    examples = prepare(corpus, input_of(corpus, "plain"))
    assert examples.waveforms.shape == (5, 16, 2000)
    assert not examples.status.any()


def test_tuab_names_a_damaged_file(tmp_path):
    path = tmp_path / "train/normal/01_tcp_ar/aaaaaaab_s001_t000.edf"
    path.parent.mkdir(parents=True)
    path.write_bytes(b"cut short")
    with pytest.raises(RecordingError, match="aaaaaaab_s001_t000"):
        read_corpora([str(tmp_path)])
