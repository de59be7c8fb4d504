"""The web server: Streamlit, with routes from which components fetch without a rerun."""

import os
import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from streamlit.web.bootstrap import load_config_options
from threadpoolctl import threadpool_limits

from eegcp_ui.app import exposure, navigation, scratch
from eegcp_ui.app.api import routes
from eegcp_ui.app.desk import close_desks
from eegcp_ui.app.lesson import routes as lesson_routes
from eegcp_ui.errors import EegcpError
from eegcp_ui.folders import ASSETS


class _Modules(StaticFiles):
    """The browser asks again for each, so that an upgrade never meets last week's script."""

    def file_response(self, *arguments: Any, **options: Any) -> Any:
        response = super().file_response(*arguments, **options)
        response.headers["Cache-Control"] = "no-cache"
        return response


ROUTES = [
    Mount("/api/static", _Modules(directory=Path(__file__).parent / "static")),
    Mount("/api/desks/{desk}", routes=routes.ROUTES),
    Mount("/api/lesson", routes=lesson_routes.ROUTES),
]
MIDDLEWARE = [Middleware(exposure.OwnPagesOnly)]


def draw() -> None:
    """What Streamlit runs for each tab, and again whenever a widget changes."""
    navigation.show()


@asynccontextmanager
async def lifespan(_: st.App, open_browser: bool = False) -> AsyncIterator[None]:
    exposure.check_exposure()
    scratch.remove_abandoned()
    # Half the cores stay free for paging. torch and SciPy, imported later, read the environment.
    threads = os.environ.setdefault("OMP_NUM_THREADS", str(max(1, (os.cpu_count() or 1) // 2)))
    threadpool_limits(int(threads))
    if open_browser:
        address = f"http://{st.get_option('server.address')}:{st.get_option('server.port')}"
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    try:
        yield
    finally:
        close_desks()
        scratch.remove()


def serve(host: str | None, port: int | None, open_browser: bool) -> None:
    """Serve what `access.GRANT` names, until interrupted."""
    with (ASSETS.parent / ".streamlit" / "config.toml").open("rb") as file:
        options = dict(_dotted(tomllib.load(file)))
    if port is not None:
        options["server.port"] = port
    if host in ("0.0.0.0", "::", "*", ""):
        raise EegcpError("--host takes the name or address by which others reach this computer.")
    if host:
        options |= {"server.address": host, "server.allowedHosts": [host.lower()]}
    # Checked now as well as at start-up, so that a refusal is one line and no port is opened.
    load_config_options(options)
    exposure.check_exposure()
    started = partial(lifespan, open_browser=open_browser)
    st.App(draw, routes=ROUTES, middleware=MIDDLEWARE, lifespan=started).run(config=options)


def _dotted(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
