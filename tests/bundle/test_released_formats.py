"""Bundles as users have them on disk. Never edit these: add folders when the format changes.

Each was trained on `write_folder`'s simulated patients, and keeps its bank's waveforms.
"""

from pathlib import Path

import numpy as np
import pytest

import eegcp_ui as eegcp
from eegcp_ui.bundle import load_bundle
from eegcp_ui.bundle.card import FORMAT_VERSION
from tests.labelled_folders import write_patient

RELEASED = sorted(Path(__file__).with_name("released").iterdir())


def test_the_present_format_is_among_them():
    assert {f"{FORMAT_VERSION}-shared", f"{FORMAT_VERSION}-plain"} <= {it.name for it in RELEASED}


@pytest.mark.parametrize("folder", RELEASED, ids=lambda folder: folder.name)
def test_it_opens_whole_and_gives_the_numbers_that_it_stored(folder, tmp_path):
    bundle = load_bundle(folder)
    card, bank = bundle.card, bundle.bank
    assert card.classes == ("background", "seizure")
    assert card.figures.coverage
    assert set(bank.patients) == set(card.splits.calibration)
    probs, embeddings = bundle.network.predict(np.array(bundle.waveforms(range(len(bank)))))
    np.testing.assert_allclose(probs, bank.probs, atol=1e-4)
    np.testing.assert_allclose(embeddings, bank.embeddings, rtol=1e-3, atol=1e-3)

    own = bank.take(bank.patients == bank.patients[0])
    path = write_patient(tmp_path / "day.edf", int(own.patients[0].removeprefix("p")))
    table = eegcp.analyze(eegcp.open_recording(path), model=folder).windows().set_index("start_s")
    np.testing.assert_allclose(table.prob_seizure[own.starts_s], own.probs[:, 1], atol=1e-3)
