"""Asks for a recording: from the folder, by upload, or simulated."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import streamlit as st

from eegcp_ui.app import bundles, session
from eegcp_ui.app.access import GRANT, within_folder
from eegcp_ui.app.text import encodable, plain, show_error
from eegcp_ui.app.view import View
from eegcp_ui.errors import EegcpError
from eegcp_ui.review.analysis import DEFAULT_MODEL
from eegcp_ui.review.batch import is_recording
from eegcp_ui.review.calibration import Rule
from eegcp_ui.review.library import Library
from eegcp_ui.review.marks import MarkBook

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
            attempt(path.name, lambda: session.open_path(within_folder(path)))


def _browse() -> Path | None:
    """Lists the folder. Gives the path that was just typed, if any."""
    folder: Path = st.session_state.get("folder", GRANT.folder)
    shown = folder.relative_to(GRANT.folder.parent if GRANT.folder.name else GRANT.folder)
    typed = st.text_input(
        f"In **{plain(shown)}**: filter the list, or type a path",
        key=f"typed {encodable(folder)}",
        on_change=lambda: st.session_state.update(entered=True),
    )
    typed = typed.strip().strip('"')
    if st.session_state.pop("entered", False) and is_recording(path := Path(typed)):
        with suppress(RuntimeError):  # "~copy.edf" names no user's home
            path = path.expanduser()
        return folder / path
    entries = [e for e in _entries(folder) if typed.casefold() in e.name.casefold()]
    with st.container(height=260, gap=None):
        if folder != GRANT.folder:
            _folder_button("Up one folder", folder.parent, ":material/arrow_upward:")
        for entry in filter(Path.is_dir, entries[:_MOST_LISTED]):
            _folder_button(plain(entry.name), entry, ":material/folder:")
        if files := [entry for entry in entries[:_MOST_LISTED] if not entry.is_dir()]:
            library, basis = _library()
            st.fragment(_files, run_every=1 if library.attend(files) else None)(files, library, {})
        if len(entries) > _MOST_LISTED:
            st.caption(f"Filter to see the other {len(entries) - _MOST_LISTED}.")
        elif not entries:
            st.caption("No recordings here. `eegcp view FOLDER` opens another folder.")
    if files:
        st.caption(basis)
    return None


def _library() -> tuple[Library, str]:
    """The one for the model, method and α with which a file would open, and those in words."""
    desk, model = session.desk(), session.model()
    view = desk.view if desk else View()
    if model == session.DEMO_MODEL:
        model = bundles.first_choice() or DEFAULT_MODEL
    bundle, chosen = bundles.bundle_for(model), view.comparison
    options = (chosen.score, chosen.by_class) if chosen.model == model else ()
    rules = tuple(Rule.of(bundle, method, *options) for method in chosen.methods)
    settings = (bundle, rules, view.alpha)
    if st.session_state.get("library", (None,))[0] != settings:
        st.session_state["library"] = (settings, Library(*settings))
    basis = f"Episodes by the model {plain(model)}, with {rules[-1].title} at α = {view.alpha:g}."
    return st.session_state["library"][1], basis


def _files(files: list[Path], library: Library, refusals: dict[Path, str]) -> None:
    """Drawn again each second while counts are to come, which is what keeps the library going."""
    library.attend(files)
    book, rows = MarkBook(), st.container(gap=None)
    for path in files:
        with rows.container(horizontal=True, vertical_alignment="center"):
            chosen = st.button(plain(path.name), type="tertiary", icon=":material/earthquake:")
            st.caption(plain(library.describe(path, book)), text_alignment="right")
        if chosen:
            try:
                session.open_path(within_folder(path))
            except EegcpError as error:
                refusals[path] = f"{path.name}: {error}"
            else:
                st.rerun()
        if path in refusals:
            rows.error(plain(refusals[path]))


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
