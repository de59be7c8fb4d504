import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyedflib
import pytest

from eegcp_ui.errors import RecordingError
from eegcp_ui.recording import open_recording
from eegcp_ui.recording.montages import LONGITUDINAL
from tests.edf_files import SCALP, noise, set_fields, write_edf


@pytest.fixture
def path(tmp_path):
    return write_edf(tmp_path / "a.edf")


def run_python(script, path):
    command = [sys.executable, "-c", script, path]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("name", ["a.edf", "a.bdf"])
def test_samples_equal_those_of_pyedflib(tmp_path, name):
    path = write_edf(tmp_path / name, noise(duration_s=120), record_s=2)
    with pyedflib.EdfReader(str(path)) as reader:
        wanted = np.array([reader.readSignal(index) for index in range(len(SCALP))])
    signals = open_recording(path).read(SCALP, 1.25, 500)
    assert (signals.start_s, signals.sfreq, signals.data.dtype) == (1.25, 256, np.float32)
    np.testing.assert_allclose(signals.data, wanted[:, 320:], atol=1e-4)


@pytest.mark.parametrize(("start_s", "stop_s"), [(5, 4), (31, 40), (-9, -1), (np.nan, 1)])
def test_a_range_outside_the_recording_is_refused(path, start_s, stop_s):
    with pytest.raises(RecordingError, match="no range"):
        open_recording(path).read(["Cz"], start_s, stop_s)


def test_threads_can_share_a_recording(path):
    recording = open_recording(path)
    with ThreadPoolExecutor(4) as pool:
        parts = list(pool.map(lambda s: recording.read(LONGITUDINAL, s, s + 1).data, range(30)))
    np.testing.assert_array_equal(np.hstack(parts), recording.read(LONGITUDINAL).data)


def test_a_file_that_is_replaced_or_removed_is_noticed(path, tmp_path):
    recording = open_recording(path)
    write_edf(tmp_path / "b.edf", noise(seed=1)).replace(path)
    with pytest.raises(RecordingError, match="replaced"):
        recording.read(["Cz"], 0, 1)
    path.unlink()
    with pytest.raises(RecordingError, match="removed"):
        recording.sample_hash()
    with pytest.raises(RecordingError, match="folder"):
        open_recording(tmp_path)


def test_the_hash_follows_the_samples_and_not_the_name_or_notes(path, tmp_path):
    def hash_of(path):
        return open_recording(path).sample_hash()

    def edited(**fields):
        return set_fields(shutil.copy(path, tmp_path / "copy.edf"), **fields)

    other = tmp_path / "b.edf"
    assert hash_of(edited(patient="Somebody", date="01.01.99")) == hash_of(path)
    assert hash_of(write_edf(other, annotations=[(1, 2, "a long note " * 9)])) == hash_of(path)
    signals = noise()
    signals["O2"][-1] += 1
    hashes = [hash_of(path), hash_of(write_edf(other, signals))]
    hashes.append(hash_of(write_edf(other, onsets=[*range(29), 40])))
    for fields in ({"label": "Oz"}, {"unit": "mV"}, {"physical_max": 99}, {"record_s": 2}):
        hashes.append(hash_of(edited(**fields)))
    assert len(set(hashes)) == 7


def test_opening_and_paging_import_nothing_heavy(path):
    script = """
import sys
from eegcp_ui.recording import open_recording, filters, labels, montages, page, trends
recording = open_recording(sys.argv[1])
page.read_page(recording, montages.montages_for(recording)[0].rows, 0, 10, filters.Filters(), 999)
print(*sys.modules)
"""
    assert not {"mne", "pandas", "torch", "scipy"} & set(run_python(script, path).split())


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("name", ["a.edf", "a.bdf"])
def test_memory_does_not_grow_with_what_has_been_read(tmp_path, name):
    path = write_edf(tmp_path / name, noise(duration_s=1), annotations=None)
    with path.open("r+b") as file:
        file.truncate(300 * 2**20)
    script = """
import re, sys
from eegcp_ui.recording import open_recording
recording = open_recording(sys.argv[1])
for start_s in range(0, int(recording.duration_s), 600):
    recording.read(["Fp1-F7"], start_s, start_s + 600)
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
    assert int(run_python(script, path)) < 100 * 2**10
