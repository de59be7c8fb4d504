"""Times as people type them. A spelling may have several readings; none is guessed at here."""

import re
from dataclasses import dataclass
from datetime import datetime
from itertools import product

from dateutil import parser

from eegcp_ui.recording.recording import Recording

UNITS = {
    r"ms|msecs?|milliseconds?": 1e-3,
    r"s|secs?|seconds?": 1,
    r"m|mins?|minutes?": 60,
    r"h|hrs?|hours?": 3600,
}

_DAY_S = 86_400
_AMOUNT = re.compile(r"([\d.,]+) ?([a-z]+) ?")
_COLONS = re.compile(r"(\d+):([0-5]?\d)(?::([0-5]?\d))?([.,]\d+)?")
_HAS_DATE = re.compile(r"\d[-/]\d|\d\.\d+\.\d+[ t]|[a-z]{3}")


@dataclass(frozen=True)
class Reading:
    """One way to read every time in a table."""

    decimal: str
    clock: bool  # 09:41:30 is the time of day, not the time since the start
    hours_first: bool  # 1:05 is an hour and five minutes
    day_first: bool


def readings(cells: list[str], columns: list[str], separator: str) -> list[Reading]:
    """Each reading that these cells, and the names of their columns, leave open."""
    words = set("_".join(columns).split("_"))
    text = " ".join(cells)
    has_colons = ":" in text
    decimals = ".," if "," in text or separator == ";" else "."
    clocks = _either(has_colons, yes="clock" in words, no="elapsed" in words)
    fields = words & {"hh", "ss"}
    hours = _either(has_colons, yes=fields == {"hh"}, no=fields == {"ss"})
    days = _either(bool(_HAS_DATE.search(text.lower())), yes=False, no=False)
    return [Reading(*choice) for choice in product(decimals, clocks, hours, days)]


def length_s(text: str, column: str, reading: Reading) -> float:
    """Seconds from "65", "65,5 s", "1 min 5 s" or "00:01:05". Raises ValueError."""
    text = _tidy(text)
    if match := _COLONS.fullmatch(text):
        first, second, third, fraction = match.groups()
        seconds = int(first) * 60 + int(second)
        field = next((word for word in column.split("_") if word in ("hh", "ss")), None)
        hours_first = field == "hh" if field else reading.hours_first
        if third or (hours_first and not fraction):
            seconds = seconds * 60 + int(third or 0)
        return seconds + float((fraction or "0").replace(",", "."))
    if text and not _AMOUNT.sub("", text):
        parts = _AMOUNT.findall(text)
        return sum(_number(amount, reading) * _unit_s(unit) for amount, unit in parts)
    units = [word for word in column.split("_") if any(re.fullmatch(it, word) for it in UNITS)]
    return _number(text, reading) * _unit_s(units[0] if units else "s")


def moment_s(text: str, column: str, reading: Reading, recording: Recording | None) -> float:
    """Seconds from the recording's start, from a length, a time of day or a date and time."""
    text = _tidy(text)
    if ":" not in text or (_COLONS.fullmatch(text) and not reading.clock):
        return length_s(text, column, reading)
    if recording is None or recording.start is None:
        raise ValueError("a time of day needs a recording whose start is known")
    start = recording.start
    seconds = (_parse(text, start, reading.day_first) - start).total_seconds()
    if _HAS_DATE.search(text):
        return seconds
    # The clock shows whole seconds, so a label may begin just before the first sample.
    return (seconds + 1) % _DAY_S - 1


def recurs(text: str, seconds: float, reading: Reading, recording: Recording | None) -> bool:
    """Whether a time of day with no date comes round again before the recording ends."""
    text = _tidy(text)
    is_clock = ":" in text and (reading.clock or not _COLONS.fullmatch(text))
    undated = is_clock and not _HAS_DATE.search(text)
    return undated and recording is not None and seconds + _DAY_S < recording.duration_s


def _either(matters: bool, *, yes: bool, no: bool) -> list[bool]:
    return [yes] if yes or no or not matters else [False, True]


def _tidy(text: str) -> str:
    if len(text) > 64:
        raise ValueError("too long for a time")
    return " ".join(text.lower().replace("−", "-").split())


def _number(text: str, reading: Reading) -> float:
    grouping = "[ '’,]" if reading.decimal == "." else "[ '’.]"
    whole = rf"\d*|[1-9]\d{{0,2}}({grouping}\d{{3}})+"
    if not re.fullmatch(rf"[+-]?({whole})([{reading.decimal}]\d*)?(e[+-]?\d\d?)?", text):
        raise ValueError(text)
    return float(re.sub(grouping, "", text).replace(",", "."))


def _unit_s(word: str) -> float:
    for spellings, seconds in UNITS.items():
        if re.fullmatch(spellings, word):
            return seconds
    raise ValueError(word)


def _parse(text: str, start: datetime, day_first: bool) -> datetime:
    midnight = start.replace(hour=0, minute=0, second=0, microsecond=0)
    year_first = bool(re.match(r"\d{4}", text))
    try:
        moment = parser.parse(text.upper(), default=midnight, dayfirst=day_first and not year_first)
    except ArithmeticError:
        raise ValueError(text) from None
    if moment.tzinfo:
        raise ValueError("EDF does not say in which time zone it starts")
    return moment
