"""Says in words what α aims for, what was measured, and what to know of a recording's sets."""

import numpy as np

from eegcp_ui.bundle.card import Card, Coverage
from eegcp_ui.review.analysis import Analysis
from eegcp_ui.review.calibration import Rule
from eegcp_ui.review.personal import Personal

_MOST_LISTED = 3  # classes; of more, the worst and the best covered


def aim(alpha: float) -> str:
    percent = round(alpha * 100)
    share = f"1 window in {100 // percent}" if 100 % percent == 0 else f"{percent} windows in 100"
    return f"Sets aim to miss the true label in {share}, on average"


def measured(card: Card, rule: Rule, alpha: float) -> str:
    """The card's coverage of each class, if it was measured for this very rule."""
    rows = [c for c in card.figures.coverage if (c.method, c.alpha) == (rule.method, alpha)]
    if not rows or (rule.score, rule.by_class) != (card.conformal.score, card.conformal.by_class):
        return f"The card has no measured coverage for {rule.title} with these settings"
    who = "simulated patients" if card.simulated else "patients"
    if len(rows) > _MOST_LISTED:
        worst, *_, best = map(_spelt, sorted(rows, key=lambda row: row.mean))
        return f"{rule.title} covered (range over {who}): from {worst} to {best}"
    return f"{rule.title} covered (range over {who}): {', '.join(map(_spelt, rows))}"


def _spelt(row: Coverage) -> str:
    return f"{row.class_name} {row.mean:.0%} ({100 * row.low:.0f}–{100 * row.high:.0f})"


def summary(analysis: Analysis) -> str:
    ok = analysis.status == 0
    parts = []
    if ok.any():
        parts.append(f"{analysis.unfamiliar[ok].mean():.0%} unfamiliar")
    if not ok.all():
        parts.append(f"{max(0.01, 1 - ok.mean()):.0%} with no set")
    if analysis.card.simulated:
        parts.append("model trained on simulated EEG")
    return " · ".join(parts)


def personal(card: Card, own: Personal | None) -> list[str]:
    """What a patient's marks give the bank, and what then holds."""
    if own is None:
        return ["No window is marked yet. Mark a whole seizure or event, and a minute without."]
    counts = np.bincount(own.bank.labels, minlength=len(card.classes))
    listed = ", ".join(f"{n} {name}" for name, n in zip(card.classes, counts, strict=True))
    return [
        f"Marked windows: {listed}; {own.flagged.sum()} of them from verdicts on episodes.",
        "Verdicts are on what the model chose to show, so they can widen a set but never narrow "
        "it. Spans that you draw do both: mark events whole, the faint parts too.",
        "Nothing is guaranteed for one patient. Sets fit them better as far as the marks are a "
        "fair sample of their EEG, which suggested windows are.",
    ]
