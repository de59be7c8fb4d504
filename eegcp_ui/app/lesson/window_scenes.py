"""Scenes about one window, which the reader drags over the map."""

import numpy as np

from eegcp_ui.app.lesson import figures, sketch, world
from eegcp_ui.app.lesson.figures import Scene, heading
from eegcp_ui.app.lesson.settings import Settings
from eegcp_ui.conformal import Evidence
from eegcp_ui.conformal.arrays import Floats

READERS = 20


def disagreement(settings: Settings) -> Scene:
    point = _point(settings)
    votes = world.label_at(world.truth(point[None]), (np.arange(READERS) + 0.5) / READERS)
    probs = world.model(point[None])[0]
    top = int(probs.argmax())
    dissent = np.count_nonzero(votes != top)
    traces = sketch.waveform(settings.noise, settings.activity)
    readers = [
        heading(f"The window: {sketch.SECONDS} s of simulated EEG"),
        {"kind": "traces", "traces": traces.round(3).tolist()},
        heading(f"How {READERS} simulated readers label it"),
        {"kind": "votes", "votes": np.bincount(votes, minlength=len(probs)).tolist()},
    ]
    verdict = f"*{dissent} of {READERS}* say otherwise." if dissent else "*all* agree."
    return Scene(
        [figures.window_map(point), readers],
        f"The model says *{world.CLASSES[top]}*, with probability {probs[top]:.2f}. "
        f"Of the readers, {verdict}",
    )


def scores_to_set(settings: Settings) -> Scene:
    naive = _explain(settings, "naive")
    title = heading("Share of the bank at or below each score")
    kept = ("No label is", "One label is", "Two labels are", "All three are")[naive.in_set.sum()]
    return Scene(
        [figures.window_map(_point(settings)), [title, *figures.scores({"naive": naive})]],
        f"*{1 - settings.alpha:.0%}* of the bank scores at most *{naive.thresholds[0]:.2f}*. "
        f"{kept} within that threshold here.",
    )


def neighbours(settings: Settings) -> Scene:
    point = _point(settings)
    naive, ncp = _explain(settings, "naive"), _explain(settings, "ncp")
    title = heading(f"Scores of the bank, and of {settings.k} neighbours")
    shares = world.truth(point[None])[0]
    return Scene(
        [
            figures.window_map(point, ncp.groups[0].indices),
            [title, *figures.scores({"naive": naive, "ncp": ncp})],
        ],
        f"Here Naive’s set holds *{shares @ naive.in_set:.0%}* of readers’ labels, "
        f"and NCP’s holds *{shares @ ncp.in_set:.0%}*.",
    )


def _point(settings: Settings) -> Floats:
    return np.array([settings.noise, settings.activity])


def _explain(settings: Settings, method: str) -> Evidence:
    point = _point(settings)
    predictor = world.predictor(settings.rule(method))
    return predictor.explain(world.model(point[None])[0], point, settings.alpha)
