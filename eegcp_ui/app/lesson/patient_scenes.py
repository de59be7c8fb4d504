"""Scenes about coverage: on average, and for a patient who differs from the bank."""

from functools import cache

import numpy as np

from eegcp_ui.app.lesson import figures, world
from eegcp_ui.app.lesson.coverage import Coverage
from eegcp_ui.app.lesson.figures import Figure, Scene, heading
from eegcp_ui.app.lesson.settings import FAR_SHIFT, SHIFT, Settings, Slider
from eegcp_ui.conformal.familiarity import Familiarity

NOISES = tuple(np.linspace(-2.5, 2.5, 21))
_WINDOWS = 300
_UNFAMILIAR_P = 0.01


def coverages(settings: Settings, *methods: str) -> dict[str, Coverage]:
    return {m: Coverage(settings.rule(m), settings.alpha, settings.hidden) for m in methods}


def promise(settings: Settings) -> Scene:
    naive = coverages(settings, "naive")["naive"]
    chart = figures.lines(
        figures.noise_axis(NOISES[0], NOISES[-1]),
        figures.coverage_axis(settings.alpha),
        [figures.curve("naive", NOISES, map(naive.at_noise, NOISES))],
        _target(settings),
    )
    return Scene(
        [_misses(settings, "naive"), [heading("Coverage, from clean windows to noisy"), chart]],
        f"Coverage is *{naive.of_patient(0):.0%}* on average, but "
        f"*{naive.at_noise(NOISES[0]):.0%}* for the cleanest windows and "
        f"*{naive.at_noise(NOISES[-1]):.0%}* for the noisiest.",
    )


def broken(settings: Settings) -> Scene:
    found = coverages(settings, "naive")
    return Scene(
        [_misses(settings, "naive"), _against_shift(settings, found, SHIFT)],
        f"Naive aims at {1 - settings.alpha:.0%} and gives this patient "
        f"*{found['naive'].of_patient(settings.shift):.0%}*. Its sets give no hint of the shift.",
    )


def repaired(settings: Settings) -> Scene:
    found = coverages(settings, "naive", "ncp")
    naive, ncp, shift = found["naive"], found["ncp"], settings.shift
    return Scene(
        [_misses(settings, "ncp"), _against_shift(settings, found, SHIFT)],
        f"NCP covers *{ncp.of_patient(shift):.0%}* with {ncp.set_size(shift):.1f} labels a set. "
        f"Naive covers *{naive.of_patient(shift):.0%}* with {naive.set_size(shift):.1f}.",
    )


def failing(settings: Settings) -> Scene:
    found = coverages(settings, "naive", "ncp")
    unfamiliar = np.mean(_familiarity().p_values(_patient(settings).points) <= _UNFAMILIAR_P)
    return Scene(
        [_misses(settings, "ncp"), _against_shift(settings, found, FAR_SHIFT)],
        f"NCP covers *{found['ncp'].of_patient(settings.shift):.0%}*. A check on the distance "
        f"to the bank calls *{unfamiliar:.0%}* of these windows unfamiliar.",
    )


@cache
def _familiarity() -> Familiarity:
    return Familiarity(world.bank().points)


def _patient(settings: Settings) -> world.Windows:
    return world.draw(_WINDOWS, seed=4, shift=settings.shift, hidden=settings.hidden)


def _misses(settings: Settings, method: str) -> list[Figure]:
    patient = _patient(settings)
    predictor = world.predictor(settings.rule(method))
    sets = predictor.predict(world.model(patient.points), patient.points).sets(settings.alpha)
    return figures.patient_map(method, patient.points, sets[np.arange(_WINDOWS), patient.labels])


def _against_shift(settings: Settings, found: dict[str, Coverage], slider: Slider) -> list[Figure]:
    curves = []
    for method, coverage in found.items():
        mark = settings.shift, coverage.of_patient(settings.shift)
        heights = map(coverage.of_patient, slider.values)
        curves.append(figures.curve(method, slider.values, heights, mark=mark))
    x, y = figures.shift_axis(slider.values), figures.coverage_axis(settings.alpha)
    return [
        heading("A patient’s coverage, in the long run"),
        figures.lines(x, y, curves, _target(settings)),
    ]


def _target(settings: Settings) -> tuple[float, str]:
    return 1 - settings.alpha, f"aim {1 - settings.alpha:.0%}"
