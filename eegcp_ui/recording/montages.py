"""The arrangements of channels that readers know, cut down to what a file can give."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from eegcp_ui.recording.channels import Channel, Kind
from eegcp_ui.recording.derivations import AVERAGE
from eegcp_ui.recording.electrodes import Side, side
from eegcp_ui.recording.recording import Recording
from eegcp_ui.recording.units import MICROVOLTS


def _pairs(electrodes: str) -> tuple[str, ...]:
    return tuple(f"{first}-{second}" for first, second in pairwise(electrodes.split()))


CHAINS = {
    "Left temporal": _pairs("Fp1 F7 T3 T5 O1"),
    "Right temporal": _pairs("Fp2 F8 T4 T6 O2"),
    "Left parasagittal": _pairs("Fp1 F3 C3 P3 O1"),
    "Right parasagittal": _pairs("Fp2 F4 C4 P4 O2"),
    "Midline": _pairs("Fz Cz Pz"),
}
LONGITUDINAL = tuple(pair for chain in CHAINS.values() for pair in chain)

_TRANSVERSE = (
    _pairs("F7 Fp1 Fp2 F8"),
    _pairs("F7 F3 Fz F4 F8"),
    _pairs("T3 C3 Cz C4 T4"),
    _pairs("T5 P3 Pz P4 T6"),
    _pairs("T5 O1 O2 T6"),
)
_REFERENTIAL = ("Fp1 F7 T3 T5 O1", "Fp2 F8 T4 T6 O2", "F3 C3 P3", "F4 C4 P4", "Fz Cz Pz")
_MIN_ROWS = 4  # fewer are stray pairs of some other montage


@dataclass(frozen=True)
class Row:
    name: str  # what `Recording.read` takes
    side: Side | None
    chain: int  # rows of one chain are drawn together
    kind: Kind
    unit: str


@dataclass(frozen=True)
class Montage:
    name: str
    title: str
    rows: tuple[Row, ...]


def montages_for(recording: Recording, model_pairs: Sequence[str] = ()) -> tuple[Montage, ...]:
    """The montages that this file can give, the default first."""
    standard = [
        ("longitudinal", "Longitudinal bipolar", list(CHAINS.values())),
        ("transverse", "Transverse bipolar", _TRANSVERSE if _crosses_midline(recording) else ()),
        ("average", "Average reference", _average_chains(recording)),
    ]
    montages = [
        Montage(name, title, rows + _ecg_rows(recording, chain=len(chains)))
        for name, title, chains in standard
        if len(rows := _eeg_rows(recording, chains)) >= _MIN_ROWS
    ]
    montages.append(Montage("recorded", "As recorded", _recorded_rows(recording.channels)))
    if rows := _eeg_rows(recording, _linked(model_pairs)):
        montages.append(Montage("model", "The model’s input", rows))
    return tuple(montages)


def _eeg_rows(recording: Recording, chains: Sequence[Sequence[str]]) -> tuple[Row, ...]:
    return tuple(
        Row(name, side(name), number, "eeg", MICROVOLTS)
        for number, chain in enumerate(chains)
        for name in chain
        if recording.has(name)
    )


def _ecg_rows(recording: Recording, chain: int) -> tuple[Row, ...]:
    leads = [channel for channel in recording.channels if channel.kind == "ecg"]
    return tuple(Row(lead.label, None, chain, "ecg", lead.unit) for lead in leads[:2])


def _recorded_rows(channels: Sequence[Channel]) -> tuple[Row, ...]:
    rows: list[Row] = []
    for channel in channels:
        chain = rows[-1].chain + (channel.kind != rows[-1].kind) if rows else 0
        where = side(channel.stored.label) if channel.ends and channel.kind == "eeg" else None
        rows.append(Row(channel.label, where, chain, channel.kind, channel.unit))
    return tuple(rows)


def _crosses_midline(recording: Recording) -> bool:
    """A longitudinal file holds F7-Fp1 and F7-F3, but they make no transverse montage."""
    return any(
        recording.has(pair) for chain in _TRANSVERSE for pair in chain if "z" in pair.lower()
    )


def _average_chains(recording: Recording) -> list[list[str]]:
    usual = [chain.split() for chain in _REFERENTIAL]
    others = [name for name in recording.electrodes if not any(name in chain for chain in usual)]
    return [[f"{name}-{AVERAGE}" for name in chain] for chain in [*usual, others]]


def _linked(pairs: Sequence[str]) -> list[list[str]]:
    """Split pairs into chains, in which each begins where the last ended."""
    chains: list[list[str]] = []
    for pair in pairs:
        if not chains or chains[-1][-1].split("-")[-1] != pair.split("-")[0]:
            chains.append([])
        chains[-1].append(pair)
    return chains
