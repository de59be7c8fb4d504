"""The evidence that the panel is sent is the computation itself."""

import numpy as np
import pytest

from eegcp_ui import open_recording
from eegcp_ui.app.api.evidence import EvidenceQuery, evidence
from eegcp_ui.app.desk import Desk
from eegcp_ui.app.view import Comparison, View
from eegcp_ui.corpora.simulator.demo import write_demo


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "simulated.edf"
    write_demo(path)
    return Desk(open_recording(path), path.name, View())


def rebuilt_threshold(group):
    """From nothing but the listed scores and weights, the level and the tie-break's score."""
    assert len(group["neighbours"]) == group["size"]
    ranked = sorted((one["score"], one["weight"]) for one in group["neighbours"])
    steps = [-np.inf, *(score for score, _ in ranked), np.inf]
    reached = np.cumsum([0, *(weight for _, weight in ranked)])
    first = int(np.argmax(reached >= group["level"] - 1e-12))
    if abs(reached[first] - group["level"]) > 1e-12:
        return steps[first]
    tie_score = np.inf if group["tie_score"] is None else group["tie_score"]
    return min(max(tie_score, steps[first]), steps[first + 1])


@pytest.mark.parametrize(
    "comparison",
    [Comparison(), Comparison(by_class=False), Comparison(model="events-simulated")],
    ids=["seizure", "pooled", "six classes"],
)
def test_ncp_sets_are_rebuilt_from_what_the_panel_shows(desk, comparison):
    job = desk.analysis(comparison)
    job.wait()
    analysis = job.work
    for alpha in (0.01, 0.05, 0.1, 0.2, 0.5):
        for index in range(0, analysis.count, 23):
            for column, kept in enumerate(analysis.sets(alpha)[index]):
                query = EvidenceQuery(
                    comparison=comparison, index=index, alpha=alpha, column=column
                )
                shown = evidence(desk, query)
                group, score = shown["group"], shown["scores"][column]
                threshold = rebuilt_threshold(group)
                assert (score <= threshold) == kept == shown["sets"][1][column]
                assert shown["thresholds"][1]["value"] == (
                    None if np.isinf(threshold) else threshold
                )
                below = sum(one["weight"] for one in group["neighbours"] if one["score"] < score)
                tied = abs(below - group["level"]) < 1e-12 and group["tie_score"] is not None
                assert ("tie-break" in shown["sentence"]) == tied
