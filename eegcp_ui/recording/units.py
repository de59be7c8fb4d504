"""What a signal's physical dimension is worth in microvolts."""

import re

MICROVOLTS = "µV"

# Every character set spells the micro sign in its own way, and some exporters turn it into "?".
# No other prefix needs a character beyond ASCII.
_PREFIXES = {r"n|nano": 1e-3, r"u|mc|mk|mu|mi[ck]ro|\?+|[^ -~]+": 1.0, r"m|milli": 1e3, r"": 1e6}


def microvolts_per(unit: str) -> float | None:
    """None if the unit is no voltage."""
    text = re.sub(r"[ .\-_()\[\]]", "", unit.lower())
    for prefix, factor in _PREFIXES.items():
        if re.fullmatch(f"({prefix})v(olts?)?", text):
            return factor
    return None


def fits_only_microvolts(span: float, step: float) -> bool:
    """Whether a range with no unit would be absurd for EEG in nV, mV or V.

    A step of exactly 1 is how EDF stores counts that were never calibrated.
    """
    return 100 <= span <= 2e6 and 0.002 <= step <= 5 and step != 1
