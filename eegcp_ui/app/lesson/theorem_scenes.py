"""Scenes about the paper's Theorem 2.1: the identity, and the bound drawn from it."""

import numpy as np

from eegcp_ui.app.lesson import figures, world
from eegcp_ui.app.lesson.figures import Scene, heading, note, signed
from eegcp_ui.app.lesson.patient_scenes import NOISES, coverages
from eegcp_ui.app.lesson.settings import SHIFT, Settings


def identity(settings: Settings) -> Scene:
    found = coverages(settings, "naive", "ncp")
    noise_axis = figures.noise_axis(NOISES[0], NOISES[-1])
    slacks = [
        figures.curve(method, NOISES, (c.at_noise(n) - (1 - settings.alpha) for n in NOISES))
        for method, c in found.items()
    ]
    ratios = world.likelihood_ratio(np.array(NOISES), settings.shift).tolist()
    ratio = {"name": "w", "colour": "text", "xs": NOISES, "ys": ratios}
    charts = [
        heading("Slack s, in percentage points"),
        figures.lines(noise_axis, _points_axis(-0.35, 0.35, 0.3), slacks, (0, "")),
        heading("Ratio w"),
        figures.lines(
            noise_axis, figures.axis(0, 10, {1: "1×", 5: "5×", 10: "10×"}), [ratio], (1, "")
        ),
    ]
    terms = {method: coverage.terms(settings.shift) for method, coverage in found.items()}
    cells = {
        method: [
            _points(t.covariance),
            _points(t.mean_slack),
            _points(t.covariance + t.mean_slack),
            _points(t.error),
        ]
        for method, t in terms.items()
    }
    labels = ["Cov(w, s)", "+ mean of s at calibration", "*= their sum*", "*Coverage error*"]
    account = [
        heading("Each term computed apart, in percentage points"),
        figures.table(labels, cells),
        note(
            "The paper’s section 2.5.1 drops the mean of s, which only a large bank keeps small. "
            "Figures are rounded."
        ),
    ]
    naive = terms["naive"]
    return Scene(
        [charts, account],
        f"Cov(w, s) alone puts Naive’s error at *{_points(naive.covariance)}* points. "
        f"With the mean of s it is the true *{_points(naive.error)}*.",
    )


def bound(settings: Settings) -> Scene:
    found = coverages(settings, "naive", "ncp")
    terms = {method: coverage.terms(settings.shift) for method, coverage in found.items()}
    curves = []
    for method, coverage in found.items():
        along = [coverage.terms(shift) for shift in SHIFT.values]
        mark = settings.shift, terms[method].covariance
        covariances, bounds = [t.covariance for t in along], [t.bound for t in along]
        curves.append(figures.curve(method, SHIFT.values, covariances, mark=mark, within=bounds))
    chart = figures.lines(
        figures.shift_axis(SHIFT.values), _points_axis(-0.4, 0.4, 0.3), curves, (0, "")
    )
    cells = {
        method: [f"{100 * value:.1f}" for value in (t.slack_sd, t.bound, abs(t.covariance))]
        for method, t in terms.items()
    }
    account = [
        heading("In percentage points"),
        figures.table(
            ["Spread of slack, √Var(s)", "Bound, √Var(w) × √Var(s)", "*Actual |Cov(w, s)|*"], cells
        ),
        note("A smaller bound need not mean a smaller error."),
    ]
    holds = terms["ncp"].slack_sd <= terms["naive"].slack_sd
    return Scene(
        [[heading("Cov(w, s) inside its bound (shaded)"), chart], account],
        f"With k = {settings.k} and α = {settings.alpha:.2f} the assumption "
        + ("*holds*: NCP’s slack varies less" if holds else "*fails*: NCP’s slack varies more")
        + " than Naive’s.",
    )


def _points(share: float) -> str:
    return signed(100 * share, 2)


def _points_axis(low: float, high: float, tick: float) -> figures.Figure:
    return figures.axis(low, high, {value: signed(100 * value, 0) for value in (-tick, 0, tick)})
