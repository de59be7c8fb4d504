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
# A patient's windows of one class weigh this share of the class together, once there are enough.
# More would stake everything on one seizure, which the next need not resemble.
OWN_SHARE = 0.5
ENOUGH = 25


@dataclass(frozen=True)
class Personal:
    """A patient's marked windows. Those with equal keys are the same."""

    key: str
    bank: Bank = field(compare=False)
    flagged: NDArray[np.bool_] = field(compare=False)  # marked because the model put it forward
    here: NDArray[np.bool_] = field(compare=False)  # of the open recording
    waveforms: NDArray[np.float32] = field(compare=False)

    def joined_to(self, bank: Bank, rows: NDArray[np.int64]) -> Bank:
        """`bank`, then these rows of the patient's own with their weights."""
        own = self.bank.take(rows)
        counts = np.bincount(own.labels)[own.labels]
        share = OWN_SHARE * np.minimum(1, counts / ENOUGH)
        totals = np.bincount(bank.labels, bank.weights, bank.probs.shape[1])[own.labels]
        weights = np.maximum(totals * share / (1 - share) / counts, bank.weights.min())
        # Each is its own "patient" to NCP, so that it is ranked beside the others as a new one is.
        own = replace(own, weights=weights, patients=np.char.add(f"{OWN} ", rows.astype(str)))
        columns = (f.name for f in fields(Bank))
        return Bank(**{c: np.concatenate([getattr(bank, c), getattr(own, c)]) for c in columns})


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
