"""The electrodes of the 10-20 system and its extensions, and how labels spell them."""

import re
from typing import Literal

Side = Literal["left", "right", "midline"]

EARS = ("A1", "A2", "M1", "M2")
OFF_SCALP = (*EARS, "Sp1", "Sp2", "Pg1", "Pg2", "Cb1", "Cb2")
COMMON_REFERENCE = "REF"

_ROWS = (
    *("N", "Fp", "AF", "F", "FT", "FC", "T", "C", "TP", "CP", "P", "PO", "O", "I"),  # 10-10
    *("AFp", "AFF", "FFT", "FFC", "FTT", "FCC", "TTP", "CCP", "TPP", "CPP", "PPO", "POO", "OI"),
)
_COLUMNS = ["z", *(f"{number}{half}" for number in range(1, 11) for half in ("", "h"))]
_NAMES = [*(row + column for row in _ROWS for column in _COLUMNS), *OFF_SCALP]
_OLDER_NAMES = {"T7": "T3", "T8": "T4", "P7": "T5", "P8": "T6"}
_BY_SPELLING = {name.upper(): name for name in _NAMES} | _OLDER_NAMES

_EEG_MARK = re.compile(r"^(CH ?\d+ )?(EEG|POL\b)?|\bEEG$")
_SEPARATORS = re.compile(r"[\s\-–−_:/.,()\[\]]+")
_JOINED = re.compile(r"([A-Z]+(?:\d+|Z))([A-Z]+(?:\d+|Z)|REF|LE|AVG?)")
_ZERO_FOR_O = {"01": "O1", "02": "O2"}
# These name a rule and not a place, so they cancel only within one side, or never.
_REFERENCE_BY_SIDE = {"A", "M", "AX", "MX", "EAR", "IPSI", "CONTRA"}
_REFERENCE_BY_ELECTRODE = {"SD", "SRC", "SOURCE", "LAP", "CSD"}


def electrode(name: str) -> str | None:
    """The usual spelling of an electrode ("t7" gives "T3"), or None for anything else."""
    return _BY_SPELLING.get(name.upper())


def split_label(label: str) -> tuple[str, str] | None:
    """The electrode and the reference that a label names, or None if it is no EEG label.

    The reference is an electrode, COMMON_REFERENCE where none is named, or a word such as "LE".
    """
    text = _SEPARATORS.sub(" ", label.upper()).strip()
    words = _EEG_MARK.sub("", text).split()
    if len(words) == 1 and (joined := _JOINED.fullmatch(words[0])):
        words = list(joined.groups())
    if not words or (first := electrode(words[0])) is None:
        return None
    rest = words[1:]
    if rest and rest[0] != words[0] and electrode(rest[0]) == first:
        rest.pop(0)  # both names of one electrode: T3/T7
    if len(rest) == 2 and rest[1].isdigit() and electrode(rest[0]):
        rest.pop()  # MNE numbers labels that repeat: T8-P8-0, T8-P8-1
    reference = "".join(rest) or COMMON_REFERENCE
    reference = _ZERO_FOR_O.get(reference, reference)
    if reference in _REFERENCE_BY_SIDE:
        return first, f"{reference} of {side(first)}"
    if reference in _REFERENCE_BY_ELECTRODE:
        return first, f"{reference} of {first}"
    return first, electrode(reference) or reference


def side(name: str) -> Side | None:
    """Where an electrode or a pair lies. A pair that crosses the midline counts as midline."""
    ends = _electrodes_in(name)
    if not ends:
        return None
    numbers = [_number(end) for end in [ends[0], *(end for end in ends[1:] if end not in EARS)]]
    odd = {number % 2 for number in numbers if number}
    if len(odd) != 1:
        return "midline"
    return "left" if odd.pop() else "right"


def mirror(name: str) -> str:
    """The same electrode or pair on the other side of the head. Other names stay as they are."""
    return "-".join(map(_opposite, _electrodes_in(name))) or name


def _electrodes_in(name: str) -> list[str]:
    return [end for end in split_label(name) or () if electrode(end)]


def _number(name: str) -> int:
    return int("0" + "".join(filter(str.isdigit, name)))


def _opposite(name: str) -> str:
    number = _number(name)
    return name.replace(str(number), str(number + 1 if number % 2 else number - 1))
