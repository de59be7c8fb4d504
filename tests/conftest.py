"""Fixtures for every test: private folders, the real EEG and the EDF variants."""

import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from hypothesis import settings

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"No test may skip in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _private_folders(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EEGCP_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("EEGCP_DATA", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def real_eeg(tmp_path_factory):
    """The folder of unpacked corpora. EEGCP_TEST_EEG names one that is unpacked already."""
    if unpacked := os.environ.get("EEGCP_TEST_EEG"):
        return Path(unpacked)
    archives = sorted((SHARED / "eeg").glob("*.tar.xz"))
    if not archives:
        pytest.skip("needs the real EEG in ../shared/eeg")
    folder = tmp_path_factory.mktemp("eeg")
    for archive in archives:
        with tarfile.open(archive) as tar:
            tar.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="session")
def edf_variants(tmp_path_factory):
    """A folder with one simulated recording saved in many ways, and `expected.json`."""
    script = SHARED / "edf-variants" / "make.py"
    if not script.exists():
        pytest.skip("needs ../shared/edf-variants")
    folder = tmp_path_factory.mktemp("variants")
    subprocess.run([sys.executable, script, folder], check=True)
    return folder
