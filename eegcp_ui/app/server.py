"""The web server: Streamlit, with routes from which components fetch without a rerun."""

import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from eegcp_ui.app import access, navigation
from eegcp_ui.app.api import routes
from eegcp_ui.app.lesson import routes as lesson_routes
from eegcp_ui.folders import ASSETS

ROUTES = [
    Mount("/api/static", StaticFiles(directory=Path(__file__).parent / "static")),
    Mount("/api/desks/{desk}", routes=routes.ROUTES),
    Mount("/api/lesson", routes=lesson_routes.ROUTES),
]
MIDDLEWARE = [Middleware(access.OwnPagesOnly)]


def draw() -> None:
    """What Streamlit runs for each tab, and again whenever a widget changes."""
    navigation.show()


def serve(port: int | None, open_browser: bool) -> None:
    """Serve what `access.GRANT` names, until interrupted."""

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        if open_browser:
            address = f"http://127.0.0.1:{st.get_option('server.port')}"
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        yield

    with (ASSETS.parent / ".streamlit" / "config.toml").open("rb") as file:
        options = dict(_dotted(tomllib.load(file)))
    if port is not None:
        options["server.port"] = port
    st.App(draw, routes=ROUTES, middleware=MIDDLEWARE, lifespan=lifespan).run(config=options)


def _dotted(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
