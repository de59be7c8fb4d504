import mne
import pytest

from eegcp_ui.recording.electrodes import electrode, mirror, side, split_label


@pytest.mark.parametrize(
    ("label", "ends"),
    [
        *((label, ("Fp1", "REF")) for label in ("Fp1", "FP1.", "EEG FP1-REF", "EEGFp1", "Fp1Ref")),
        *((label, ("Fp1", "REF")) for label in ("eeg_fp1", "Fp1 EEG", "POL Fp1", "Ch3: Fp1")),
        *((label, ("C3", "A2")) for label in ("C3-A2", "C3:A2", "C3A2", "EEG(C3 - A2)", "c3_a2")),
        *((label, ("T4", "T6")) for label in ("T8-P8", "T8-P8-1", "T4–T6", "T8P8")),
        ("EEG Fp1-LE", ("Fp1", "LE")),
        ("T3/T7", ("T3", "REF")),
        ("T5-01", ("T5", "O1")),
        ("Fcz.", ("FCz", "REF")),
        ("FT9-FT10", ("FT9", "FT10")),
        *((label, None) for label in ("", "-", "ECG", "SpO2", "EOG Fp1-A1", "EEG 01-REF", "C11")),
    ],
)
def test_labels_are_split_into_electrode_and_reference(label, ends):
    assert split_label(label) == ends


def test_sides_and_mirrors_agree_with_the_positions_of_mne():
    positions = mne.channels.make_standard_montage("colin27_1005").get_positions()["ch_pos"]
    for name, (x, _, _) in positions.items():
        assert side(name) == ("midline" if abs(x) < 0.003 else "left" if x < 0 else "right"), name
        assert positions[mirror(name)][0] == pytest.approx(-x, abs=0.008), name
        assert mirror(mirror(name)) == electrode(name)


@pytest.mark.parametrize(
    ("name", "where", "opposite"),
    [
        ("FP1-F7", "left", "Fp2-F8"),
        ("Cz-C4", "right", "Cz-C3"),
        ("Fp1-Fp2", "midline", "Fp2-Fp1"),
        ("C3-A2", "left", "C4-A1"),
        ("ECG", None, "ECG"),
    ],
)
def test_sides_of_pairs(name, where, opposite):
    assert (side(name), mirror(name)) == (where, opposite)
