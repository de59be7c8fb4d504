from datetime import datetime
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eegcp_ui.errors import EegcpError
from eegcp_ui.review.times import parse_time, spoken_length

NIGHTS = SimpleNamespace(start=datetime(2021, 3, 5, 22, 30, 15), duration_s=72 * 3600)
UNDATED = SimpleNamespace(start=None, duration_s=7200)


@pytest.mark.parametrize(
    ("text", "recording", "seconds"),
    [
        ("22:31:15", NIGHTS, 60),
        ("22:30", NIGHTS, 0),
        ("01:30:15", NIGHTS, 3 * 3600),
        ("Day 3 1:30:15", NIGHTS, 27 * 3600),
        ("+1:02:03", NIGHTS, 3723),
        (" + 2:30 ", NIGHTS, 150),
        ("1 h 2 min", NIGHTS, 3720),
        ("1h 2m 3s", NIGHTS, 3723),
        ("90,5", NIGHTS, 90.5),
        ("2:30", UNDATED, 150),
    ],
)
def test_times_as_typed(text, recording, seconds):
    assert parse_time(text, recording) == seconds


@pytest.mark.parametrize("text", ["", "soon", "25:00", "12:61", "day 1 08:00", "100h", "-5"])
def test_what_is_no_time_of_the_recording_is_refused(text):
    with pytest.raises(EegcpError):
        parse_time(text, NIGHTS)


@given(st.integers(0, 3599))
def test_a_spoken_length_reads_back(seconds):
    assert parse_time(spoken_length(seconds), NIGHTS) == seconds
