"""The Review page: the viewer, or a way to open a recording."""

import streamlit as st

from eegcp_ui.app import bundles, components, picker, session
from eegcp_ui.app.access import GRANT

_VIEWER = "/api/static/viewer/viewer.js"


def show() -> None:
    desk = session.desk()
    if desk is None:
        _welcome()
        components.mount(_VIEWER, {}, key="viewer's modules")
        bundles.warm_up(session.model())
        return
    components.mount(
        _VIEWER,
        {"api": f"/api/desks/{desk.token}"},
        key="viewer",
        open=lambda: st.session_state.update(choosing=True),
    )
    if not st.session_state.pop("choosing", False):
        return
    if GRANT.classroom:
        st.toast("A classroom has only the simulated recording.")
    else:
        st.dialog("Open a recording", width="large", on_dismiss="rerun")(picker.show)()


def _welcome() -> None:
    with st.container(horizontal_alignment="center"), st.container(width=1000):
        st.title("Review EEG with honest uncertainty", anchor=False)
        st.write(
            "For each window, eegcp gives a **set** of labels that aims to hold the true one, "
            "and shows the calibration windows that justify it. Open a recording to begin."
        )
        picker.show()
