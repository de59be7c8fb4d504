"""Which desk a browser tab is at, and the ways to open another."""

import threading
from functools import cache
from pathlib import Path

import streamlit as st

from eegcp_ui.app import bundles, exposure, scratch
from eegcp_ui.app.access import GRANT
from eegcp_ui.app.desk import Desk, Visitor, find_desk
from eegcp_ui.app.view import Comparison, View
from eegcp_ui.errors import EegcpError
from eegcp_ui.recording import open_recording
from eegcp_ui.review.analysis import DEFAULT_MODEL
from eegcp_ui.review.marks import MarkBook

DEMO_MODEL = "events-simulated"
_DEMO_LOCK = threading.Lock()


def desk() -> Desk | None:
    """The open recording (`.recording`), its settings (`.view`) and its sets (`.analysis()`)."""
    found = find_desk(st.session_state.get("desk") or st.query_params.get("desk"))
    return found if found and found.visitor.account == exposure.signed_in() else None


def begin() -> None:
    """Open what a new tab begins with, and keep the desk in the address for a reload."""
    if not desk() and GRANT.classroom:
        open_demo()
    elif not desk() and GRANT.file and "refusal" not in st.session_state:
        try:
            open_path(GRANT.file)
        except EegcpError as error:
            st.session_state["refusal"] = f"{GRANT.file.name}: {error}"
    if current := desk():
        st.session_state["desk"] = current.address
        if st.query_params.get("desk") != current.address:  # a change of page drops it
            st.query_params["desk"] = current.address


def model() -> str:
    """The name of the chosen bundle, whether or not a recording is open."""
    if current := desk():
        return current.view.comparison.model
    return str(st.session_state.get("model") or bundles.first_choice() or DEFAULT_MODEL)


def choose_model(name: str) -> None:
    st.session_state["model"] = name
    if current := desk():
        current.view.comparison = Comparison(model=name, methods=current.view.comparison.methods)


def open_path(path: Path) -> None:
    _open(path, path.name)


def open_upload(name: str, content: memoryview) -> None:
    path = scratch.new_path(".edf")
    try:
        path.write_bytes(content)
        _open(path, name, uploaded=True)
    except (EegcpError, OSError) as error:
        path.unlink(missing_ok=True)
        if isinstance(error, OSError):
            raise EegcpError(f"The upload cannot be kept: {error.strerror}.") from None
        raise


def open_demo() -> None:
    with _DEMO_LOCK:  # a room's visitors arrive together
        path = _demo()
    _open(path, "simulated.edf", DEMO_MODEL)


@cache
def _demo() -> Path:
    from eegcp_ui.corpora.simulator.demo import write_demo

    write_demo(path := scratch.new_path(".edf"))
    return path


def _open(path: Path, name: str, wanted: str | None = None, uploaded: bool = False) -> None:
    recording, before = open_recording(path, require_eeg=False), desk()
    view = before.view.for_another_recording() if before else View()
    chosen = wanted or model()
    if chosen == DEMO_MODEL and not wanted and bundles.first_choice() != chosen:
        chosen = bundles.first_choice() or DEFAULT_MODEL  # the demo's must not slip onto real EEG
    if chosen != view.comparison.model:
        view.comparison = Comparison(model=chosen, methods=view.comparison.methods)
    visitor = before.visitor if before else _new_visitor()
    st.session_state["desk"] = Desk(recording, name, view, visitor, uploaded).address
    st.session_state["refusal"] = None
    if before:
        before.close()


def _new_visitor() -> Visitor:
    if GRANT.classroom:
        return Visitor("visitor", MarkBook(scratch.new_path(".sqlite")))
    account = exposure.signed_in()
    return Visitor(account, account=account) if account else Visitor()
