"""Times and lengths as readers type and say them."""

import re
from datetime import datetime, time, timedelta

from eegcp_ui.errors import EegcpError
from eegcp_ui.recording import Recording

_NUMBER = r"\d+(?:\.\d+)?"
_UNITS = re.compile(rf"\+?(?:({_NUMBER})h)?(?:({_NUMBER})m(?:in)?)?(?:({_NUMBER})s?)?")
_COLONS = re.compile(rf"(\+|d(?:ay)?(\d{{1,3}}) )?(?:(\d+):)?(\d+):({_NUMBER})")


def parse_time(text: str, recording: Recording) -> float:
    """Seconds from the start, for `14:22:19` or `day 2 03:00` on the clock, or for an elapsed
    `+1:02:03`, `1h 2m` or `90`. A recording with no start time has only elapsed times."""
    typed = re.sub(r"(?<!\d)\s+|\s+(?!\d)", "", text.lower().replace(",", "."))
    seconds = None
    if (match := _UNITS.fullmatch(typed)) and any(match.groups()):
        seconds = _seconds(*match.groups())
    elif match := _COLONS.fullmatch(typed):
        prefix, day, *parts = match.groups()
        if prefix == "+" or recording.start is None:
            seconds = _seconds(*parts) + 86400 * (int(day or 1) - 1)
        else:
            seconds = _on_the_clock(recording.start, day, parts)
    if seconds is None:
        raise EegcpError("Type a clock time (14:22:19, day 2 03:00) or an elapsed one (+1:02, 90).")
    if not 0 <= seconds <= recording.duration_s:
        raise EegcpError("That time is outside the recording.")
    return seconds


def _seconds(hours: str | None, minutes: str | None, seconds: str | None) -> float:
    return float(hours or 0) * 3600 + float(minutes or 0) * 60 + float(seconds or 0)


def _on_the_clock(start: datetime, day: str | None, parts: list[str | None]) -> float | None:
    hours, minutes, seconds = parts if parts[0] else (parts[1], parts[2], None)
    if float(hours or 0) >= 24 or max(float(minutes or 0), float(seconds or 0)) >= 60:
        return None
    midnight = datetime.combine(start.date(), time(), start.tzinfo)
    moment = midnight + timedelta(seconds=_seconds(hours, minutes, seconds))
    elapsed_s = (moment - start).total_seconds() + 86400 * (int(day or 1) - 1)
    if -(1 if seconds else 60) < elapsed_s < 0:  # the start itself, typed with fewer digits
        return 0
    return elapsed_s if day else elapsed_s % 86400


def spoken_length(length_s: float) -> str:
    """`1 h 05 min`, `2 min 30 s` or `40 s`."""
    minutes, seconds = divmod(round(length_s), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60:02} min"
    return f"{minutes} min {seconds:02} s" if minutes else f"{seconds} s"
