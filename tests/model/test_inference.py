import json
import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from eegcp_ui.bundle import load_bundle
from eegcp_ui.errors import RecordingError
from eegcp_ui.model.architectures import new_network
from eegcp_ui.model.bands import Bands
from eegcp_ui.model.inference import infer
from eegcp_ui.model.inputs import read_window
from eegcp_ui.model.scout import Scout, moving_together
from eegcp_ui.model.spec import STATUSES, InputSpec, check_suits, window_count
from eegcp_ui.recording import open_recording
from eegcp_ui.recording.montages import LONGITUDINAL
from tests.edf_files import noise, write_edf

# Two gaps, the second of which leaves every later sample between two of the model's.
ONSETS = [*range(12), *range(15, 18), *np.arange(20.3, 45)]


@pytest.fixture(scope="module")
def seizure():
    return load_bundle("seizure")


@pytest.fixture(scope="module")
def gapped(tmp_path_factory):
    path = tmp_path_factory.mktemp("gapped") / "a.edf"
    return open_recording(
        write_edf(path, noise(duration_s=40, sfreq=250), sfreq=250, onsets=ONSETS)
    )


def run(bundle, path):
    recording, spec = open_recording(path), bundle.card.input
    return infer(bundle.network, spec, recording, 0, window_count(recording, spec))


@pytest.mark.parametrize(
    ("architecture", "spec"),
    [
        ("shared", InputSpec(LONGITUDINAL, 64, 5, 1, 32)),
        ("shared", InputSpec(LONGITUDINAL[:4], 100, 3, 2, 50)),
        ("shared", InputSpec(LONGITUDINAL[:2], 64, 3, 3, 32)),
        ("plain", InputSpec(LONGITUDINAL, 200, 5, 1, 75, centred=True)),
    ],
)
def test_inference_equals_one_window_at_a_time(gapped, architecture, spec):
    torch.manual_seed(0)
    network = new_network(architecture, spec, 3).eval()
    result = infer(network, spec, gapped, 0, window_count(gapped, spec))
    for number, status in enumerate(result.status):
        start_s = number * spec.step_s
        inside = any(a <= start_s and start_s + spec.window_s <= b for a, b in gapped.segments)
        assert STATUSES[status] == ("ok" if inside else "gap")
        window = read_window(gapped, spec, start_s)
        if inside:
            probs, embeddings = network.predict(window[None])
            np.testing.assert_allclose(result.probs[number], probs[0], atol=1e-4)
            np.testing.assert_allclose(result.embeddings[number], embeddings[0], atol=1e-3)
        else:
            assert np.isnan(window).all()
            assert np.isnan(result.probs[number]).all()


@pytest.mark.parametrize(
    "spec", [InputSpec(LONGITUDINAL, 64, 5, 1, 32), InputSpec(LONGITUDINAL[:3], 100, 3, 2, 50)]
)
def test_a_scout_sees_each_window_alone_and_leaves_the_network_as_it_was(gapped, spec):
    torch.manual_seed(0)
    network, scout = new_network("shared", spec, 2).eval(), Scout(spec, 2).eval()
    count = window_count(gapped, spec)
    result = infer(network, spec, gapped, 0, count, scout)
    np.testing.assert_array_equal(result.probs, infer(network, spec, gapped, 0, count).probs)
    ok = np.flatnonzero(result.status == 0)
    windows = np.array([read_window(gapped, spec, number * spec.step_s) for number in ok])
    np.testing.assert_allclose(result.scouted[ok], scout.predict(windows)[0], atol=1e-5)
    assert np.ptp(result.scouted[ok, 1]) > 1e-3
    assert np.isnan(np.delete(result.scouted, ok, axis=0)).all()


def test_how_bands_move_together_is_pearsons_correlation():
    signal = 30 * torch.randn(18, 1, 320, generator=torch.Generator().manual_seed(0))
    spectra = Bands(InputSpec(LONGITUDINAL, 64, 5, 1, 32))(signal, torch.ones(1, 18))
    with_all, with_next = moving_together(spectra)
    for pair, levels in enumerate(spectra.levels[:, 0].numpy()):
        expected = np.corrcoef(levels.T, levels.mean(axis=1))
        np.testing.assert_allclose(with_all[pair, 0], expected[-1, :-1], atol=0.01)
        np.testing.assert_allclose(with_next[pair, 0], expected.diagonal(1)[:-1], atol=0.01)


