"""The simulator is held to what a reader of EEG looks for, measured with SciPy and pyedflib."""

import numpy as np
import pyedflib
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

from eegcp_ui.corpora.simulator import artefacts, discharges
from eegcp_ui.corpora.simulator.demo import write_demo
from eegcp_ui.corpora.simulator.patient import draw_patient
from eegcp_ui.corpora.simulator.scalp import ELECTRODES, X
from eegcp_ui.corpora.simulator.scene import SFREQ, Scene
from eegcp_ui.corpora.simulator.windows import simulate_window

patients = st.integers(0, 10_000)


def added_by(pattern, number, duration_s=14):
    """What a run adds to the patient's resting EEG, by electrode."""
    scene = Scene(draw_patient(number), duration_s, np.random.RandomState(number))
    before = scene.signals()
    pattern(scene, 0, duration_s, 1.0)
    return dict(zip(ELECTRODES, scene.signals() - before, strict=True))


def spectrum(values):
    return signal.welch(values, SFREQ, nperseg=2 * SFREQ)


def band_power(values, low_hz, high_hz):
    freqs_hz, power = spectrum(values)
    return power[..., (freqs_hz >= low_hz) & (freqs_hz <= high_hz)].sum(axis=-1)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "demo.edf"
    write_demo(path)
    with pyedflib.EdfReader(str(path)) as reader:
        yield reader


def demo_pair(demo, first, second, start_s, stop_s):
    labels = demo.getSignalLabels()
    a, b = (demo.readSignal(labels.index(f"EEG {name}-REF")) for name in (first, second))
    return (a - b)[start_s * SFREQ : stop_s * SFREQ]


@given(patients, st.integers(0, 10_000), st.floats(0, 1))
def test_a_window_follows_from_its_seeds(patient, number, shift):
    window = simulate_window(patient, number, shift)
    assert np.array_equal(window, simulate_window(patient, number, shift))
    assert not np.allclose(window, simulate_window(patient + 1, number, shift))
    assert 5 < window.std() < 150


@given(patients)
def test_the_resting_rhythm_is_posterior_and_at_the_patients_frequency(number):
    patient = draw_patient(number)
    eeg = dict(zip(ELECTRODES, Scene(patient, 30, np.random.RandomState(0)).signals(), strict=True))
    freqs_hz, power = spectrum(eeg["O1"])
    assert freqs_hz[freqs_hz > 7][power[freqs_hz > 7].argmax()] == pytest.approx(
        patient.rhythm_hz, abs=0.8
    )
    assert band_power(eeg["O1"], 8, 12) > 2 * band_power(eeg["Fp1"], 8, 12)


def test_a_shift_slows_the_eeg():
    def slow_share(shift):
        windows = np.array([simulate_window(patient, 5, shift) for patient in range(20)])
        return np.mean(band_power(windows, 1, 6) / band_power(windows, 1, 30))

    assert slow_share(0) + 0.03 < slow_share(0.5) < slow_share(1) - 0.03


@given(patients)
def test_a_spike_is_negative_with_a_field_and_a_pop_has_none(number):
    spikes = np.array(list(added_by(discharges.sporadic_spikes, number).values()))
    depths = np.sort(-spikes.min(axis=1))
    assert depths[-1] > spikes.max()
    assert depths[-2] > 0.2 * depths[-1]
    assert sum(wave.any() for wave in added_by(artefacts.electrode_pops, number).values()) == 1


def test_lateralised_discharges_favour_the_focus_and_generalised_ones_neither_side():
    def asymmetry(pattern, number):
        depths = -np.array(list(added_by(pattern, number).values())).min(axis=1)
        side = np.sign(draw_patient(number).focus[0])
        return depths[side * X > 0].max() / depths[side * X < 0].max()

    assert np.median([asymmetry(discharges.lateralised_periodic, n) for n in range(15)]) > 2
    assert np.median([asymmetry(discharges.generalised_periodic, n) for n in range(15)]) < 1.3


@given(patients)
def test_the_cornea_is_positive(number):
    blink = added_by(artefacts.blinks, number)
    assert blink["Fp1"].max() > 2 * max(blink["F3"].max(), -blink["Fp1"].min())
    glance = added_by(artefacts.glances, number)
    assert np.corrcoef(glance["F7"], glance["F8"])[0, 1] < -0.99


def test_muscle_is_fast_and_spares_the_vertex():
    added = added_by(artefacts.muscle, 0)
    assert band_power(added["T3"], 20, 100) > 5 * band_power(added["T3"], 0, 20)
    assert added["T3"].std() > 3 * added["Cz"].std()


def test_the_demo_says_that_it_is_simulated_and_holds_every_class(demo):
    assert demo.getEquipment() == "simulated"
    assert demo.getFileDuration() == 600
    assert "ECG" in demo.getSignalLabels()
    texts = set(demo.readAnnotations()[2])
    assert texts == {"SPSW", "GPED", "PLED", "EYEM", "ARTF", "BCKG", "seizure"}


def test_the_demos_first_page_has_a_phase_reversal_at_t3(demo):
    above, below = demo_pair(demo, "F7", "T3", 0, 10), demo_pair(demo, "T3", "T5", 0, 10)
    peak = above.argmax()
    assert above[peak] > 60
    assert below[peak] < -60


def test_the_demos_seizure_slows_as_it_grows(demo):
    onset_s = next(
        int(t) for t, _, text in zip(*demo.readAnnotations(), strict=True) if text == "seizure"
    )
    stages = [demo_pair(demo, "T3", "T5", onset_s + at, onset_s + at + 6) for at in (6, 26, 46)]
    rates_hz = [freqs_hz[power.argmax()] for freqs_hz, power in map(spectrum, stages)]
    assert rates_hz[0] > rates_hz[1] > rates_hz[2]
    assert stages[2].std() > 1.5 * stages[0].std()
