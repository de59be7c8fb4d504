"""Fills a bank, and chooses NCP's options on validation patients."""

from dataclasses import fields
from typing import TYPE_CHECKING

import numpy as np

from eegcp_ui.bundle.bank import Bank
from eegcp_ui.bundle.card import Conformal
from eegcp_ui.bundle.examples import Examples, Rows, embed
from eegcp_ui.bundle.weights import bank_weights, groups
from eegcp_ui.conformal.neighbourhood import GRID

if TYPE_CHECKING:
    from eegcp_ui.model.network import Network

# Neighbours are counted, not weighed, so one person's long clip could be all of them.
MOST_PER_PERSON = 100  # windows of one class
MOST_IN_BANK = 8000  # which bounds the waveforms that a bundle keeps

_TUNING_ALPHAS = (0.05, 0.1, 0.2)
_SHORTFALL_PRICE = 2


def bank_rows(examples: Examples, rows: Rows) -> Rows:
    """Thin out `rows` for a bank, keeping first those whose place in their record is known."""
    windows = examples.windows.take(rows)
    numbers = groups(windows)
    most = np.clip(MOST_IN_BANK // (numbers.max(initial=0) + 1), 1, MOST_PER_PERSON)
    lots = np.random.default_rng(0).random(len(rows))
    order = np.lexsort((lots, np.isnan(windows.seconds), numbers))
    places = np.arange(len(rows)) - np.searchsorted(numbers[order], numbers[order])
    return np.sort(rows[order[places < most]])


def make_bank(network: "Network", examples: Examples, rows: Rows) -> Bank:
    """Run the network on `rows`. Validation and test windows take the same form."""
    windows = examples.windows.take(rows)
    probs, embeddings = embed(network, examples, rows)
    return Bank(
        **{field.name: getattr(windows, field.name) for field in fields(windows)},
        probs=probs,
        embeddings=embeddings,
        weights=bank_weights(windows, examples.corpus.background_label),
    )


def tune(bank: Bank, validation: Bank, conformal: Conformal) -> Conformal:
    """Give `conformal` the k and weighting of NCP that serve the validation patients best."""
    trials = [
        conformal.model_copy(update={"options": {"ncp": options, "ncp-paper": options}})
        for options in GRID
    ]
    return min(trials, key=lambda trial: _loss(bank, validation, trial))


def _loss(bank: Bank, validation: Bank, conformal: Conformal) -> float:
    """Mean set size, plus the price of what each person's coverage of each class falls short."""
    prediction = bank.predictor("ncp", conformal).predict(validation.probs, validation.embeddings)
    numbers = groups(validation)
    loss = 0.0
    for alpha in _TUNING_ALPHAS:
        sets = prediction.sets(alpha)
        sizes = np.where(sets.any(axis=1), sets.sum(axis=1), sets.shape[1])
        missed = ~sets[np.arange(len(sets)), validation.labels]
        shortfalls = (np.bincount(numbers, missed) / np.bincount(numbers) - alpha).clip(min=0)
        costs = sizes + _SHORTFALL_PRICE * shortfalls[numbers]
        loss += np.average(costs, weights=validation.weights)
    return loss
