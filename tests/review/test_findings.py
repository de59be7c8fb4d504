import json
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eegcp_ui.bundle import load_bundle
from eegcp_ui.recording import open_recording
from eegcp_ui.review import listing
from eegcp_ui.review.calibration import Rule
from eegcp_ui.review.findings import Review, Verdicts
from tests.edf_files import noise, write_edf
from tests.reviews import dictated, mark


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    return open_recording(
        write_edf(tmp_path_factory.mktemp("eeg") / "a.edf", noise(duration_s=200))
    )


@pytest.fixture(scope="module")
def analysis(recording):
    return dictated(recording, seizures=[(40, 100)], unsure=[(150, 170)])


def spans(review):
    return [(label.start_s, label.stop_s, score is None) for label, score in review.events()]


@pytest.mark.parametrize(
    ("marks", "verdict", "events"),
    [
        ([], "unreviewed", [(40, 100, False)]),
        ([mark(40, 100)], "confirmed", [(40, 100, True)]),
        ([mark(40, 100, "background")], "rejected", []),
        ([mark(40, 100, "background"), mark(40, 100, "SZ")], "confirmed", [(40, 100, True)]),
        # Verdicts given at another α, when the episode was a little shorter.
        ([mark(42, 97, "background")], "rejected", []),
        ([mark(42, 97)], "confirmed", [(42, 97, True)]),
        # The reader trims its end, and has yet to say, or then says, what the rest is.
        ([mark(60, 100, "background")], "unreviewed", [(40, 60, False)]),
        ([mark(40, 100), mark(60, 100, "background")], "confirmed", [(40, 60, True)]),
        ([mark(40, 100, "", "a note"), mark(40, 100, "N2")], "unreviewed", [(40, 100, False)]),
        # Rejecting a sleep stage says nothing of a seizure in it.
        ([mark(40, 100), mark(30, 120, "rejected")], "confirmed", [(40, 100, True)]),
        ([mark(40, 100), mark(30, 50), mark(60, 70)], "confirmed", [(30, 100, True)]),
        ([mark(10, 20)], "unreviewed", [(10, 20, True), (40, 100, False)]),
    ],
)
def test_the_verdict_and_the_exported_events_agree(analysis, marks, verdict, events):
    review = Review(analysis, 0.1, tuple(marks))
    assert [finding.verdict for finding in review.episodes] == [verdict]
    assert spans(review) == events


def test_an_unsure_stretch_is_an_event_only_once_it_is_labelled(analysis):
    review = Review(analysis, 0.1, (mark(150, 170),))
    assert [finding.outcome for finding in review.unsure] == ["labelled seizure"]
    assert spans(review) == [(40, 100, False), (150, 170, True)]


@given(st.lists(st.tuples(st.integers(0, 60), st.integers(1, 30), st.sampled_from([0, 1]))))
def test_marks_stand_as_if_painted_one_over_another(analysis, drawn):
    classes = analysis.card.classes
    painted, standing = np.full(90, -1), np.full(90, -1)
    for start, length, label in drawn:
        painted[start : start + length] = label
    marks = [mark(start, start + length, classes[label]) for start, length, label in drawn]
    for each in Verdicts(marks, analysis.card).standing:
        standing[each.start_s : each.stop_s] += 1 + classes.index(each.label)
    assert standing.tolist() == painted.tolist()


def test_every_window_is_to_read_set_aside_or_unjudged(recording):
    analysis = dictated(recording, seizures=[(40, 100)], unsure=[(150, 170)])
    analysis.status[:10] = 2
    assert listing.workload(Review(analysis, 0.1)).startswith(
        "At α = 0.1, 1 min 20 s of EEG needs reading and 1 min 46 s is set aside. "
        "Another 10 s has no set"
    )


def test_what_is_hidden_is_quoted_only_for_the_settings_that_were_measured(recording, tmp_path):
    folder = tmp_path / "bundle"
    shutil.copytree(load_bundle("seizure").folder, folder, ignore=shutil.ignore_patterns("results"))
    (folder / "results").mkdir()
    measured = {"how": "On 9 people.", "method": "ncp", "shares": {"0.1": 0.04}}
    (folder / "results/hidden.json").write_text(json.dumps(measured))
    analysis = dictated(recording, bundle=load_bundle(folder))
    assert (
        listing.hidden(Review(analysis, 0.1)) == "Time set aside hid 4% of seizures. On 9 people."
    )

    wanted = ("ncp", 0.2, "seizure")
    (row,) = (
        c for c in analysis.card.figures.coverage if (c.method, c.alpha, c.class_name) == wanted
    )
    assert f"in {1 - row.mean:.0%} of seizure windows" in listing.hidden(Review(analysis, 0.2))
    analysis.rules = (Rule.of(analysis.bundle, "naive"),)
    assert "Naive’s set lacked" in listing.hidden(Review(analysis, 0.1))
    analysis.rules = (Rule.of(analysis.bundle, "ncp", "aps"),)
    assert "%" not in listing.hidden(Review(analysis, 0.1))
