"""Which of a bank's waveforms are on this computer, and where the others are. Asks no server."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from eegcp_ui.bundle.bundle import Bundle
from eegcp_ui.bundle.fetching.kept import fetched
from eegcp_ui.bundle.fetching.origins import ORIGINS
from eegcp_ui.bundle.lookups import LOOKUPS


@dataclass(frozen=True)
class Stock:
    here: int
    wanted: dict[str, list[int]]  # bank rows, by their record's path on the server
    lacking: dict[str, list[int]]  # bank rows, by the reason why no fetch can get them


def take_stock(bundle: Bundle) -> Stock:
    bank = bundle.bank
    # The other lookups are slow, so one window speaks for its patient, or for a whole simulation.
    groups = bank.corpora if bundle.card.simulated else bank.patients
    served = {
        group
        for group, row in zip(*np.unique(groups, return_index=True), strict=True)
        if any(look(bundle, int(row)) is not None for look in LOOKUPS if look is not fetched)
    }
    here, wanted, lacking = 0, defaultdict(list), defaultdict(list)
    for row, (corpus, record) in enumerate(zip(bank.corpora, bank.records.tolist(), strict=True)):
        if groups[row] in served or fetched(bundle, row) is not None:
            here += 1
        elif corpus not in ORIGINS or not (path := ORIGINS[corpus].path(record)):
            lacking[f"PhysioNet does not have these records of {corpus}"].append(row)
        elif np.isnan(bank.seconds[row]):
            lacking["their place in the original record is unknown"].append(row)
        else:
            wanted[path].append(row)
    return Stock(here, dict(wanted), dict(lacking))
