"""Which desk a browser tab is at, and the ways to open another."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from eegcp_ui.app import bundles
from eegcp_ui.app.access import GRANT
from eegcp_ui.app.desk import Desk, find_desk
from eegcp_ui.app.view import Comparison, View
from eegcp_ui.errors import EegcpError
from eegcp_ui.recording import open_recording
from eegcp_ui.review.analysis import DEFAULT_MODEL

DEMO_MODEL = "events-simulated"


def desk() -> Desk | None:
    """The open recording (`.recording`), its settings (`.view`) and its sets (`.analysis()`)."""
    return find_desk(st.session_state.get("desk") or st.query_params.get("desk"))


def begin() -> None:
    """Open the command line's file in a new tab, and keep the desk in the address for a reload."""
    if not desk() and GRANT.file and "refusal" not in st.session_state:
        try:
            open_path(GRANT.file)
        except EegcpError as error:
            st.session_state["refusal"] = f"{GRANT.file.name}: {error}"
    if current := desk():
        st.session_state["desk"] = current.token
        if st.query_params.get("desk") != current.token:  # a change of page drops it
            st.query_params["desk"] = current.token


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
    _open(path, path.name, None)


def open_upload(name: str, content: memoryview) -> None:
    _open_temporary(name, lambda path: path.write_bytes(content))


def open_demo() -> None:
    from eegcp_ui.corpora.simulator.demo import write_demo

    _open_temporary("simulated.edf", write_demo, DEMO_MODEL)


def _open_temporary(name: str, write: Callable[[Path], object], model: str | None = None) -> None:
    folder = TemporaryDirectory(prefix="eegcp-")
    path = Path(folder.name) / "recording.edf"  # a file's own name may be the patient's
    try:
        write(path)
        _open(path, name, folder, model)
    except BaseException as error:
        folder.cleanup()
        if isinstance(error, OSError):
            raise EegcpError(f"The file cannot be kept for reading: {error.strerror}.") from None
        raise


def _open(
    path: Path, name: str, upload: TemporaryDirectory[str] | None, wanted: str | None = None
) -> None:
    recording, before = open_recording(path, require_eeg=False), desk()
    view = before.view.for_another_recording() if before else View()
    chosen = wanted or model()
    if chosen == DEMO_MODEL and not recording.simulated and bundles.first_choice() != chosen:
        chosen = bundles.first_choice() or DEFAULT_MODEL  # the demo's must not slip onto real EEG
    if chosen != view.comparison.model:
        view.comparison = Comparison(model=chosen, methods=view.comparison.methods)
    st.session_state["desk"] = Desk(recording, name, view, upload).token
    st.session_state["refusal"] = None
    if before:
        before.close()
