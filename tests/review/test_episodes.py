from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eegcp_ui.recording import open_recording
from eegcp_ui.review.episodes import BRIDGE_S, LEAST_S, Unsure, find_episodes, louder_side
from tests.eeg import write_seizures
from tests.reviews import dictated, spans


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """A left temporal seizure from 40 s to 70 s."""
    return open_recording(write_seizures(tmp_path_factory.mktemp("episodes") / "night.edf"))


def test_a_short_lapse_is_bridged_and_a_longer_one_is_not(recording):
    for lapse_s, count in ((BRIDGE_S, 1), (BRIDGE_S + 1, 2)):
        episodes = find_episodes(dictated(recording, [(10, 30), (30 + lapse_s, 70)]), 0.1)
        assert len(episodes) == count
        assert (episodes[0].start_s, episodes[-1].stop_s) == (10, 70)


def test_the_briefest_runs_are_dropped(recording):
    analysis = dictated(recording, [(10, 9 + LEAST_S), (60, 60 + LEAST_S)])
    assert spans(find_episodes(analysis, 0.1)) == [(60, 60 + LEAST_S)]


def test_an_episode_needs_a_likely_class_and_runs_on_while_its_set_is_that_class(recording):
    analysis = dictated(recording, [(10, 30), (60, 80)])
    analysis.scouted[18:] = 0.5  # the sets stay as they were
    episodes = find_episodes(analysis, 0.1)
    assert spans(episodes) == [(10, 30)]
    assert spans(Unsure(analysis, 0.1, episodes)) == [(60, 80)]


def test_a_small_alpha_adds_doubt_to_an_episode_but_does_not_lose_it(recording):
    (episode,) = find_episodes(dictated(recording, [(10, 30)]), 0.01)
    assert (episode.label, episode.doubt) == ("seizure", 1)
    assert episode.members == ("seizure", "background")


def test_an_unsure_stretch_names_its_unsure_set_though_most_of_it_is_cleared(recording):
    analysis = dictated(recording, unsure=[(10, 12), (20, 22)])
    (stretch,) = Unsure(analysis, 0.1, [])
    assert (stretch.start_s, stretch.stop_s) == (10, 22)
    assert stretch.members == ("background", "seizure")
    assert stretch.doubt == pytest.approx(4 / 12)
    assert stretch.confidence == pytest.approx(0.5 * 4 / 12)  # of a seizure, not of background


def test_the_louder_side_is_the_seizures(recording):
    (episode,) = find_episodes(dictated(recording, [(40, 70)]), 0.1)
    assert louder_side(recording, episode) == "left"


some_spans = st.lists(st.tuples(st.integers(0, 120), st.integers(1, 20)), max_size=6).map(
    lambda drawn: [(start_s, start_s + length_s) for start_s, length_s in drawn]
)


@given(some_spans, some_spans)
def test_stretches_never_overlap_and_leave_out_no_long_run(recording, seizures, unsure):
    analysis = dictated(recording, seizures, unsure)
    episodes = find_episodes(analysis, 0.1)
    listed = sorted([*episodes, *Unsure(analysis, 0.1, episodes)], key=lambda it: it.first)
    assert all(one.stop <= other.first for one, other in pairwise(listed))
    left = analysis.sets(0.1)[:, 1].copy()
    for stretch in listed:
        left[stretch.first : stretch.stop] = False
    assert np.convolve(left, np.ones(LEAST_S)).max() < LEAST_S
