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
        self._findings = outcomes.labels != quiet

    def overall(self, alphas: Sequence[float]) -> pd.DataFrame:
        """A row per α and method, with the range over seeds and the spread over patients."""
        rows = []
        for alpha in alphas:
            measures = self._measures(alpha)
            columns = self._means(measures, np.ones_like(measures["size"]))
            per_seed = _summing(self._outcomes.seeds)
            for name in ("coverage", "size", "gain"):
                seeds = per_seed @ measures[name] / per_seed.sum(axis=1)[:, None]
                columns |= {f"{name}_seed_min": seeds.min(0), f"{name}_seed_max": seeds.max(0)}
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
        outcomes = self._outcomes
        keys = pd.DataFrame(
            {"seed": outcomes.seeds, "patient": outcomes.patients, "corpus": outcomes.corpora}
        )
        grouped = keys.assign(has_findings=self._findings).groupby(["seed", "patient"])
        people = grouped.agg(
            corpus=("corpus", "first"),
            has_findings=("has_findings", "any"),
            windows=("corpus", "size"),
        ).reset_index()
        per_person = _summing(grouped.ngroup().to_numpy())
        rows = []
        for alpha in alphas:
            measures = self._measures(alpha)
            for column, method in enumerate(self._methods):
                means = {
                    name: per_person @ measures[name][:, column] / people["windows"]
                    for name in ("coverage", "size")
                }
                rows.append(people.assign(alpha=alpha, method=method, **means))
        table = pd.concat(rows, ignore_index=True)
        return table[["alpha", "method", *people.columns, "coverage", "size"]]

    def over_patients(self, alphas: Sequence[float]) -> pd.DataFrame:
        """A row per α and method, in which each patient with findings counts once in each seed.

        People who show only background are left out: they are easy, and would flatter.
        """
        people = self.by_patient(alphas).query("has_findings")
        people["shortfall"] = (1 - people["alpha"] - people["coverage"]).clip(lower=0)
        keys = ["alpha", "method"]
        table = people.groupby(keys, sort=False)[["coverage", "size", "shortfall"]].mean()
        worst = people.groupby([*keys, "seed"], sort=False)["coverage"].min()
        table["worst"] = worst.groupby(keys, sort=False).mean()
        return table.add_prefix("patient_").reset_index()

    def summary(self, alphas: Sequence[float]) -> pd.DataFrame:
        return self.overall(alphas).merge(self.over_patients(alphas), how="left")

    def _measures(self, alpha: float) -> dict[str, Floats]:
        """Each is (windows, methods)."""
        outcomes = self._outcomes
        sets, labels = outcomes.sets(alpha), outcomes.labels
        size = sets.sum(axis=2, dtype=float)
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
