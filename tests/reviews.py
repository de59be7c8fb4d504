"""Analyses whose sets a test dictates, so that what follows from them needs no model."""

import numpy as np

from eegcp_ui.bundle import load_bundle
from eegcp_ui.review.analysis import Analysis
from eegcp_ui.review.calibration import Rule
from eegcp_ui.review.marks import Mark
from eegcp_ui.review.store import Store


def dictated(recording, seizures=(), unsure=(), bundle=None):
    """Both methods say background, but where a window's middle is in one of these spans."""
    bundle = bundle or load_bundle("seizure")
    analysis = Analysis(recording, bundle, [Rule.of(bundle, m) for m in ("naive", "ncp")], Store())
    middles_s = analysis.starts_s + analysis.spec.window_s / 2
    analysis.status[:], analysis.probs[:] = 0, (1, 0)
    for spans, probs in ((unsure, (0.5, 0.5)), (seizures, (0.05, 0.95))):
        for start_s, stop_s in spans:
            analysis.probs[(start_s < middles_s) & (middles_s < stop_s)] = probs
    analysis.scouted = analysis.probs.copy()
    analysis.p_values = [analysis.probs.astype(np.float64) for _ in analysis.rules]
    return analysis


def spans(episodes):
    return [(episode.start_s, episode.stop_s) for episode in episodes]


def mark(start_s, stop_s, label="seizure", note="", origin="drawn"):
    return Mark(start_s, stop_s, label, note, origin, "ana", "2026-02-03T04:05:06+00:00")
