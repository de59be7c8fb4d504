"""The frame around every page."""

from importlib import import_module
from pathlib import Path

import streamlit as st

from eegcp_ui.app import session
from eegcp_ui.app.text import show_error
from eegcp_ui.errors import EegcpError
from eegcp_ui.folders import ASSETS

# Module in `pages` → title. The first is the page that opens.
PAGES = {
    "review": "Review",
    "episodes": "Episodes",
    "compare": "Compare methods",
    "learn": "Learn",
    "models": "Models",
}


def show() -> None:
    st.set_page_config(page_title="eegcp", page_icon=ASSETS / "icon.svg", layout="wide")
    st.logo(ASSETS / "logo.svg")
    st.html(Path(__file__).parent / "static" / "frame.css")
    names = [n for n in PAGES if (Path(__file__).parent / "pages" / f"{n}.py").exists()]
    chosen = st.navigation([page(name) for name in names], position="top")
    try:
        session.begin()
        chosen.run()
    except EegcpError as error:
        show_error(error)


def page(name: str) -> st.Page:
    def run() -> None:
        # Imported here, so that opening one page does not wait for the others' libraries.
        import_module(f"eegcp_ui.app.pages.{name}").show()

    return st.Page(run, title=PAGES[name], url_path=name, default=name == next(iter(PAGES)))
