import numpy as np
import pytest

import eegcp_ui as eegcp
from eegcp_ui.bundle import load_bundle
from eegcp_ui.model.inputs import read_window
from eegcp_ui.review.episodes import find_episodes
from eegcp_ui.review.evidence import explain
from tests.edf_files import noise, write_edf
from tests.eeg import write_seizures


def test_the_table_has_the_documented_columns_and_a_window_every_second(tmp_path):
    table = eegcp.analyze(eegcp.open_recording(write_seizures(tmp_path / "a.edf"))).windows()
    assert ",".join(table) == "start_s,end_s,status,prob_background,prob_seizure,set_naive,set_ncp"
    assert table.start_s.tolist() == list(range(116))
    assert (table.end_s - table.start_s == 5).all()
    assert (table.status == "ok").all()
    assert set(table.set_ncp[42:62]) == {"seizure"}
    assert "seizure" not in set(table.set_ncp[:30])


def test_chunks_give_what_a_plain_computation_of_each_window_gives(tmp_path):
    recording = eegcp.open_recording(write_seizures(tmp_path / "a.edf", 930, [(890, 910)]))
    analysis, bundle = eegcp.analyze(recording), load_bundle("seizure")
    picked = [0, 1, *range(894, 904), 925]
    waves = np.stack([read_window(recording, bundle.card.input, start) for start in picked])
    probs, embeddings = bundle.network.predict(waves)
    assert analysis.probs[picked] == pytest.approx(probs, abs=1e-3)
    expected = bundle.predictor("ncp")[0].predict(probs, embeddings).p_values
    assert analysis.p_values[1][picked] == pytest.approx(expected, abs=0.01)


def test_no_window_or_episode_crosses_a_gap(tmp_path):
    onsets = [*range(30), *range(32, 62)]
    path = write_seizures(tmp_path / "a.edf", 60, [(10, 50)], onsets=onsets)
    analysis = eegcp.analyze(eegcp.open_recording(path))
    table = analysis.windows()
    touching = (table.end_s > 30) & (table.start_s < 32)
    assert ((table.status == "gap") == touching).all()
    assert set(table.set_ncp[touching]) == {""}
    assert table.prob_seizure[touching].isna().all()
    before, after = find_episodes(analysis, 0.1)
    assert before.stop_s <= 30
    assert after.start_s >= 32


@pytest.mark.parametrize(
    ("signals", "cause"),
    [(noise(duration_s=4), "too short"), (noise(["C3", "C4"]), "lacks the electrodes")],
)
def test_an_unsuitable_file_is_refused_with_its_cause(tmp_path, signals, cause):
    recording = eegcp.open_recording(write_edf(tmp_path / "a.edf", signals))
    with pytest.raises(eegcp.RecordingError, match=cause):
        eegcp.analyze(recording)


def test_a_recording_that_is_in_the_bank_is_not_calibrated_by_its_own_patient(real_eeg, tmp_path):
    bank = load_bundle("seizure").bank
    for corpus in set(bank.corpora):
        row = np.flatnonzero(bank.corpora == corpus)[0]
        copy = tmp_path / f"{corpus}.edf"
        copy.write_bytes((real_eeg / corpus / bank.sources[row]).read_bytes())
        analysis = eegcp.analyze(eegcp.open_recording(copy))
        found = explain(analysis, int(bank.starts_s[row]), 0.1)
        assert f"patient {bank.patients[row]} is left out" in found.notes[0]
        for side in found.sides:
            assert bank.patients[row] not in side.banks[0].bank.patients


def test_a_stranger_is_calibrated_by_the_whole_bank(real_eeg):
    for path in sorted(real_eeg.glob("chbmit/chb01/*.edf")):
        assert not eegcp.analyze(eegcp.open_recording(path)).basis.left_out
