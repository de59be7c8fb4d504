import json
import shutil

import numpy as np
import pytest

from eegcp_ui.bundle import load_bundle
from eegcp_ui.bundle.bundle import SHIPPED
from eegcp_ui.bundle.card import ALPHAS
from eegcp_ui.bundle.recipes import RECIPES
from eegcp_ui.corpora.splits import FIRST_LOOKS, set_aside
from eegcp_ui.errors import BundleError
from eegcp_ui.model.inference import infer
from eegcp_ui.recording import open_recording


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(SHIPPED / "seizure", tmp_path / "copy")


@pytest.mark.parametrize("name", ["card.json", "weights.safetensors", "bank.safetensors"])
@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[:-99], lambda b: b[:-2] + bytes([b[-2] ^ 1]) + b[-1:], None],
)
def test_a_damaged_file_is_named(copy, name, damage):
    content = (copy / name).read_bytes()
    (copy / name).unlink()
    if damage:
        (copy / name).write_bytes(damage(content))
    with pytest.raises(BundleError, match=name):
        load_bundle(copy)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 99}, "later release"),
        ({"classes": ["background", "b", "c"]}, "numbers of classes"),
        ({"input": {"pairs": []}}, "input"),
        ({"architecture": "plain"}, "weights do not fit"),
        ({"background": "rest"}, "card.json"),
        ({"conformal": {"options": {"ncp": {"k": -1}}}}, "k must"),
    ],
)
def test_a_card_that_does_not_fit_is_refused(copy, change, cause):
    card = json.loads((copy / "card.json").read_text())
    (copy / "card.json").write_text(json.dumps(card | change))
    with pytest.raises(BundleError, match=cause):
        _ = (bundle := load_bundle(copy)).network, bundle.predictor("ncp")


def test_the_key_follows_the_content_and_not_the_place(copy):
    assert load_bundle(copy).key == load_bundle("seizure").key != load_bundle("sleep").key


def test_a_patient_left_out_is_no_neighbour():
    bundle = load_bundle("seizure")
    bank = bundle.bank
    predictor, rows = bundle.predictor("ncp", without_patients=[bank.patients[0]])
    for group in predictor.explain(bank.probs[0], bank.embeddings[0], 0.1).groups:
        assert bank.patients[0] not in bank.patients[rows[group.indices]]
        assert (bank.labels[rows[group.indices]] == group.label).all()


@pytest.mark.parametrize("name", RECIPES)
def test_a_shipped_bank_is_what_its_network_makes_of_the_corpus(name, real_eeg, monkeypatch):
    bundle = load_bundle(name)
    card, rows = bundle.card, np.arange(0, len(bundle.bank), 97)
    assert set(bundle.bank.patients) == set(card.splits.calibration)
    assert set(card.splits.test) == set(set_aside(RECIPES[name].read(real_eeg).windows))
    assert {it.alpha for it in card.figures.coverage if it.method == "ncp"} == set(ALPHAS)

    monkeypatch.delenv("EEGCP_CORPORA", raising=False)
    assert bundle.waveforms([0]) == [None]
    monkeypatch.setenv("EEGCP_CORPORA", str(real_eeg))
    probs, embeddings = bundle.network.predict(np.array(bundle.waveforms(rows)))
    np.testing.assert_allclose(probs, bundle.bank.probs[rows], atol=1e-3)
    np.testing.assert_allclose(embeddings, bundle.bank.embeddings[rows], atol=1e-3)


def test_the_first_looks_are_new_to_the_seizure_model_and_it_reads_them(real_eeg):
    bundle = load_bundle("seizure")
    assert set(FIRST_LOOKS) <= set(bundle.card.splits.test)
    for clip, label in (("chbmit/chb01/chb01_18_01", 1), ("eegmat/Subject02/Subject02_1_01", 0)):
        recording, spec = open_recording(real_eeg / f"{clip}.edf"), bundle.card.input
        probs = infer(bundle.network, spec, recording, 0, 40).probs  # the clip's first 44 s
        assert np.mean(probs.argmax(axis=1) == label) > 0.8
