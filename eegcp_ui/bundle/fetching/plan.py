"""Reads each record's header, to learn which bytes hold the windows and how many will come."""

from contextlib import closing
from dataclasses import dataclass
from io import BytesIO
from math import ceil, floor

from eegcp_ui.bundle.bundle import Bundle
from eegcp_ui.bundle.fetching.matching import MARGIN_S
from eegcp_ui.bundle.fetching.remote import RemoteFile, Unavailable
from eegcp_ui.errors import RecordingError
from eegcp_ui.recording.header import Header, read_header

_HEADER_BYTES = 256 * 80  # the corpora have at most 65 signals
# A server need not say a file's size, and only the place of the records is wanted here.
_ASSUMED_BYTES = 2**20


@dataclass(frozen=True)
class Span:
    """Consecutive data records, and the bank's windows in them."""

    first: int
    stop: int
    rows: tuple[int, ...]


@dataclass(frozen=True)
class Download:
    url: str
    header: Header
    header_bytes: bytes
    spans: tuple[Span, ...]
    ranged: bool

    def byte_of(self, record: int) -> int:
        return self.header.data_offset + record * self.header.record_bytes

    @property
    def size_bytes(self) -> int:
        if not self.ranged:
            return self.byte_of(self.spans[-1].stop)
        return sum(span.stop - span.first for span in self.spans) * self.header.record_bytes


def plan_download(bundle: Bundle, url: str, rows: list[int]) -> Download:
    with closing(RemoteFile(url)) as remote:
        beginning = remote.read(0, _HEADER_BYTES)
    try:
        header = read_header(BytesIO(beginning), _ASSUMED_BYTES)
    except RecordingError:
        header = None
    if not header or not header.signals:
        raise Unavailable("what the server sent is no EDF recording")
    seconds, spans = bundle.bank.seconds, list[Span]()
    for row in sorted(rows, key=seconds.__getitem__):
        first = max(0, floor((seconds[row] - MARGIN_S) / header.record_s))
        stop = ceil((seconds[row] + bundle.card.input.window_s + MARGIN_S) / header.record_s)
        if first < header.n_records_claimed:
            stop = min(stop, header.n_records_claimed)
        if spans and first <= spans[-1].stop:
            spans[-1] = Span(spans[-1].first, stop, (*spans[-1].rows, row))
        else:
            spans.append(Span(first, stop, (row,)))
    return Download(url, header, beginning[: header.data_offset], tuple(spans), remote.ranged)
