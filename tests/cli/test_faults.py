"""A full disk, a read-only folder and Ctrl-C: one clear line, and nothing half-written."""

import errno
import os
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from eegcp_ui.cli.main import main
from eegcp_ui.model.network import Network
from tests.browser import EEGCP, serving
from tests.edf_files import noise, write_edf
from tests.labelled_folders import write_folder

COMMANDS = {
    "analyze": ["analyze", "{folder}"],
    "train": ["train", "{folder}", "--steps", "2"],
    "calibrate": ["calibrate", "{folder}"],
    "evaluate": ["evaluate", "{folder}", "--steps", "2", "--seeds", "1"],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_folder(tmp_path_factory.mktemp("ward"), people=12)


def run(command, folder, out):
    with pytest.raises(SystemExit) as stop:
        main([*(part.format(folder=folder) for part in COMMANDS[command]), "--out", str(out)])
    return stop.value.code


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file() and ".eegcp" not in path.parts]


@pytest.mark.parametrize("command", COMMANDS)
def test_ctrl_c_leaves_nothing(command, folder, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(Network, "_outputs", lambda *_: signal.raise_signal(signal.SIGINT))
    assert run(command, folder, tmp_path / "out") == 130
    assert "Traceback" not in capsys.readouterr().err
    assert not files_in(tmp_path)


def test_ctrl_c_stops_the_dashboard_quietly(tmp_path):
    with serving(tmp_path, stderr=subprocess.PIPE, text=True) as server:
        server.process.send_signal(signal.SIGINT)
        assert "Traceback" not in server.process.communicate(timeout=60)[1]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_read_only_folder_gets_one_line(command, folder, tmp_path, monkeypatch, capsys):
    # Refused here rather than by a file mode, which would not stop root.
    make = os.mkdir

    def mkdir(path, *arguments, **options):
        if Path(path).is_relative_to(tmp_path):
            raise OSError(errno.EROFS, os.strerror(errno.EROFS), str(path))
        make(path, *arguments, **options)

    monkeypatch.setattr(os, "mkdir", mkdir)
    assert run(command, folder, tmp_path / "out") == 1
    assert "Read-only" in capsys.readouterr().err.splitlines()[-1]


def test_a_full_disk_leaves_no_half_table_and_a_second_run_completes(tmp_path):
    path, out = write_edf(tmp_path / "a.edf", noise(duration_s=300)), tmp_path / "out"
    command = [EEGCP, "analyze", path, "--out", out]

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=little_room, env=env)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("eegcp: ")
    assert not files_in(out)
    with pytest.raises(SystemExit, match="0"):
        main(list(map(str, command[1:])))
    assert len((out / "a_windows.csv").read_text().splitlines()) == 297
