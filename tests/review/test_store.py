import os
import shutil

import numpy as np
import pytest

from eegcp_ui import open_recording
from eegcp_ui.recording import Recording
from eegcp_ui.review.store import DiskStore, trim_cache
from tests.edf_files import noise, write_edf


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EEGCP_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def fetch(path, fresh, size=1):
    """What the cache has for the file; `fresh` if it has nothing."""
    store = DiskStore(open_recording(path))
    store.sample_hash()
    return store.get("result", lambda: {"value": np.full(size, fresh)})["value"][0]


def test_a_renamed_copy_shares_results(tmp_path):
    path = write_edf(tmp_path / "a.edf")
    assert fetch(path, 1) == 1
    assert fetch(shutil.copy(path, tmp_path / "b.edf"), 2) == 1


def test_files_that_differ_in_one_record_do_not(tmp_path):
    signals = noise()
    first = write_edf(tmp_path / "a.edf", signals)
    signals["O2"][17 * 256] += 5
    second = write_edf(tmp_path / "b.edf", signals)
    assert first.read_bytes()[:5120] == second.read_bytes()[:5120]
    assert [fetch(first, 1), fetch(second, 2), fetch(first, 3)] == [1, 2, 1]


def test_a_file_rewritten_with_its_size_and_time_is_hashed_again(tmp_path):
    path = write_edf(tmp_path / "a.edf")
    fetch(path, 1)
    before = path.stat()
    write_edf(path, noise(seed=1))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert fetch(path, 2) == 2


def test_an_unchanged_file_is_not_hashed_again(tmp_path, monkeypatch):
    path = write_edf(tmp_path / "a.edf")
    fetch(path, 1)
    monkeypatch.setattr(Recording, "sample_hash", lambda _: "other")
    assert fetch(path, 2) == 1


def test_damage_anywhere_in_the_cache_costs_only_time(tmp_path, cache):
    path = write_edf(tmp_path / "a.edf")
    fetch(path, 1)
    for entry in filter(os.path.isfile, cache.rglob("*")):
        entry.write_bytes(entry.read_bytes()[:-1] + b"z")
    assert [fetch(path, 2), fetch(path, 3)] == [2, 2]


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, cache):
    cache.write_text("a file where the folder should be")
    assert fetch(write_edf(tmp_path / "a.edf"), 1) == 1


def test_the_least_recently_opened_goes_first(tmp_path, monkeypatch):
    monkeypatch.setenv("EEGCP_CACHE_MB", "2")
    paths = [write_edf(tmp_path / f"{seed}.edf", noise(seed=seed)) for seed in range(3)]
    for index in (0, 1, 0, 2):
        fetch(paths[index], 1, size=100_000)
    trim_cache()
    assert [fetch(path, 2) for path in paths] == [1, 2, 1]
