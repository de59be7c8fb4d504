import hashlib
import json
import os
import shutil
from dataclasses import replace

import numpy as np
import pytest

from eegcp_ui.bundle import load_bundle
from eegcp_ui.bundle.bank import bank_bytes
from eegcp_ui.bundle.bundle import SHIPPED
from eegcp_ui.bundle.card import ALPHAS
from eegcp_ui.bundle.recipes import RECIPES
from eegcp_ui.corpora.splits import FIRST_LOOKS, set_aside
from eegcp_ui.errors import BundleError
from eegcp_ui.model.inference import infer
from eegcp_ui.recording import open_recording

FEWER_PAIRS = {"pairs": ["Fp1-F7"], "sfreq": 64, "window_s": 5, "step_s": 1, "cutoff_hz": 32}
FILES = ["card.json", "weights.safetensors", "bank.safetensors", "scout.json", "scout.safetensors"]


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(SHIPPED / "seizure", tmp_path / "copy")


@pytest.mark.parametrize("name", FILES)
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
        ({"architecture": "plain"}, "another network"),
        ({"classes": ["seizure", "background"]}, "another network"),
        ({"input": FEWER_PAIRS}, "another network"),
        ({"background": "rest"}, "card.json"),
        ({"conformal": {"options": {"ncp": {"k": -1}}}}, "k must"),
    ],
)
def test_a_card_that_does_not_fit_is_refused(copy, change, cause):
    card = json.loads((copy / "card.json").read_text())
    (copy / "card.json").write_text(json.dumps(card | change))
    with pytest.raises(BundleError, match=cause):
        _ = (bundle := load_bundle(copy)).network, bundle.predictor("ncp")


def test_weights_for_another_architecture_are_refused(copy):
    for path in copy.glob("scout.*"):
        path.unlink()
    card = json.loads((copy / "card.json").read_text())
    (copy / "card.json").write_text(json.dumps(card | {"architecture": "plain"}))
    with pytest.raises(BundleError, match="weights do not fit"):
        _ = load_bundle(copy).network


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"sfreq": 10**9}, "1,024 Hz"),
        ({"window_s": 10**9}, "120 seconds"),
        ({"pairs": [f"A{n}-B" for n in range(10**5)]}, "256 pairs"),
        ({"sfreq": 1024, "window_s": 120}, "samples in a window"),
        ({"cutoff_hz": 1e-9}, "input"),
        ({"step_s": 10**9}, "input"),
    ],
)
def test_an_input_past_the_limits_is_refused_before_a_network_is_made(copy, change, cause):
    card = json.loads((copy / "card.json").read_text())
    card["input"] |= change
    (copy / "card.json").write_text(json.dumps(card))
    with pytest.raises(BundleError, match=cause):
        load_bundle(copy)


@pytest.mark.parametrize("name", FILES)
def test_a_huge_file_is_refused_unread(copy, name):
    os.truncate(copy / name, 2**36)  # sparse, and more than memory
    with pytest.raises(BundleError, match=f"{name} .* limit"):
        load_bundle(copy)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda bank: bank.take(np.zeros(50_001, int)), "50,000 windows"),
        (lambda bank: bank.take(slice(0)), "50,000 windows"),
        (lambda bank: replace(bank, labels=bank.labels[1:]), "one row for each"),
        (lambda bank: replace(bank, labels=bank.labels + 5), "labels"),
        (lambda bank: replace(bank, probs=bank.probs * np.nan), "probs"),
        (lambda bank: replace(bank, records=np.full(len(bank), "x" * 513)), "512 characters"),
        (lambda bank: replace(bank, embeddings=bank.embeddings[:, :3].copy()), "fit its bank"),
    ],
)
def test_a_bank_that_is_wrong_is_refused_though_its_checksum_is_right(copy, change, cause):
    content = bank_bytes(change(load_bundle(copy).bank))
    card = json.loads((copy / "card.json").read_text())
    card["checksums"]["bank.safetensors"] = hashlib.sha256(content).hexdigest()
    (copy / "card.json").write_text(json.dumps(card))
    (copy / "bank.safetensors").write_bytes(content)
    with pytest.raises(BundleError, match=cause):
        _ = load_bundle(copy).network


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
