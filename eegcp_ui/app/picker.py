"""Asks for a recording: from the folder, by upload, or simulated."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from eegcp_ui.app import session
from eegcp_ui.app.access import GRANT, within_folder
from eegcp_ui.app.text import plain, show_error
from eegcp_ui.errors import EegcpError
from eegcp_ui.review.batch import is_recording

_MOST_LISTED = 60


def show() -> None:
    messages = st.empty()

    def attempt(name: str, opening: Callable[[], None]) -> None:
        try:
            opening()
        except EegcpError as error:
            with messages:
                show_error(f"{name}: {error}")
        else:
            st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
            st.rerun()

    if refusal := st.session_state.get("refusal"):
        st.session_state["refusal"] = None
        with messages:
            show_error(refusal)
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Upload a file", anchor=False)
        upload = st.file_uploader(
            "EDF, EDF+ or BDF. It stays on this computer; open longer files from the folder.",
            key=f"upload {st.session_state.get('uploads', 0)}",  # a new key frees the last file
        )
        if upload:
            attempt(upload.name, lambda: session.open_upload(upload.name, upload.getbuffer()))
        st.subheader("No EEG at hand?", anchor=False)
        st.caption("Ten minutes of simulated EEG, with a model trained on simulated patients.")
        if st.button("Open a simulated recording", type="primary"):
            attempt("simulated.edf", session.open_demo)
    with right:
        st.subheader("Open from the folder", anchor=False)
        if path := _browse():
            attempt(Path(path).name, lambda: session.open_path(within_folder(path)))


def _browse() -> Path | str | None:
    """The file that was just chosen or typed, if any."""
    folder: Path = st.session_state.get("folder", GRANT.folder)
    shown = folder.relative_to(GRANT.folder.parent if GRANT.folder.name else GRANT.folder)
    typed = st.text_input(
        f"In **{plain(shown)}**: filter the list, or type a path", key=f"typed {folder}"
    )
    typed = typed.strip().strip('"')
    if is_recording(Path(typed)) and st.session_state.get("tried") != typed:
        st.session_state["tried"] = typed
        return folder / Path(typed).expanduser()
    entries = [e for e in _entries(folder) if typed.casefold() in e.name.casefold()]
    chosen = None
    with st.container(height=260, gap=None):
        if folder != GRANT.folder:
            _folder_button("Up one folder", folder.parent, ":material/arrow_upward:")
        for entry in entries[:_MOST_LISTED]:
            if entry.is_dir():
                _folder_button(plain(entry.name), entry, ":material/folder:")
            elif st.button(plain(entry.name), type="tertiary", icon=":material/earthquake:"):
                chosen = entry
        if len(entries) > _MOST_LISTED:
            st.caption(f"Filter to see the other {len(entries) - _MOST_LISTED}.")
        elif not entries:
            st.caption("No recordings here. `eegcp view FOLDER` opens another folder.")
    return chosen


def _folder_button(label: str, folder: Path, icon: str) -> None:
    st.button(
        label,
        type="tertiary",
        icon=icon,
        on_click=st.session_state.update,
        kwargs={"folder": folder},
    )


def _entries(folder: Path) -> list[Path]:
    """Folders, then recordings, leaving out links that lead outside."""
    try:
        entries = [
            entry
            for entry in within_folder(folder).iterdir()
            if not entry.name.startswith(".")
            and (entry.is_dir() or is_recording(entry))
            and entry.resolve().is_relative_to(GRANT.folder)
        ]
    except OSError as error:
        show_error(f"The folder cannot be read: {error.strerror}.")
        return []
    return sorted(entries, key=lambda entry: (not entry.is_dir(), entry.name.casefold()))
