"""The scout starts episodes, and changes nothing else."""

import shutil

import numpy as np
import pytest

import eegcp_ui as eegcp
from eegcp_ui.bundle import load_bundle
from eegcp_ui.bundle.bundle import SHIPPED
from eegcp_ui.review.analysis import Analysis
from eegcp_ui.review.calibration import Basis
from eegcp_ui.review.episodes import Unsure, find_episodes
from eegcp_ui.review.evidence import explain
from eegcp_ui.review.store import Store
from tests.eeg import write_seizures
from tests.reviews import dictated, spans


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    return eegcp.open_recording(write_seizures(tmp_path_factory.mktemp("scout") / "night.edf"))


@pytest.fixture(scope="module")
def unscouted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle") / "seizure"
    shutil.copytree(SHIPPED / "seizure", folder, ignore=shutil.ignore_patterns("scout.*"))
    return load_bundle(folder)


def at_odds(recording, bundle=None):
    """The scout alone believes in 10–30 s and 90–100 s, and the model alone in 50–70 s."""
    analysis = dictated(recording, [(50, 70)], unsure=[(10, 30)], bundle=bundle)
    analysis.scouted = dictated(recording, [(10, 30), (90, 100)]).probs
    return analysis


def test_it_starts_an_episode_only_where_the_set_allows_and_hides_nothing(recording):
    analysis = at_odds(recording)
    episodes = find_episodes(analysis, 0.1)
    assert spans(episodes) == [(10, 30)]
    assert episodes[0].confidence == pytest.approx(0.95)
    assert spans(Unsure(analysis, 0.1, episodes)) == [(50, 70)]


def test_with_no_scout_the_model_starts_episodes(recording, unscouted):
    assert spans(find_episodes(at_odds(recording, unscouted), 0.1)) == [(50, 70)]


def test_it_is_not_asked_about_a_patient_whom_it_trained_on(recording):
    analysis = at_odds(recording)
    analysis.basis = Basis(frozenset([analysis.card.splits.calibration[0].swapcase()]))
    assert spans(find_episodes(analysis, 0.1)) == [(50, 70)]
    analysis.basis = Basis(frozenset(["in a clinic's own bank"]))
    assert spans(find_episodes(analysis, 0.1)) == [(10, 30)]


def test_it_changes_no_set_and_no_key_that_marks_are_kept_under(recording, unscouted):
    with_it, without = eegcp.analyze(recording), eegcp.analyze(recording, unscouted)
    assert with_it.windows().equals(without.windows())
    assert with_it.bundle.key == unscouted.key


def test_results_kept_without_it_are_not_reused_with_it(recording, unscouted):
    store, rules = Store(), eegcp.analyze(recording).rules
    Analysis(recording, unscouted, rules, store).finish()
    analysis = Analysis(recording, load_bundle("seizure"), rules, store)
    analysis.finish()
    ((start_s, stop_s),) = spans(find_episodes(analysis, 0.1))
    assert (start_s, stop_s) == pytest.approx((40, 70), abs=3)


def test_the_shipped_one_has_seen_everyone_but_the_people_set_aside():
    bundle = load_bundle("seizure")
    splits = bundle.card.splits
    everyone = {*splits.training, *splits.validation, *splits.calibration}
    assert set(bundle.stored_scout.card.people) == everyone


def test_the_evidence_says_where_it_disagrees(real_eeg):
    analysis = eegcp.analyze(eegcp.open_recording(real_eeg / "chbmit/chb01/chb01_18_01.edf"))
    by_scout, by_model = analysis.scouted[:, 1] >= 0.72, analysis.probs[:, 1] >= 0.72
    for index in (np.flatnonzero(by_scout & ~by_model)[0], np.flatnonzero(by_model & ~by_scout)[0]):
        assert (
            f"seizure {analysis.scouted[index, 1]:.2f}." in explain(analysis, index, 0.1).notes[0]
        )
    agreed = explain(analysis, np.flatnonzero(by_scout & by_model)[0], 0.1)
    assert not any("scout" in note for note in agreed.notes)
