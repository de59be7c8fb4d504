"""What the dashboard may reach, and who may reach the dashboard."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from eegcp_ui.bundle import load_bundle, shipped_bundles
from eegcp_ui.errors import EegcpError


@dataclass
class Grant:
    """What the command line named."""

    folder: Path = field(default_factory=lambda: Path.cwd().resolve())
    file: Path | None = None
    bundles: tuple[Path, ...] = ()  # beside the shipped ones
    model: str | Path | None = None  # the one to begin with


GRANT = Grant()


def grant(path: Path, models: Sequence[str]) -> None:
    path = path.resolve()
    GRANT.folder, GRANT.file = (path, None) if path.is_dir() else (path.parent, path)
    _find_corpora()
    sources = [name if name in shipped_bundles() else Path(name).resolve() for name in models]
    for source in sources:
        load_bundle(source)  # so that a bad one is refused in the terminal
    GRANT.bundles = tuple(source for source in sources if isinstance(source, Path))
    GRANT.model = sources[0] if sources else None


def _find_corpora() -> None:
    """A folder of corpora around the granted one gives the neighbours their waveforms."""
    for folder in [GRANT.folder, *GRANT.folder.parents][:3]:
        if any(folder.glob("*/manifest.csv")):
            os.environ.setdefault("EEGCP_CORPORA", str(folder))


def within_folder(path: Path | str) -> Path:
    """`path`, taken from the granted folder, unless `..` or a link leads out of that folder."""
    resolved = (GRANT.folder / path).resolve()
    if not resolved.is_relative_to(GRANT.folder):
        raise EegcpError(
            "That path is outside the folder that eegcp was started with; "
            "start it with `eegcp view FOLDER` to read from another."
        )
    return resolved


class OwnPagesOnly:
    """Refuses a foreign Host or Origin. Streamlit checks them for its WebSocket alone."""

    def __init__(self, app: ASGIApp) -> None:
        hosts = st.get_option("server.allowedHosts") or ["localhost", "127.0.0.1"]
        self._app = TrustedHostMiddleware(app, allowed_hosts=hosts)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(raw=scope.get("headers", []))
        if "origin" not in headers or urlsplit(headers["origin"]).netloc == headers.get("host"):
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await PlainTextResponse("Foreign origin", status_code=403)(scope, receive, send)
