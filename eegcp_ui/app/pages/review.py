"""The Review page: the viewer, or a way to open a recording."""

import streamlit as st

from eegcp_ui.app import components, picker, session


def show() -> None:
    desk = session.desk()
    if desk is None:
        _welcome()
        return
    components.mount(
        "/api/static/viewer/viewer.js",
        {"api": f"/api/desks/{desk.token}"},
        key="viewer",
        open=lambda: st.session_state.update(choosing=True),
    )
    if st.session_state.pop("choosing", False):
        st.dialog("Open a recording", width="large")(picker.show)()


def _welcome() -> None:
    with st.container(horizontal_alignment="center"), st.container(width=1000):
        st.title("Review EEG with honest uncertainty", anchor=False)
        st.write(
            "For each window, eegcp gives a **set** of labels that aims to hold the true one, "
            "and shows the calibration windows that justify it. Open a recording to begin."
        )
        picker.show()
