"""Which windows train, validate, calibrate and test in each seed of a study."""

from dataclasses import astuple
from typing import NamedTuple

import numpy as np

from eegcp_ui.bundle.examples import Examples, Rows
from eegcp_ui.corpora.splits import folds, split_people
from eegcp_ui.errors import EegcpError
from eegcp_ui.study.results import Design

FOLDS = 5
_PAPER_SHARES = (0.60, 0.10, 0.15)  # the test has the last 15%


class Partition(NamedTuple):
    training: Rows
    validation: Rows
    calibration: Rows
    test: Rows


def partition(examples: Examples, design: Design, seed: int) -> Partition:
    """Only the paper's random split puts one patient's windows into several parts."""
    windows = examples.windows
    if design.split == "random":
        rows = np.random.default_rng(seed).permutation(examples.rows(set(windows.patients)))
        ends = np.rint(np.cumsum(_PAPER_SHARES) * len(rows)).astype(int)
        parts = Partition(*map(np.sort, np.split(rows, ends)))
    else:
        if design.split == "transfer":
            tested = np.isin(windows.corpora, design.test_corpora)
        else:
            # Five seeds test everyone once; the next five deal the people again.
            deal, fold = divmod(seed, FOLDS)
            tested = np.isin(windows.patients, folds(windows, FOLDS, deal)[fold])
        split = split_people(windows, seed, set(windows.patients[tested].tolist()))
        *others, test = map(examples.rows, astuple(split))
        parts = Partition._make([*others, test[tested[test]]])
    for name, part in parts._asdict().items():
        if not len(part):
            raise EegcpError(
                f"Seed {seed} has no sound window for {name}: the corpus is too small to split."
            )
    return parts
