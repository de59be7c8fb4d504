import shutil

import numpy as np
import pytest
import torch

import eegcp_ui as eegcp
from eegcp_ui.bundle import load_bundle
from eegcp_ui.cli.main import main
from eegcp_ui.model.inputs import read_window
from eegcp_ui.model.plain import PlainContraWR
from eegcp_ui.model.spec import InputSpec
from tests.labelled_folders import write_folder, write_patient

PAIRS = ("Fp1-F7", "F7-T3", "T3-T5", "T5-O1")


def run(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main([str(argument) for argument in arguments])
    return stopped.value.code


@pytest.fixture(scope="module")
def ward(tmp_path_factory):
    return write_folder(tmp_path_factory.mktemp("ward"))


@pytest.fixture(scope="module")
def trained(ward, tmp_path_factory):
    out = tmp_path_factory.mktemp("trained") / "mine"
    assert run("train", ward, "--out", out, "--steps", 40) == 0
    return load_bundle(out)


def test_a_folder_becomes_a_bundle_that_reads_a_new_patient(trained, ward, tmp_path):
    recording = eegcp.open_recording(write_patient(tmp_path / "new.edf", 99))
    seizure = eegcp.analyze(recording, model=trained.folder).windows(0.1).prob_seizure
    assert seizure[20:36].min() > 0.5 > seizure[:16].max()

    bank = trained.bank
    assert set(bank.patients).isdisjoint(trained.card.splits.training)
    source = eegcp.open_recording(ward / bank.sources[7])
    expected = read_window(source, trained.card.input, bank.starts_s[7])
    np.testing.assert_allclose(trained.waveforms([7])[0], expected, atol=1e-3)


def test_its_scout_finds_a_new_patients_seizure(trained, tmp_path):
    assert trained.stored_scout.card.people == tuple(f"p{number}" for number in range(8))
    recording = eegcp.open_recording(write_patient(tmp_path / "new.edf", 99))
    seizure = eegcp.analyze(recording, model=trained).scouted[:, 1]
    assert seizure[20:36].min() > 0.5 > seizure[:16].max()


@pytest.mark.parametrize("part", ["calibration", "test"])
def test_the_scout_learns_from_a_bank_patient_and_never_from_a_test_patient(tmp_path, part):
    folder = write_folder(tmp_path / "ward", people=4)
    rows = [f"p{n}/day.edf,p{n},20-40,{part * (n == 3)}\n" for n in range(4)]
    (folder / "manifest.csv").write_text("file,patient,seizure_intervals_s,split\n" + "".join(rows))
    for name, seed in (("a", 50), ("b", 51)):
        write_patient(folder / "p3/day.edf", seed)
        assert run("train", folder, "--out", tmp_path / name, "--steps", 3) == 0
    a, b = (load_bundle(tmp_path / name).stored_scout for name in "ab")
    assert ("p3" in a.card.people) == (a.weights != b.weights) == (part == "calibration")


@pytest.mark.parametrize(
    "options",
    [
        ("--network", "plain", "--rate", 128),
        ("--window", 15),
        ("--rate", 32),
        ("--pairs", "C3-C4,O1-O2"),
    ],
)
def test_another_kind_of_model_gets_no_scout(ward, tmp_path, options):
    assert run("train", ward, "--out", tmp_path / "out", "--steps", 1, *options) == 0
    assert load_bundle(tmp_path / "out").scout is None


def test_training_repeats_from_its_seed(ward, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        assert run("train", ward, "--out", tmp_path / name, "--steps", 3, "--seed", seed) == 0
    a, b, c = (load_bundle(tmp_path / name) for name in "abc")
    assert a.card.checksums == b.card.checksums != c.card.checksums
    assert a.stored_scout == b.stored_scout != c.stored_scout


def test_a_bundle_is_never_written_over(trained, ward, capsys):
    assert run("train", ward, "--out", trained.folder) == 1
    assert "not an empty folder" in capsys.readouterr().err
    assert load_bundle(trained.folder).key == trained.key


def test_one_recording_under_two_names_is_refused(tmp_path, capsys):
    folder = write_folder(tmp_path / "ward", people=3)
    shutil.copytree(folder / "p0", folder / "alias")
    assert run("train", folder, "--out", tmp_path / "out") == 1
    assert "the same EEG" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_calibrate_keeps_the_network_and_replaces_the_bank(tmp_path):
    folder = write_folder(tmp_path / "clinic", people=3, first=20)
    assert run("calibrate", folder, "--out", tmp_path / "out") == 0
    shipped, mine = load_bundle("seizure"), load_bundle(tmp_path / "out")
    assert mine.card.splits.calibration == ("p20", "p21", "p22")
    assert mine.card.simulated
    assert mine.stored_scout == shipped.stored_scout
    probs, _ = shipped.network.predict(np.array(mine.waveforms(range(36))))
    np.testing.assert_allclose(mine.bank.probs, probs, atol=1e-5)


def test_calibrate_refuses_a_patient_whom_the_network_trained_on(trained, ward, tmp_path, capsys):
    assert run("calibrate", ward, "--model", trained.folder, "--out", tmp_path / "out") == 1
    assert "was trained on patient" in capsys.readouterr().err


def import_checkpoint(content, ward, tmp_path, *options):
    torch.save(content, tmp_path / "best.ckpt")
    described = ("--classes", "background,seizure", "--pairs", ",".join(PAIRS), *options)
    checkpoint = ("--checkpoint", tmp_path / "best.ckpt")
    return run("calibrate", ward, *checkpoint, *described, "--out", tmp_path / "out")


@pytest.fixture
def binary():
    torch.manual_seed(0)
    network = PlainContraWR(InputSpec(PAIRS, 128, 5, 1, 64), classes=1).eval()
    return network, {k.replace("head.", "fc."): v for k, v in network.state_dict().items()}


def test_a_binary_checkpoint_keeps_its_sigmoid(binary, ward, tmp_path):
    network, tensors = binary
    assert import_checkpoint(tensors, ward, tmp_path, "--rate", 128) == 0
    bundle = load_bundle(tmp_path / "out")
    waveforms = torch.tensor(np.array(bundle.waveforms(range(12))))
    expected = network.head(network(waveforms, torch.ones(12, 4))).sigmoid().detach()
    np.testing.assert_allclose(bundle.bank.probs[:12, 1:], expected, atol=1e-5)


def test_a_checkpoint_for_another_input_is_refused(binary, ward, tmp_path, capsys):
    assert import_checkpoint(binary[1], ward, tmp_path, "--rate", 128, "--window", 10) == 1
    assert "not made for windows of 10 s" in capsys.readouterr().err


def test_a_pickled_model_is_refused(binary, ward, tmp_path, capsys):
    assert import_checkpoint(binary[0], ward, tmp_path) == 1
    assert "tensors alone" in capsys.readouterr().err
