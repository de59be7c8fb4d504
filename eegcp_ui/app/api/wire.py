"""How queries come in and answers go out."""

import json
from collections.abc import Callable
from typing import Any, get_type_hints

import numpy as np
from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from eegcp_ui.app.desk import require_desk
from eegcp_ui.app.text import encodable
from eegcp_ui.errors import EegcpError


def route(path: str, endpoint: Callable[..., Any], method: str = "GET") -> Route:
    """The endpoint's `query` argument, if it has one, is a pydantic model, sent as JSON.

    A GET has it in `q`. A POST has it in the body, which keeps what readers type out of URLs.
    """
    model = get_type_hints(endpoint).get("query")

    async def receive(request: Request) -> Response:
        text = await request.body() if method == "POST" else request.query_params.get("q", "")
        return await run_in_threadpool(answer, request.path_params["desk"], text)

    def answer(token: str, text: str | bytes) -> Response:
        try:
            desk = require_desk(token)
            result = endpoint(desk, model.model_validate_json(text)) if model else endpoint(desk)
        except ValidationError:
            result = PlainTextResponse("The page asked for something invalid: reload it.", 400)
        except EegcpError as error:
            result = PlainTextResponse(encodable(error), 409)
        except OSError as error:
            result = PlainTextResponse(f"A file cannot be read or written: {error.strerror}.", 409)
        response = result if isinstance(result, Response) else JSONResponse(result)
        response.headers["Cache-Control"] = "no-store"  # EEG stays out of the browser's cache
        response.headers["Content-Encoding"] = "identity"  # gzip would cost more than it saves
        return response

    return Route(path, receive, methods=[method])


def packed(content: Any) -> Response:
    """JSON whose uint8 and float32 arrays follow it as bytes. See `getPacked` in requests.js."""
    tail = bytearray()

    def place(array: np.ndarray[Any, Any]) -> dict[str, Any]:
        offset = len(tail)
        tail.extend(array.tobytes() + bytes(-array.nbytes % 4))
        return {"dtype": array.dtype.name, "offset": offset, "size": array.size}

    head = json.dumps(content, default=place, allow_nan=False).encode()
    head += b" " * (-len(head) % 4)  # typed arrays must start on a multiple of their width
    body = len(head).to_bytes(4, "little") + head + tail
    return Response(body, media_type="application/octet-stream")
