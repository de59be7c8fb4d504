"""Turns a patient's marks into calibration windows."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from eegcp_ui.bundle import Bank, Bundle
from eegcp_ui.bundle.card import Card
from eegcp_ui.corpora.corpus import join_windows, windows_of
from eegcp_ui.model.inference import infer
from eegcp_ui.model.inputs import read_window
from eegcp_ui.model.spec import window_count
from eegcp_ui.recording import Recording
from eegcp_ui.recording.labels import Label, class_of, window_labels
from eegcp_ui.review.marks import REJECTED, Mark, MarkBook

OWN = "this patient"
MOST_PER_MARK = 40
# Each of a patient's windows takes this share of its class's weight, up to a limit for them all.
# More would stake everything on one seizure, which the next need not resemble.
EACH_SHARE = 0.02
MOST_SHARE = 1 / 3
TILT = 6  # how strongly the bank leans to hard windows for a hard patient, and to easy for an easy


@dataclass(frozen=True)
class Personal:
    """A patient's marked windows. Those with equal keys are the same."""

    key: str
    bank: Bank = field(compare=False)
    flagged: NDArray[np.bool_] = field(compare=False)  # marked because the model put it forward
    here: NDArray[np.bool_] = field(compare=False)  # of the open recording
    waveforms: NDArray[np.float32] = field(compare=False)

    def joined_to(self, bank: Bank, rows: NDArray[np.int64]) -> Bank:
        """`bank`, reweighted to resemble these rows of the patient's own, and then those rows."""
        own = self.bank.take(rows)
        theirs, weights = bank.weights.copy(), np.ones(len(own))
        for label in np.intersect1d(own.labels, bank.labels):
            among, marked = bank.labels == label, own.labels == label
            total, share = theirs[among].sum(), min(MOST_SHARE, EACH_SHARE * marked.sum())
            leaning = _leaning(bank.take(among), own.take(marked))
            theirs[among] = (1 - share) * total * leaning / leaning.sum()
            weights[marked] = share * total / marked.sum()
        bank = replace(bank, weights=theirs)
        # Each is its own "patient" to NCP, so that it is ranked beside the others as a new one is.
        own = replace(own, weights=weights, patients=np.char.add(f"{OWN} ", rows.astype(str)))
        columns = (f.name for f in fields(Bank))
        return Bank(**{c: np.concatenate([getattr(bank, c), getattr(own, c)]) for c in columns})


def _leaning(bank: Bank, own: Bank) -> NDArray[np.float64]:
    """New weights for the bank's windows of one class, given the patient's own of that class.

    A few marks say little of the tail of a patient's scores, which sets the threshold. They do say
    how hard the patient is and whom they resemble, and the bank then supplies the tail.
    """
    order = np.argsort(bank.scores)
    reached = np.append(0, np.cumsum(bank.weights[order])) / bank.weights.sum()

    def hardness(windows: Bank) -> NDArray[np.float64]:
        """From −1/2 for the bank's lowest score to 1/2 for its highest; ties take their middle."""
        ends = [np.searchsorted(bank.scores[order], windows.scores, s) for s in ("left", "right")]
        return np.asarray(reached[ends].mean(axis=0) - 0.5)

    points = own.embeddings.astype(np.float64)
    squares = ((bank.embeddings - points.mean(axis=0)) ** 2 + points.var(axis=0)).sum(axis=1)
    people = np.unique(bank.patients, return_inverse=True)[1]
    apart = (np.bincount(people, squares) / np.bincount(people))[people] + 1e-12
    return np.asarray(bank.weights * np.exp(TILT * hardness(own).mean() * hardness(bank)) / apart)


def marked_windows(marks: Sequence[Mark], card: Card) -> dict[int, tuple[int, Mark]]:
    """The class and mark of each marked window, by index. None of them overlaps another."""
    spec = card.input
    apart = math.ceil(spec.window_s / spec.step_s)
    found: dict[int, tuple[int, Mark]] = {}
    for mark in (m for m in marks if class_of(m.label, (*card.classes, REJECTED)) >= 0):
        low, high = (int(at_s / spec.step_s) // apart for at_s in (mark.start_s, mark.stop_s))
        places = apart * np.arange(low, high + 1)
        span = [Label(mark.start_s, mark.stop_s, "marked")]
        inside = window_labels(span, ["marked"], places * spec.step_s, spec.window_s, None) == 0
        places = places[inside]
        for place in found.keys() & set(places.tolist()):
            del found[place]
        if (label := class_of(mark.label, card.classes)) >= 0:
            every = math.ceil(len(places) / MOST_PER_MARK) or 1
            found |= dict.fromkeys(places[::every].tolist(), (label, mark))
    return found


def keep_marked(book: MarkBook, sample_hash: str, recording: Recording, bundle: Bundle) -> None:
    """Store what the bundle makes of this recording's marked windows, where it is not stored."""
    spec, rows = bundle.card.input, []
    marked = marked_windows(book.marks(sample_hash), bundle.card)
    for place in marked.keys() - book.windows(sample_hash, bundle.key).keys():
        if place < window_count(recording, spec):
            window = infer(bundle.network, spec, recording, place, 1)
            if not window.status[0]:
                waveform = read_window(recording, spec, place * spec.step_s)
                arrays = {"probs": window.probs[0], "embedding": window.embeddings[0]}
                rows.append((place, save({**arrays, "waveform": waveform})))
    if rows:
        book.keep_windows(sample_hash, bundle.key, rows)


def personal_windows(book: MarkBook, sample_hash: str, bundle: Bundle) -> Personal | None:
    """From every recording of the patient's; None where there is none."""
    windows, arrays, flagged, identity = [], [], [], []
    for source in book.same_patient(sample_hash):
        kept = book.windows(source, bundle.key)
        record = "this recording" if source == sample_hash else "another of their recordings"
        for place, (label, mark) in sorted(marked_windows(book.marks(source), bundle.card).items()):
            if place in kept:
                start_s = place * bundle.card.input.step_s
                windows.append(windows_of(OWN, OWN, source, [start_s], [label], record))
                arrays.append(load(kept[place]))
                flagged.append(mark.origin == "flagged")
                identity.append((source, place, label, mark.origin))
    if not windows:
        return None
    probs, embeddings, waveforms = (
        np.stack([each[name] for each in arrays]) for name in ("probs", "embedding", "waveform")
    )
    columns = vars(join_windows(windows))
    bank = Bank(**columns, probs=probs, embeddings=embeddings, weights=np.ones(len(probs)))
    key = hashlib.sha256(repr((bundle.key, identity)).encode()).hexdigest()
    return Personal(key, bank, np.array(flagged), bank.sources == sample_hash, waveforms)


def suggest(marks: Sequence[Mark], usable: NDArray[np.bool_], card: Card) -> int | None:
    """A window to label, drawn at random from the unmarked ones, whatever the model thinks."""
    starts_s = np.arange(len(usable)) * card.input.step_s
    free = usable.copy()
    for mark in marks:
        free &= (starts_s >= mark.stop_s) | (starts_s + card.input.window_s <= mark.start_s)
    return int(np.random.default_rng().choice(np.flatnonzero(free))) if free.any() else None
