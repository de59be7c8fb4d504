import numpy as np
import pytest
from scipy.signal import square

from eegcp_ui.model.inputs import read_stretches
from eegcp_ui.model.spec import FAULTS, STATUSES, InputSpec
from eegcp_ui.recording import open_recording
from eegcp_ui.recording.montages import LONGITUDINAL
from tests.edf_files import SCALP, noise, write_edf

SPEC = InputSpec(LONGITUDINAL, 64, 5, 1, 32)
TIMES = np.arange(30 * 256) / 256
BAD = {
    "zeros": ("flat", lambda rng: 0 * TIMES),
    "offset": ("flat", lambda rng: 0 * TIMES + rng.uniform(-3000, 3000)),
    "slow square": ("saturated", lambda rng: 3200 * square(6.3 * TIMES + rng.uniform(0, 6))),
    "small square": ("saturated", lambda rng: 200 * square(63 * TIMES + rng.uniform(0, 6))),
    "50 Hz": ("mains", lambda rng: 100 * np.sin(100 * np.pi * TIMES + rng.uniform(0, 6))),
    "59.9 Hz": ("mains", lambda rng: 900 * np.sin(119.8 * np.pi * TIMES + rng.uniform(0, 6))),
    "faint noise": ("noise", lambda rng: rng.normal(0, 2, len(TIMES))),
    "loud noise": ("noise", lambda rng: rng.normal(0, 50, len(TIMES))),
    "pink noise": ("noise", lambda rng: noise(["x"], seed=rng.integers(999))["x"] / 23),
    "swings": ("disconnected", lambda rng: 100 * noise(["x"], seed=rng.integers(999))["x"]),
}


def judged(tmp_path, signals, spec=SPEC, **options):
    recording = open_recording(write_edf(tmp_path / "a.edf", signals, **options))
    (stretch,) = read_stretches(recording, spec, 0, 26, 1)
    return np.array(STATUSES)[stretch.status], np.array(FAULTS)[stretch.faults]


@pytest.mark.parametrize("spec", [SPEC, InputSpec(LONGITUDINAL, 200, 5, 1, 75)])
@pytest.mark.parametrize("labels", [SCALP, LONGITUDINAL])
@pytest.mark.parametrize("kind", BAD)
def test_bad_signal_gets_no_set_and_the_status_says_why(tmp_path, kind, labels, spec):
    reason, make = BAD[kind]
    rng = np.random.default_rng(0)
    status, _ = judged(tmp_path, {label: make(rng) for label in labels}, spec, limit=20_000)
    assert "ok" not in status
    assert np.mean(status == reason) > 0.9


@pytest.mark.parametrize("kind", ["zeros", "offset", "slow square", "small square", "59.9 Hz"])
def test_one_bad_electrode_takes_out_its_own_pairs_alone(tmp_path, kind):
    reason, make = BAD[kind]
    status, faults = judged(tmp_path, noise() | {"T3": make(np.random.default_rng(0))})
    assert (status == "ok").all()
    assert (faults == [reason * ("T3" in pair) for pair in LONGITUDINAL]).all()


@pytest.mark.parametrize("kind", ["zeros", "small square", "50 Hz", "faint noise", "loud noise"])
def test_bad_signal_is_found_for_a_model_of_a_low_rate(tmp_path, kind):
    reason, make = BAD[kind]
    spec, rng = InputSpec(("Fpz-Cz", "Pz-Oz"), 20, 30, 30, 50), np.random.default_rng(0)
    assert judged(tmp_path, {pair: make(rng) for pair in spec.pairs}, spec)[0] == [reason]


def test_a_fault_marks_only_the_windows_that_it_fills(tmp_path):
    signals = {label: wave * ((TIMES < 10) | (TIMES >= 20)) for label, wave in noise().items()}
    status, _ = judged(tmp_path, signals)
    assert (status[8:18] == "flat").all()
    assert (np.r_[status[:6], status[20:]] == "ok").all()


def test_the_reference_electrode_is_not_taken_for_a_dead_one(tmp_path):
    signals = noise()
    _, faults = judged(tmp_path, {label: signals[label] - signals["Cz"] for label in SCALP})
    assert (faults == "").all()


def test_a_large_seizure_that_clips_is_no_bad_signal(tmp_path):
    rhythm = 1200 * np.sin(6 * np.pi * TIMES)
    signals = {pair: wave + rhythm for pair, wave in noise(LONGITUDINAL).items()}
    assert np.mean(np.abs(rhythm) > 800) > 0.5
    assert (judged(tmp_path, signals, limit=800)[1] == "").all()
