"""Every window's probabilities and p-values. The page, the command and Python all come here."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.bundle import Bundle, load_bundle
from eegcp_ui.conformal import Prediction
from eegcp_ui.model.inference import Inference, infer
from eegcp_ui.model.spec import STATUSES, check_suits, window_count
from eegcp_ui.recording import Recording
from eegcp_ui.review.calibration import Calibrated, Rule, bank_twins, calibrated, familiarity
from eegcp_ui.review.job import CHUNK_S
from eegcp_ui.review.store import Arrays, Store

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_MODEL = "seizure"
DEFAULT_METHODS = ("naive", "ncp")
DEFAULT_ALPHA = 0.1
NOT_YET = 255  # the status of a window that has not been analysed
UNFAMILIAR_P = 0.01  # new patients' windows are this seldom as far from the bank
_ADAPTING_WINDOWS = 256


@dataclass(frozen=True)
class Basis:
    """What a chunk's p-values depend on, beside the bundle and the rules."""

    own_patients: frozenset[str] = frozenset()  # in the bank, and so left out of it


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
        self.p_values = [np.full(shape, np.nan) for _ in self.rules]
        self.unfamiliar = np.zeros(self.count, bool)
        self.basis = Basis()
        self.finished: list[int] = []  # chunks in the order computed; one may come again
        self._bases: dict[int, Basis] = {}
        self._calibrated: dict[tuple[Rule, Basis], Calibrated] = {}
        self._store = store

    def pending(self) -> list[int]:
        return [chunk for chunk in range(self.n_chunks) if self._bases.get(chunk) != self.basis]

    def rows(self, chunk: int) -> slice:
        return slice(chunk * self._per_chunk, min((chunk + 1) * self._per_chunk, self.count))

    def compute(self, chunk: int) -> None:
        arrays = self._inferred(chunk)
        if twins := set(self.bundle.bank.patients[arrays["twins"]].tolist()):
            self.basis = Basis(self.basis.own_patients | twins)
        basis, rows, ok = self.basis, self.rows(chunk), arrays["status"] == 0
        probs, embeddings = arrays["probs"][ok], arrays["embeddings"][ok]

        def judge() -> Arrays:
            judged = {"familiar": familiarity(self.bundle, basis.own_patients).p_values(embeddings)}
            for place, rule in enumerate(self.rules):
                predictor = self.calibrated(rule, basis).predictor
                judged[str(place)] = predictor.predict(probs, embeddings).p_values
            return judged

        name = f"sets {self.bundle.key} {self.rules} {sorted(basis.own_patients)} {chunk}"
        judged = self._store.get(name, judge)
        for place, p_values in enumerate(self.p_values):
            p_values[rows][ok] = judged[str(place)]
        self.unfamiliar[rows][ok] = judged["familiar"] <= UNFAMILIAR_P
        self.probs[rows], self.status[rows] = arrays["probs"], arrays["status"]
        self.finished.append(chunk)
        self._bases[chunk] = basis

    def inference(self, first: int, stop: int) -> Inference:
        """What the network gave for these windows."""
        chunks = range(first // self._per_chunk, (stop - 1) // self._per_chunk + 1)
        parts = [self._inferred(chunk) for chunk in chunks]
        rows = slice(first % self._per_chunk, first % self._per_chunk + stop - first)
        fields = ("status", "faults", "probs", "embeddings")
        return Inference(*(np.concatenate([part[f] for part in parts])[rows] for f in fields))

    def calibrated(self, rule: Rule, basis: Basis) -> Calibrated:
        if (rule, basis) not in self._calibrated:
            result = calibrated(self.bundle, rule, basis.own_patients)
            if result.predictor.adapts:
                result = result.adapted_to(self._spread_embeddings())
            self._calibrated[rule, basis] = result
        return self._calibrated[rule, basis]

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
            kinds, which = np.unique(self.sets(alpha, place), axis=0, return_inverse=True)
            names = ["|".join(np.array(self.card.classes)[kind]) for kind in kinds]
            table[f"set_{rule.method}"] = np.array(names, object)[which.ravel()]
        return pd.DataFrame(table)

    def _inferred(self, chunk: int) -> Arrays:
        def compute() -> Arrays:
            rows = self.rows(chunk)
            result = self._infer(rows.start, rows.stop - rows.start)
            twins = bank_twins(self.bundle, result.embeddings[result.status == 0])
            return {**vars(result), "twins": twins}

        return self._store.get(f"inference {self.bundle.key} {chunk}", compute)

    def _infer(self, first: int, count: int) -> Inference:
        return infer(self.bundle.network, self.spec, self.recording, first, count)

    def _spread_embeddings(self) -> NDArray[np.float32]:
        """Of windows from all over the recording, for a method that adapts to it."""

        def compute() -> Arrays:
            places = np.unique(np.linspace(0, self.count - 1, _ADAPTING_WINDOWS).astype(int))
            found = np.concatenate([self._infer(place, 1).embeddings for place in places.tolist()])
            return {"embeddings": found[np.isfinite(found).all(axis=1)]}

        return self._store.get(f"spread {self.bundle.key}", compute)["embeddings"]


def analyze(
    recording: Recording,
    model: str | PathLike[str] | Bundle = DEFAULT_MODEL,
    *,
    methods: Sequence[str] = DEFAULT_METHODS,
    progress: Callable[[float], None] | None = None,
) -> Analysis:
    """Run a bundle, given by name or folder, over a recording. `progress` gets the share done."""
    bundle = model if isinstance(model, Bundle) else load_bundle(model)
    analysis = Analysis(recording, bundle, [Rule.of(bundle, name) for name in methods], Store())
    while pending := analysis.pending():
        for done, chunk in enumerate(pending, start=1):
            analysis.compute(chunk)
            if progress:
                progress(done / len(pending))
    return analysis
