"""The endpoints for exports."""

from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from starlette.responses import Response

from eegcp_ui.app.api.sets import ModelQuery
from eegcp_ui.app.desk import Desk
from eegcp_ui.app.view import Alpha, Page
from eegcp_ui.errors import EegcpError
from eegcp_ui.recording.filters import Filters
from eegcp_ui.review.exports import EXPORTS
from eegcp_ui.review.findings import Review
from eegcp_ui.review.report import Choices, html_report


class ReviewQuery(ModelQuery):
    alpha: Alpha


class ExportQuery(ReviewQuery):
    name: str


def export(desk: Desk, query: ExportQuery) -> Response:
    if not (kind := EXPORTS.get(query.name)):
        raise EegcpError("There is no such export: reload the page.")
    with TemporaryDirectory(prefix="eegcp-") as folder:
        path = Path(folder) / f"export{kind.suffix}"
        kind.write(_complete(desk, query), path)
        return _attachment(path.read_bytes(), Path(desk.name).stem + kind.suffix)


class ReportQuery(ReviewQuery, Page):
    named: bool = False


def report(desk: Desk, query: ReportQuery) -> Response:
    """With the montage and filters that the reader has on screen."""
    filters = Filters(query.low_hz, query.high_hz, query.notch_hz)
    choices = Choices(query.montage, filters, desk.name if query.named else None)
    html = html_report(_complete(desk, query), desk.overview.work, choices)
    stem = Path(desk.name).stem if query.named else "eeg"
    return _attachment(html.encode(errors="replace"), f"{stem}_report.html")


def _complete(desk: Desk, query: ReviewQuery) -> Review:
    if desk.analysis(query.comparison).share_done < 1:
        raise EegcpError("Sets can be exported once the analysis is complete.")
    return desk.review(query.alpha, query.comparison)


def _attachment(content: bytes, name: str) -> Response:
    disposition = f"attachment; filename*=utf-8''{quote(name, safe='', errors='replace')}"
    headers = {"Content-Disposition": disposition}
    return Response(content, headers=headers, media_type="application/octet-stream")
