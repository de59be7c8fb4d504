import subprocess
import sys

import pandas as pd
import pytest

from eegcp_ui.cli.main import main
from eegcp_ui.recording.labels import Label
from eegcp_ui.recording.labels.edf import write_edf_labels
from tests.edf_files import noise, write_edf
from tests.eeg import write_seizures


def analyze(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(["analyze", *map(str, arguments)])
    return stop.value.code


def test_it_writes_windows_and_events(tmp_path):
    assert analyze(write_seizures(tmp_path / "night.edf"), "--out", tmp_path / "out") == 0
    assert len(pd.read_csv(tmp_path / "out/night_windows.csv")) == 116
    (event,) = pd.read_csv(tmp_path / "out/night_events.tsv", sep="\t").itertuples()
    assert event.eventType == "sz"
    assert (event.onset, event.duration) == pytest.approx((40, 30), abs=5)


def test_a_batch_goes_on_past_a_bad_file_and_skips_what_is_done(tmp_path, capsys):
    folder, out = tmp_path / "in", tmp_path / "out"
    folder.mkdir()
    (folder / "a.edf").write_text("not EEG\n" * 100)
    write_edf(folder / "b.EDF")
    write_edf(folder / "c.edf", noise(duration_s=3))
    for summary in ("1 analysed, 0 done before, 2 failed", "0 analysed, 1 done before, 2 failed"):
        assert analyze(folder, "--out", out) == 1
        printed = capsys.readouterr()
        assert summary in printed.out
        assert "not an EDF" in printed.err
        assert "too short" in printed.err
    assert analyze(folder / "b.EDF", "--out", out, "--alpha", 0.2) == 0
    assert "1 analysed" in capsys.readouterr().out


def test_a_hypnogram_in_the_folder_is_no_failure(tmp_path, capsys):
    write_edf(tmp_path / "night_with_annotations.edf", annotations=[(1, 2, "blink")])
    write_edf_labels(tmp_path / "night-Hypnogram.edf", [Label(0, 30, "W")], None)
    assert analyze(tmp_path, "--out", tmp_path / "out") == 0
    assert "1 analysed, 0 done before, 0 failed" in capsys.readouterr().out


def test_files_with_one_stem_keep_their_own_outputs_across_runs(tmp_path):
    for name, seconds in (("x/night.edf", 10), ("y/night.edf", 20), ("y/Night.bdf", 30)):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        write_edf(tmp_path / name, noise(duration_s=seconds))
    for paths in (["x"], ["y"], ["y", "x"]):
        assert analyze(*(tmp_path / p for p in paths), "--out", tmp_path / "out") == 0
    assert sorted(len(pd.read_csv(p)) for p in (tmp_path / "out").glob("*.csv")) == [6, 16, 26]


def test_a_corpus_own_events_are_not_written_over(tmp_path):
    labels = tmp_path / "night_events.tsv"
    labels.write_text("a clinician's labels")
    assert analyze(write_edf(tmp_path / "night.edf"), "--out", tmp_path) == 0
    assert labels.read_text() == "a clinician's labels"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--alpha", "5"], "between 0 and 1"), (["--model", "nope"], "no model")],
)
def test_bad_options_get_one_line(tmp_path, capsys, arguments, cause):
    assert analyze(write_edf(tmp_path / "a.edf"), "--out", tmp_path / "out", *arguments) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_help_imports_no_heavy_library():
    code = (
        "import sys, contextlib; from eegcp_ui.cli.main import main\n"
        "with contextlib.suppress(SystemExit): main(['--help'])\n"
        "sys.exit(' '.join({'numpy', 'torch', 'streamlit', 'pandas'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "analyze" in done.stdout
