"""Accuracy and AUC within each corpus. Pooled, they flatter: the corpus predicts the label."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from eegcp_ui.recording.resample import Floats as Probs
from eegcp_ui.study.outcomes import Outcomes
from eegcp_ui.study.resampling import Floats, interval, patient_draws, ratio
from eegcp_ui.study.results import Skill

_RESAMPLES = 200


def skill_by_corpus(outcomes: Outcomes, probs: Probs) -> tuple[Skill, ...]:
    """The AUC is the mean over seeds, and over each class against the rest."""
    found = []
    for corpus in np.unique(outcomes.corpora):
        rows = outcomes.corpora == corpus
        labels, seeds, own_probs = outcomes.labels[rows], outcomes.seeds[rows], probs[rows]
        people, person = np.unique(outcomes.patients[rows], return_inverse=True)
        # The first draw is the sample itself.
        draws = np.vstack([np.ones(len(people)), patient_draws(len(people), _RESAMPLES)])
        aucs = np.array(
            [
                _aucs(own_probs[run, label], labels[run] == label, person[run], draws)
                for run in (seeds == seed for seed in np.unique(seeds))
                for label in np.unique(labels)
            ]
        )
        means = ratio(np.nansum(aucs, axis=0), np.isfinite(aucs).sum(axis=0))
        ends = interval(means[1:]) if len(people) > 1 else [np.nan] * 2
        auc, low, high = (None if np.isnan(value) else float(value) for value in (means[0], *ends))
        accuracy = float(np.mean(outcomes.top_classes[rows] == labels))
        found.append(Skill(corpus=corpus, accuracy=accuracy, auc=auc, auc_low=low, auc_high=high))
    return tuple(found)


def _aucs(
    scores: Probs, positive: NDArray[np.bool_], person: NDArray[np.intp], draws: Floats
) -> Floats:
    """The AUC of each draw of patients, from one sort where scikit-learn would need one each."""
    distinct, ranks = np.unique(scores, return_inverse=True)
    shape = len(distinct), draws.shape[1]
    hits, others = (
        sparse.csr_array((side.astype(float), (ranks, person)), shape) @ draws.T
        for side in (positive, ~positive)
    )
    below = others.cumsum(axis=0) - others / 2
    return ratio((hits * below).sum(axis=0), hits.sum(axis=0) * others.sum(axis=0))
