"""Fetches all that a bank lacks. Asking for one neighbour would tell of the patient on screen."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from eegcp_ui.bundle.bundle import Bundle
from eegcp_ui.bundle.fetching.kept import keep
from eegcp_ui.bundle.fetching.matching import matching_window
from eegcp_ui.bundle.fetching.origins import ORIGINS, AsCopied
from eegcp_ui.bundle.fetching.plan import Download, Span, plan_download
from eegcp_ui.bundle.fetching.remote import RemoteFile, Unavailable, check_address
from eegcp_ui.bundle.fetching.stock import take_stock
from eegcp_ui.errors import RecordingError
from eegcp_ui.recording import open_recording

MISMATCH = "they do not match their stored embeddings"

Report = Callable[[str, float], None]
Failures = dict[str, list[int]]  # bank rows, by a reason that completes "not fetched, as …"


@dataclass(frozen=True)
class Plan:
    bundle: Bundle
    downloads: tuple[Download, ...]
    failures: Failures

    @property
    def size_bytes(self) -> int:
        return sum(download.size_bytes for download in self.downloads)

    @property
    def windows(self) -> int:
        return sum(len(span.rows) for download in self.downloads for span in download.spans)


def plan_fetch(bundle: Bundle, base_url: str, report: Report) -> Plan:
    """Reads only headers, and keeps nothing."""
    check_address(base_url)
    stock = take_stock(bundle)
    downloads, failures = [], defaultdict(list, stock.lacking)
    for done, (path, rows) in enumerate(sorted(stock.wanted.items())):
        report(f"{bundle.card.name}: reading headers, to learn the size", done / len(stock.wanted))
        try:
            downloads.append(plan_download(bundle, f"{base_url.rstrip('/')}/{path}", rows))
        except Unavailable as error:
            failures[str(error)] += rows
    return Plan(bundle, tuple(downloads), dict(failures))


def run_fetch(plan: Plan, report: Report) -> Failures:
    """Keeps each window as it comes, and gives all that the bank still lacks."""
    failures = defaultdict(list, {reason: [*rows] for reason, rows in plan.failures.items()})
    size_bytes, done_bytes = plan.size_bytes, 0

    def received(count: int) -> None:
        nonlocal done_bytes
        done_bytes += count
        report(f"{plan.bundle.card.name}: fetching windows", min(1, done_bytes / size_bytes))

    for download in plan.downloads:
        with closing(RemoteFile(download.url, received)) as remote:
            for row, reason in _fetch_file(plan.bundle, download, remote):
                failures[reason].append(row)
    return dict(failures)


def _fetch_file(
    bundle: Bundle, download: Download, remote: RemoteFile
) -> Iterator[tuple[int, str]]:
    for place, span in enumerate(download.spans):
        try:
            records = remote.read(download.byte_of(span.first), download.byte_of(span.stop))
        except Unavailable as error:
            yield from ((row, str(error)) for rest in download.spans[place:] for row in rest.rows)
            return
        try:
            yield from ((row, MISMATCH) for row in _keep_span(bundle, download, span, records))
        except RecordingError:
            yield from ((row, "their part of the record cannot be read") for row in span.rows)


def _keep_span(bundle: Bundle, download: Download, span: Span, records: bytes) -> list[int]:
    """Gives the rows that do not match."""
    bank, first_s = bundle.bank, span.first * download.header.record_s
    with TemporaryDirectory(prefix="eegcp-") as folder:
        path = Path(folder, "excerpt.edf")
        # The reader believes a file's size over its header's count of records.
        path.write_bytes(download.header_bytes + records)
        source = AsCopied(open_recording(path), ORIGINS[bank.corpora[span.rows[0]]])
        windows = {
            row: matching_window(bundle, row, source, bank.seconds[row] - first_s)
            for row in span.rows
        }
    for row, window in windows.items():
        if window is not None:
            keep(bundle, row, window)
    return [row for row, window in windows.items() if window is None]
