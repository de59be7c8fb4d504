"""Every window's probabilities and p-values. The page, the command and Python all come here."""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.bundle import Bundle, load_bundle
from eegcp_ui.conformal import Prediction
from eegcp_ui.model.inference import Inference, infer
from eegcp_ui.model.spec import STATUSES, check_suits, window_count
from eegcp_ui.recording import Recording
from eegcp_ui.review.calibration import Basis, Calibrated, Rule, calibrations, familiarity
from eegcp_ui.review.job import CHUNK_S
from eegcp_ui.review.parallel import side_by_side
from eegcp_ui.review.personal import Personal
from eegcp_ui.review.store import Arrays, Store
from eegcp_ui.review.twins import among, bank_twins

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_MODEL = "seizure"
DEFAULT_METHODS = ("naive", "ncp")
DEFAULT_ALPHA = 0.1
NOT_YET = 255  # the status of a window that has not been analysed
UNFAMILIAR_P = 0.01  # new patients' windows are this seldom as far from the bank
_ADAPTING_WINDOWS = 256


class Analysis:
    """Filled a chunk at a time, in any order. Arrays have a row for each window."""

    def __init__(
        self, recording: Recording, bundle: Bundle, rules: Sequence[Rule], store: Store
    ) -> None:
        self.recording, self.bundle, self.rules = recording, bundle, tuple(rules)
        self.card, self.spec = bundle.card, bundle.card.input
        check_suits(recording, self.spec)
        self.count = window_count(recording, self.spec)
        self._per_chunk = math.ceil(CHUNK_S / self.spec.step_s)
        self.n_chunks = math.ceil(self.count / self._per_chunk)

        shape = (self.count, len(self.card.classes))
        self.status = np.full(self.count, NOT_YET, np.uint8)
        self.probs = np.full(shape, np.nan, np.float32)
        self.scouted = self.probs.copy()  # the scout's probabilities
        self.p_values = [np.full(shape, np.nan) for _ in self.rules]
        self.unfamiliar = np.zeros(self.count, bool)
        # Windows that overlap one of the patient's own calibration windows. Marks never judge them.
        self.calibrating = np.zeros(self.count, bool)
        self.basis = Basis()  # replaced only when it changes
        self.finished: list[int] = []  # chunks in the order computed; one may come again
        self._bases: dict[int, Basis] = {}
        self._basis_lock = threading.Lock()
        self._adapted: tuple[tuple[Calibrated, ...], tuple[Calibrated, ...]] = (), ()
        self._store = store

    def pending(self) -> list[int]:
        return [chunk for chunk in range(self.n_chunks) if self._bases.get(chunk) is not self.basis]

    def rows(self, chunk: int) -> slice:
        return slice(chunk * self._per_chunk, min((chunk + 1) * self._per_chunk, self.count))

    def personalise(self, personal: Personal | None) -> None:
        """Let a patient's marks join the bank, or leave it. Every chunk is then pending again."""
        with self._basis_lock:
            if personal != self.basis.personal:
                self.basis = replace(self.basis, personal=personal)

    def finish(self, progress: Callable[[float], None] | None = None) -> None:
        while pending := self.pending():
            for done, _ in enumerate(side_by_side(self.compute, pending), start=1):
                if progress:
                    progress(done / len(pending))

    def compute(self, chunk: int) -> None:
        arrays = self._inferred(chunk)
        twins = set(self.bundle.bank.patients[arrays["twins"]].tolist())
        with self._basis_lock:
            if twins - self.basis.left_out:
                self.basis = replace(self.basis, left_out=self.basis.left_out | twins)
            basis = self.basis
        rows, ok = self.rows(chunk), arrays["status"] == 0
        probs, embeddings = arrays["probs"][ok], arrays["embeddings"][ok]

        def judge() -> Arrays:
            familiar = familiarity(self.bundle, basis.left_out).p_values(embeddings)
            p_values = self._p_values(Basis(basis.left_out), probs, embeddings)
            return {"familiar": familiar, "p_values": p_values}

        name = f"sets {self.bundle.key} {self.rules} {sorted(basis.left_out)} {chunk}"
        judged = self._store.get(name, judge)
        p_values = judged["p_values"].copy()
        self.calibrating[rows] = self._overlapping(basis.personal, chunk, arrays)
        if basis.personal:
            free = ~self.calibrating[rows][ok]
            p_values[:, free] = self._p_values(basis, probs[free], embeddings[free])
        for whole, part in zip(self.p_values, p_values, strict=True):
            whole[rows][ok] = part
        self.unfamiliar[rows][ok] = judged["familiar"] <= UNFAMILIAR_P
        self.scouted[rows] = arrays["scouted"]
        self.probs[rows], self.status[rows] = arrays["probs"], arrays["status"]
        self.finished.append(chunk)
        self._bases[chunk] = basis

    def basis_of(self, index: int) -> Basis:
        """What a window's present p-values were computed on."""
        basis = self._bases.get(index // self._per_chunk, self.basis)
        return Basis(basis.left_out) if self.calibrating[index] else basis

    def inference(self, first: int, stop: int) -> Inference:
        """What the network gave for these windows."""
        chunks = range(first // self._per_chunk, (stop - 1) // self._per_chunk + 1)
        parts = [self._inferred(chunk) for chunk in chunks]
        rows = slice(first % self._per_chunk, first % self._per_chunk + stop - first)
        names = [field.name for field in fields(Inference)]
        return Inference(*(np.concatenate([part[n] for part in parts])[rows] for n in names))

    def calibrations(self, rule: Rule, basis: Basis) -> tuple[Calibrated, ...]:
        found = calibrations(self.bundle, rule, basis)
        if not found[0].predictor.adapts:
            return found
        source, adapted = self._adapted
        if source is not found:
            adapted = tuple(each.adapted_to(self._spread_embeddings()) for each in found)
            self._adapted = found, adapted
        return adapted

    @property
    def has_scout(self) -> bool:
        """Whether the bundle has one that is not known to have trained on this patient."""
        scout, own = self.bundle.stored_scout, {it.casefold() for it in self.basis.left_out}
        return scout is not None and own.isdisjoint(map(str.casefold, scout.card.people))

    @property
    def starts_s(self) -> NDArray[np.float64]:
        return np.arange(self.count, dtype=np.float64) * self.spec.step_s

    def sets(self, alpha: float, place: int = -1) -> NDArray[np.bool_]:
        """(windows, classes) for the rule at `place`. A window with no set holds no class."""
        return Prediction(self.p_values[place]).sets(alpha)

    def windows(self, alpha: float = DEFAULT_ALPHA) -> "pd.DataFrame":
        """The table that `eegcp analyze` writes: a row for each window."""
        import pandas as pd

        table = {
            "start_s": self.starts_s,
            "end_s": self.starts_s + self.spec.window_s,
            "status": np.array(STATUSES, object)[self.status],
        }
        for name, probs in zip(self.card.classes, self.probs.T, strict=True):
            table[f"prob_{name}"] = probs
        for place, rule in enumerate(self.rules):
            sets = self.sets(alpha, place)
            firsts, which = distinct_sets(sets)
            names = ["|".join(np.array(self.card.classes)[kind]) for kind in sets[firsts]]
            table[f"set_{rule.method}"] = np.array(names, object)[which]
        return pd.DataFrame(table)

    def _p_values(
        self, basis: Basis, probs: NDArray[np.float32], embeddings: NDArray[np.float32]
    ) -> NDArray[np.float64]:
        """(rules, windows, classes)."""

        def of(rule: Rule) -> NDArray[np.float64]:
            predictors = [each.predictor for each in self.calibrations(rule, basis)]
            return np.asarray(
                np.max([p.predict(probs, embeddings).p_values for p in predictors], 0)
            )

        return np.stack([of(rule) for rule in self.rules])

    def _overlapping(self, own: Personal | None, chunk: int, arrays: Arrays) -> NDArray[np.bool_]:
        ok = arrays["status"] == 0
        if own is None:
            return np.zeros(len(ok), bool)
        starts_s = self.starts_s[self.rows(chunk)]
        # Another file of the patient's may hold the same stretch of EEG.
        copies_s = starts_s[ok][among(self.bundle, arrays["embeddings"][ok], own.bank.embeddings)]
        marked_s = np.r_[own.bank.starts_s[own.here], copies_s]
        return np.asarray((np.abs(starts_s[:, None] - marked_s) < self.spec.window_s).any(axis=1))

    def _inferred(self, chunk: int) -> Arrays:
        def compute() -> Arrays:
            rows = self.rows(chunk)
            result = self._infer(rows.start, rows.stop - rows.start)
            twins = bank_twins(self.bundle, result.embeddings[result.status == 0])
            return {**vars(result), "twins": twins}

        return self._store.get(f"windows {self.bundle.results_key} {chunk}", compute)

    def _infer(self, first: int, count: int) -> Inference:
        bundle = self.bundle
        return infer(bundle.network, self.spec, self.recording, first, count, bundle.scout)

    def _spread_embeddings(self) -> NDArray[np.float32]:
        """Of windows from all over the recording, for a method that adapts to it."""

        def compute() -> Arrays:
            places = np.unique(np.linspace(0, self.count - 1, _ADAPTING_WINDOWS).astype(int))
            found = np.concatenate([self._infer(place, 1).embeddings for place in places.tolist()])
            return {"embeddings": found[np.isfinite(found).all(axis=1)]}

        return self._store.get(f"spread {self.bundle.key}", compute)["embeddings"]


def distinct_sets(sets: NDArray[np.bool_]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first window with each distinct set, and which of them each window has."""
    codes = sets @ (1 << np.arange(sets.shape[1], dtype=np.uint64))
    return np.unique(codes, return_index=True, return_inverse=True)[1:]


def analyze(
    recording: Recording,
    model: str | Path | Bundle = DEFAULT_MODEL,
    *,
    methods: Sequence[str] = DEFAULT_METHODS,
    progress: Callable[[float], None] | None = None,
) -> Analysis:
    """Run a bundle, given by name or folder, over a recording. `progress` gets the share done."""
    bundle = model if isinstance(model, Bundle) else load_bundle(model)
    analysis = Analysis(recording, bundle, [Rule.of(bundle, name) for name in methods], Store())
    analysis.finish(progress)
    return analysis
