"""The frame around every page."""

from importlib import import_module
from pathlib import Path

import streamlit as st

from eegcp_ui.app import exposure, session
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
    chosen = st.navigation([page(name) for name in PAGES], position="top")
    if exposure.needs_sign_in() and not exposure.signed_in():
        st.write("This server holds recordings of patients.")
        st.button("Sign in", type="primary", on_click=st.login)
        return
    try:
        session.begin()
        chosen.run()
    except (EegcpError, OSError) as error:
        show_error(error)


def page(name: str) -> st.Page:
    def run() -> None:
        # Imported here, so that opening one page does not wait for the others' libraries.
        import_module(f"eegcp_ui.app.pages.{name}").show()

    return st.Page(run, title=PAGES[name], url_path=name, default=name == next(iter(PAGES)))
