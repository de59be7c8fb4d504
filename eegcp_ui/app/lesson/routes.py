"""What the lesson's JavaScript fetches: its own files, and a step's scene at given settings."""

from pathlib import Path

from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from eegcp_ui.app.lesson.settings import Settings
from eegcp_ui.app.lesson.steps import STEPS


def scene(request: Request) -> JSONResponse:
    step = STEPS.get(request.path_params["step"])
    if step is None:
        raise HTTPException(404, "The lesson has no such step.")
    try:
        settings = Settings.model_validate_json(request.query_params.get("q", "{}"))
    except ValidationError as error:
        raise HTTPException(400, "The lesson's controls do not have those settings.") from error
    return JSONResponse(vars(step.scene(settings)))


ROUTES = [
    Mount("/static", StaticFiles(directory=Path(__file__).parent / "static")),
    Route("/scenes/{step}", scene),
]