@given(first=st.integers(0, 40), count=st.integers(0, 41))
def test_any_chunk_is_a_slice_of_the_whole(seizure, gapped, first, count):
    count = min(count, 41 - first)
    whole = infer(seizure.network, seizure.card.input, gapped, 0, 41)
    part = infer(seizure.network, seizure.card.input, gapped, first, count)
    np.testing.assert_array_equal(part.status, whole.status[first : first + count])
    np.testing.assert_allclose(part.probs, whole.probs[first : first + count], atol=1e-4)


def test_nothing_beyond_a_gap_reaches_a_window(seizure, tmp_path):
    signals = noise(duration_s=20)
    before = {label: wave[:2560] for label, wave in signals.items()}
    joined = write_edf(tmp_path / "a.edf", signals, onsets=[*range(10), *np.arange(10.1, 20)])
    alone = run(seizure, write_edf(tmp_path / "b.edf", before))
    np.testing.assert_allclose(run(seizure, joined).probs[:6], alone.probs, atol=1e-5)


def test_an_amplifiers_offset_changes_nothing(seizure, tmp_path):
    signals = noise()
    shifted = {label: wave + 150 * place for place, (label, wave) in enumerate(signals.items())}
    plain, offset = (
        run(seizure, write_edf(tmp_path / "a.bdf", each)).embeddings for each in (signals, shifted)
    )
    np.testing.assert_allclose(offset, plain, atol=1e-3)


def test_the_same_eeg_gets_the_same_probabilities(seizure, edf_variants):
    reference = run(seizure, edf_variants / "reference.edf").probs
    names = json.loads((edf_variants / "expected.json").read_text())
    for kinds, tolerance in ((("unit_", "order_"), 0.001), (("rate_", "montage_"), 0.02)):
        chosen = [name for name in names if name.startswith(kinds) and name != "unit_blank.edf"]
        assert len(chosen) > 5
        for name in chosen:
            probs = run(seizure, edf_variants / name).probs
            np.testing.assert_allclose(probs, reference, atol=tolerance, err_msg=name)


def test_sleep_reads_an_ordinary_file_as_its_corpus_was_reduced(tmp_path):
    signals = noise(["EEG Fpz-Cz", "EEG Pz-Oz"], 90, 100)
    reduced = {label: wave[::5] for label, wave in signals.items()}
    sleep = load_bundle("sleep")
    ordinary = run(sleep, write_edf(tmp_path / "a.edf", signals, sfreq=100))
    assert not ordinary.status.any()
    expected = run(sleep, write_edf(tmp_path / "b.edf", reduced, sfreq=20))
    np.testing.assert_allclose(ordinary.probs, expected.probs, atol=1e-4)


@pytest.mark.parametrize(
    ("signals", "sfreq", "cause"),
    [
        (noise(duration_s=4), 256, "too short"),
        (noise(["Fp1", "F7", "T3"]), 256, "lacks the electrodes"),
        (noise(sfreq=50), 50, "50 Hz, is too low"),
    ],
)
def test_a_recording_that_does_not_suit_is_told_why(seizure, tmp_path, signals, sfreq, cause):
    recording = open_recording(write_edf(tmp_path / "a.edf", signals, sfreq=sfreq))
    with pytest.raises(RecordingError, match=cause):
        check_suits(recording, seizure.card.input)


@pytest.mark.parametrize(("architecture", "sfreq"), [("shared", 64), ("plain", 200)])
def test_the_spectrogram_peaks_at_a_tones_frequency(architecture, sfreq):
    network = new_network(architecture, InputSpec(("T3-T5", "T4-T6"), sfreq, 5, 1, 32), 2)
    tone = 50 * np.sin(2 * np.pi * 7.5 * np.arange(5 * sfreq) / sfreq)
    picture = network.spectrogram(np.array([tone, tone * np.nan], np.float32))
    np.testing.assert_allclose(picture.freqs_hz[picture.values[0].argmax(axis=0)], 7.5, atol=0.5)
    assert np.isnan(picture.values[1]).all()


def test_opening_a_bundle_loads_no_torch():
    code = (
        "import sys, eegcp_ui.bundle as b; b.load_bundle('seizure'); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
