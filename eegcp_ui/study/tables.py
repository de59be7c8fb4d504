"""Coverage and set size, overall and by class, corpus, seed, set size and patient.

Figures pool the test windows of all seeds. Columns `*_low` and `*_high` bound a 95% interval that
resamples patients, each of whom takes their windows of every seed with them.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from eegcp_ui.study.outcomes import Outcomes
from eegcp_ui.study.resampling import Floats, mean_with_interval, patient_draws

BASELINE = "naive"
GROUPINGS = ("class", "corpus", "seed", "set_size")


class Tables:
    def __init__(
        self,
        outcomes: Outcomes,
        methods: Sequence[str],
        classes: Sequence[str],
        background: str | None,
    ) -> None:
        self._outcomes, self._methods, self._classes = outcomes, list(methods), list(classes)
        self._per_patient = _summing(outcomes.patients)
        self._draws = patient_draws(self._per_patient.shape[0])
        quiet = self._classes.index(background) if background else -1
        # A visit is one patient in one seed.
        keys = {"seed": outcomes.seeds, "patient": outcomes.patients, "corpus": outcomes.corpora}
        visits = pd.DataFrame(keys | {"finding": outcomes.labels != quiet}).groupby(
            ["seed", "patient"]
        )
        self._visits = visits.agg(
            corpus=("corpus", "first"), has_findings=("finding", "any"), windows=("corpus", "size")
        ).reset_index()
        self._per_visit = _averaging(visits.ngroup().to_numpy())
        self._per_seed = _averaging(outcomes.seeds)

    def summary(self, alphas: Sequence[float]) -> pd.DataFrame:
        """A row per α and method, with the range over seeds and the spread over patients."""
        rows = []
        for alpha in alphas:
            measures = self._measures(alpha)
            columns = self._means(measures, np.ones_like(measures["size"]))
            for name in ("coverage", "size", "gain"):
                seeds = self._per_seed @ measures[name]
                columns |= {f"{name}_seed_min": seeds.min(0), f"{name}_seed_max": seeds.max(0)}
            columns |= self._over_patients(measures, alpha)
            rows.append(pd.DataFrame({"alpha": alpha, "method": self._methods, **columns}))
        return pd.concat(rows, ignore_index=True)

    def grouped(self, by: str, alphas: Sequence[float]) -> pd.DataFrame:
        """A row per α, method and group that has windows. `by` is one of `GROUPINGS`."""
        rows = []
        for alpha in alphas:
            measures = self._measures(alpha)
            shown = {name: measures[name] for name in ("coverage", "size")}
            for group, members in self._groups(by, measures["size"]):
                means = self._means(shown, members)
                rows.append(
                    pd.DataFrame({"alpha": alpha, "method": self._methods, by: group, **means})
                )
        return pd.concat(rows, ignore_index=True).query("windows > 0")

    def by_patient(self, alphas: Sequence[float]) -> pd.DataFrame:
        """A row per α, method, seed and test patient."""
        rows = []
        for alpha in alphas:
            measures = self._measures(alpha)
            coverage, size = (self._per_visit @ measures[name] for name in ("coverage", "size"))
            rows += [
                self._visits.assign(alpha=alpha, method=method, coverage=covered, size=sizes)
                for method, covered, sizes in zip(self._methods, coverage.T, size.T, strict=True)
            ]
        table = pd.concat(rows, ignore_index=True)
        return table[["alpha", "method", *self._visits.columns, "coverage", "size"]]

    def _over_patients(self, measures: dict[str, Floats], alpha: float) -> dict[str, Floats]:
        """Each visit counts once. People with only background are easy, and would flatter."""
        counted = self._visits["has_findings"].to_numpy()
        coverage, size = (
            pd.DataFrame(self._per_visit @ measures[name])[counted] for name in ("coverage", "size")
        )
        means = {
            "coverage": coverage,
            "size": size,
            "shortfall": (1 - alpha - coverage).clip(lower=0),
            "worst": coverage.groupby(self._visits["seed"]).min(),
        }
        return {f"patient_{name}": values.mean().to_numpy() for name, values in means.items()}

    def _measures(self, alpha: float) -> dict[str, Floats]:
        """Each is (windows, methods)."""
        outcomes = self._outcomes
        sets, labels = outcomes.sets(alpha), outcomes.labels
        size = sets @ np.ones(len(self._classes))
        covered = sets[np.arange(len(labels)), :, labels].astype(float)
        # PyHealth puts the top class into NCP's empty sets, and leaves Naive's empty.
        filled = np.where(size == 0, (outcomes.top_classes == labels)[:, None], covered)
        baseline = [self._methods.index(BASELINE)]
        return {
            "coverage": covered,
            "size": size,
            "empty": size == 0,
            "single": size == 1,
            "gain": covered - covered[:, baseline],
            "gain_filled": filled - covered[:, baseline],
            "gain_both_filled": filled - filled[:, baseline],
        }

    def _groups(self, by: str, sizes: Floats) -> Iterator[tuple[object, Floats]]:
        outcomes = self._outcomes
        keys = {
            "class": outcomes.labels[:, None],
            "corpus": outcomes.corpora[:, None],
            "seed": outcomes.seeds[:, None],
            "set_size": sizes.astype(int),
        }[by]
        for key in np.unique(keys):
            members = np.broadcast_to(keys == key, sizes.shape).astype(float)
            yield self._classes[key] if by == "class" else key.item(), members

    def _means(self, measures: dict[str, Floats], members: Floats) -> dict[str, NDArray[Any]]:
        counts = self._per_patient @ members
        columns = {"windows": counts.sum(axis=0).astype(int), "patients": (counts > 0).sum(axis=0)}
        for name, values in measures.items():
            totals = self._per_patient @ (values * members)
            mean, low, high = mean_with_interval(totals, counts, self._draws)
            columns |= {name: mean, f"{name}_low": low, f"{name}_high": high}
        return columns


def _summing(keys: NDArray[Any]) -> sparse.csr_array:
    """A matrix that sums over the windows of each key, the keys in sorted order."""
    rows = np.unique(keys, return_inverse=True)[1]
    return sparse.csr_array((np.ones(len(keys)), (rows, np.arange(len(keys)))))


def _averaging(keys: NDArray[Any]) -> sparse.csr_array:
    summing = _summing(keys)
    return sparse.diags_array(1 / summing.sum(axis=1)) @ summing
