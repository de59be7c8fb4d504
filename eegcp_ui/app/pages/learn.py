"""The Learn page: a guided lesson on a simulation."""

from dataclasses import asdict
from typing import Any

import streamlit as st

from eegcp_ui.app import components
from eegcp_ui.app.lesson import world
from eegcp_ui.app.lesson.settings import BANK, NOISE_RANGE, K
from eegcp_ui.app.lesson.steps import STEPS
from eegcp_ui.palette import COLOURS, class_colours


def show() -> None:
    _calibrate_ahead()
    steps = [
        {
            "name": name,
            "title": step.title,
            "words": step.words,
            "prompt": step.prompt,
            "sliders": [asdict(slider) for slider in step.sliders],
            "start": step.start.model_dump(),
        }
        for name, step in STEPS.items()
    ]
    components.mount(
        "/api/lesson/static/lesson.js", {"steps": steps, "world": _map()}, key="lesson"
    )


@st.cache_resource(show_spinner="Calibrating the simulation…")
def _calibrate_ahead() -> None:
    """Visit each setting that needs a calibration of its own, so that no control waits for one."""
    for step in STEPS.values():
        for slider in {K, BANK}.intersection(step.sliders):
            for value in slider.values:
                step.scene(step.start.model_copy(update={slider.name: value}))


def _map() -> dict[str, Any]:
    # Reversed, so that seizure has the colour that it has on the other pages. The quiet class's
    # own colour is too faint for a dot.
    colours = class_colours(world.CLASSES[::-1], None) | {"background": COLOURS["muted"]}
    return {
        "classes": [
            {"name": name, "colour": colours[name], "activity": activity}
            for name, activity in zip(world.CLASSES, world.CLASS_ACTIVITY, strict=True)
        ],
        "points": world.bank().points.round(3).tolist(),
        "labels": world.bank().labels.tolist(),
        "noise": NOISE_RANGE,
        "activity": (-world.MAX_ACTIVITY, world.MAX_ACTIVITY),
    }
