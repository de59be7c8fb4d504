"""The endpoint for exports."""

from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from starlette.responses import Response

from eegcp_ui.app.api.sets import ModelQuery
from eegcp_ui.app.desk import Desk
from eegcp_ui.app.view import Alpha
from eegcp_ui.errors import EegcpError
from eegcp_ui.review.exports import EXPORTS


class ExportQuery(ModelQuery):
    name: str
    alpha: Alpha


def export(desk: Desk, query: ExportQuery) -> Response:
    job, kind = desk.analysis(query.comparison), EXPORTS.get(query.name)
    if kind is None or job.share_done < 1:
        raise EegcpError("Sets can be exported once the analysis is complete.")
    with TemporaryDirectory(prefix="eegcp-") as folder:
        path = Path(folder) / f"export{kind.suffix}"
        kind.write(desk.review(query.alpha, query.comparison), path)
        content = path.read_bytes()
    name = quote(Path(desk.name).stem + kind.suffix, safe="")
    headers = {"Content-Disposition": f"attachment; filename*=utf-8''{name}"}
    return Response(content, headers=headers, media_type="application/octet-stream")
