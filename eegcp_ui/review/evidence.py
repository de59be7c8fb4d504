"""Why one window got its sets: the calibration windows behind each threshold, and a sentence."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.conformal import METHODS, Evidence
from eegcp_ui.errors import EegcpError
from eegcp_ui.model.inference import Inference
from eegcp_ui.model.spec import FAULTS, STATUSES
from eegcp_ui.review.analysis import NOT_YET, Analysis
from eegcp_ui.review.calibration import Calibrated, Rule
from eegcp_ui.review.episodes import LIKELY


@dataclass(frozen=True)
class Side:
    """One rule's evidence, with a group for each class, and the bank that each is drawn from."""

    rule: Rule
    evidence: Evidence
    banks: tuple[Calibrated, ...]


@dataclass(frozen=True)
class WindowEvidence:
    probs: NDArray[np.float32]
    sides: tuple[Side, Side]
    deciding: int  # the class that the sets differ on, or else the one nearest to changing
    sentences: tuple[str, ...]  # one for each class
    notes: tuple[str, ...]


def explain(analysis: Analysis, index: int, alpha: float) -> WindowEvidence:
    """Raises EegcpError, saying why, for a window that has no set."""
    if analysis.status[index] == NOT_YET:
        raise EegcpError("This window has not been analysed yet.")
    window, basis = analysis.inference(index, index + 1), analysis.basis_of(index)
    if (status := STATUSES[window.status[0]]) == "gap":
        raise EegcpError("No set is given: this window touches a gap in the recording.")
    if status != "ok":
        raise EegcpError(f"No set is given: too few pairs have a usable signal ({status}).")

    first, second = (
        _side(rule, analysis.calibrations(rule, basis), window, alpha) for rule in analysis.rules
    )
    classes = analysis.card.classes
    differ = first.evidence.in_set != second.evidence.in_set
    nearness = np.abs(np.log(second.evidence.p_values.clip(1e-9) / alpha))
    return WindowEvidence(
        probs=window.probs[0],
        sides=(first, second),
        deciding=int(np.lexsort((nearness, ~differ))[0]),
        sentences=tuple(_sentence(first, second, c, name) for c, name in enumerate(classes)),
        notes=_notes(analysis, index, window, second, alpha),
    )


def _side(rule: Rule, banks: tuple[Calibrated, ...], window: Inference, alpha: float) -> Side:
    """For each class, the evidence of whichever bank gives it the highest p-value."""
    each = [b.predictor.explain(window.probs[0], window.embeddings[0], alpha) for b in banks]
    best = np.argmax([evidence.p_values for evidence in each], axis=0)
    arrays = {
        name: np.choose(best, [getattr(evidence, name) for evidence in each])
        for name in ("scores", "p_values", "in_set", "thresholds", "tie_broken")
    }
    groups = tuple(
        next(group for group in each[place].groups if group.label in (None, column))
        for column, place in enumerate(best)
    )
    return Side(rule, Evidence(**arrays, groups=groups), tuple(banks[place] for place in best))


def _sentence(first: Side, second: Side, column: int, name: str) -> str:
    one, two = first.rule.title, second.rule.title
    kept = [side.evidence.in_set[column] for side in (first, second)]
    limits = [float(side.evidence.thresholds[column]) for side in (first, second)]
    score, limit_one, limit_two = written(float(second.evidence.scores[column]), *limits)
    if kept[0] == kept[1]:
        verb, relation = ("keep", "within") if kept[0] else ("leave out", "above")
        sentence = (
            f"Both {verb} {name}: its score ({score}) is {relation} {two}’s threshold "
            f"({limit_two}) and {one}’s ({limit_one})"
        )
    else:
        fared, relation, verb = (
            ("worse", "wider", "keeps") if kept[1] else ("better", "narrower", "leaves out")
        )
        bases = [METHODS[side.rule.method].basis for side in (first, second)]
        cause = f"The model did {fared} on {bases[1]} than on {bases[0]}, so "
        if bases[0] == bases[1] or not _fared_so(first, second, column, worse=kept[1]):
            cause = ""
        sentence = (
            f"{cause}{two}’s threshold ({limit_two}) is {relation} than {one}’s ({limit_one}) "
            f"and {verb} {name}, whose score is {score}"
        )
    for side in (second, first):
        if side.evidence.tie_broken[column]:
            return (
                f"{sentence}; the neighbours’ weight meets {side.rule.title}’s corrected level "
                "exactly, so the tie-break on the score decides."
            )
    return f"{sentence}."


def _fared_so(first: Side, second: Side, column: int, worse: bool) -> bool:
    """Whether the scores, and not merely the levels, account for the thresholds' difference."""
    score, shares = second.evidence.scores[column], []
    for side in (first, second):
        group = side.evidence.groups[column]
        shares.append(group.weights[group.scores >= score].sum())
    return bool(shares[1] > shares[0] if worse else shares[1] < shares[0])


def written(*values: float) -> list[str]:
    """The values with as few decimals as tell unequal ones apart."""
    for decimals in range(2, 12):
        texts = ["no limit" if math.isinf(v) else f"{v:.{decimals}f}" for v in values]
        pairs = combinations(zip(values, texts, strict=True), 2)
        if all(a == b or text_a != text_b for (a, text_a), (b, text_b) in pairs):
            break
    return texts


def _notes(
    analysis: Analysis, index: int, window: Inference, side: Side, alpha: float
) -> tuple[str, ...]:
    notes = []
    faults, probs, scouted = window.faults[0], window.probs[0], window.scouted[0]
    if own := analysis.basis_of(index).left_out:
        notes.append(
            f"This recording is in the bank, so patient {', '.join(sorted(own))} is left out of it."
        )
    for column, name in analysis.card.loud.items():
        if analysis.has_scout and (probs[column] >= LIKELY) != (scouted[column] >= LIKELY):
            notes.append(f"The scout, which starts episodes, gives {name} {scouted[column]:.2f}.")
    if analysis.calibrating[index]:
        notes.append("This window overlaps a mark, so marks play no part in its sets.")
    if analysis.unfamiliar[index]:
        notes.append("Unfamiliar EEG: nothing like this window was calibrated.")
    smallest = side.banks[0].predictor.smallest_alphas
    if scarce := [
        name for name, a in zip(analysis.card.classes, smallest, strict=True) if alpha < a
    ]:
        notes.append(f"The bank is too small to rule out {', '.join(scarce)} at this α.")
    bad = [pair for pair, f in zip(analysis.spec.pairs, faults, strict=True) if is_bad(f)]
    if bad:
        listed = ", ".join(bad) if len(bad) <= 3 else f"{len(bad)} pairs"
        notes.append(f"Left out of the model’s input for bad signal: {listed}.")
    return tuple(notes)


def is_bad(fault: int) -> bool:
    """A pair that the file lacks is left out too, but is no fault of the signal."""
    return FAULTS[fault] not in ("", "missing")
