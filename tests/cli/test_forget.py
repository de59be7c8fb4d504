import stat

import pytest

from eegcp_ui import open_recording
from eegcp_ui.cli.main import main
from eegcp_ui.review.marks import Mark, MarkBook
from eegcp_ui.review.overview import Overview
from eegcp_ui.review.store import DiskStore
from tests.edf_files import noise, write_edf


def test_forgetting_leaves_no_trace_of_one_recording_and_all_of_another(tmp_path, monkeypatch):
    home = tmp_path / "home"
    monkeypatch.setenv("EEGCP_CACHE", str(home / "cache"))
    monkeypatch.setenv("EEGCP_DATA", str(home / "data"))
    book, hashes = MarkBook(), {}
    for seed, name in enumerate(["Doe", "Roe"]):
        recording = open_recording(write_edf(tmp_path / f"{name}.edf", noise(seed=seed)))
        store = DiskStore(recording)
        hashes[name] = store.sample_hash()
        Overview(recording, store).compute(0)
        book.set_patient(hashes[name], f"code of {name}")
        book.add(hashes[name], Mark(1, 5, "seizure", f"note on {name}"))
        book.set_withdrawn(
            hashes[name], book.add(hashes[name], Mark(6, 9, "", f"{name} too")), True
        )
    assert {stat.S_IMODE(folder.stat().st_mode) for folder in home.iterdir()} == {0o700}

    with pytest.raises(SystemExit, match="0"):
        main(["forget", str(tmp_path / "Doe.edf"), "--yes"])
    left = b"".join(bytes(p) + (p.read_bytes() if p.is_file() else b"") for p in home.rglob("*"))
    assert hashes["Doe"].encode() not in left
    assert b" Doe" not in left
    assert b"Doe too" not in left
    assert [mark.note for mark in book.marks(hashes["Roe"])] == ["note on Roe"]
    assert list((home / "cache/results" / hashes["Roe"]).iterdir())
    assert not [p for p in home.rglob("*") if "Roe" in p.name]
