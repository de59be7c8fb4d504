"""The `events-simulated` bundle on the demo, and the studies that ship with each bundle."""

import numpy as np
import pytest

from eegcp_ui.bundle import load_bundle, shipped_bundles
from eegcp_ui.corpora.simulator.demo import write_demo
from eegcp_ui.recording import open_recording
from eegcp_ui.recording.labels import labels_beside
from eegcp_ui.review.analysis import analyze
from eegcp_ui.review.truth import coverage, true_classes
from eegcp_ui.study.results import load_results


@pytest.fixture(scope="module")
def bundle():
    return load_bundle("events-simulated")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "demo.edf"
    write_demo(path)
    return open_recording(path)


def test_the_banks_waveforms_come_back_from_their_seeds(bundle):
    """Fails when the simulator changes, which would give every stored bank wrong neighbours."""
    rows = np.arange(0, len(bundle.bank), len(bundle.bank) // 80)
    _, embeddings = bundle.network.predict(np.array(bundle.waveforms(rows)))
    assert embeddings == pytest.approx(bundle.bank.embeddings[rows], abs=0.01)
    assert bundle.card.simulated
    assert not (bundle.folder / "waveforms.safetensors").exists()


def test_on_the_demo_sets_of_each_size_occur_and_cover_every_class(bundle, demo):
    analysis = analyze(demo, bundle)
    naive, ncp = analysis.sets(0.1, 0), analysis.sets(0.1, 1)
    assert {1, 2, 3} <= set(ncp.sum(axis=1))
    assert ncp.sum(axis=1).mean() < 1.6
    assert (naive != ncp).any()
    truth = true_classes(analysis, labels_beside(demo, bundle.card.classes))
    assert (coverage(analysis, truth, 1, [0.1]) > 0.75).all()
    seizure = next(note for note in demo.annotations if note.text == "seizure")
    assert truth[int(seizure.onset_s) + 10] == -1  # it has no class here, and is no background


@pytest.mark.parametrize("name", shipped_bundles())
def test_each_bundle_ships_studies_of_its_task_that_spare_the_people_set_aside(name):
    bundle = load_bundle(name)
    studies = [load_results(path.parent) for path in bundle.folder.glob("results/*/results.npz")]
    assert studies
    for results in studies:
        assert results.about.classes == bundle.card.classes
        assert results.about.design.seeds == len(set(results.outcomes.seeds)) == 5
        assert results.about.set_aside
        if not bundle.card.simulated:
            assert not set(results.outcomes.patients) & set(bundle.card.splits.test)
