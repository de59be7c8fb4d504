"""Takes a label file for the open recording, and gives each method's coverage of it."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from eegcp_ui.app.desk import Desk
from eegcp_ui.app.table import show_table
from eegcp_ui.app.text import plain, show_error
from eegcp_ui.errors import EegcpError
from eegcp_ui.recording.labels import Label, class_of, read_labels
from eegcp_ui.review import listing
from eegcp_ui.review.findings import Review
from eegcp_ui.review.truth import coverage_rows


def show(desk: Desk, review: Review) -> None:
    analysis = review.analysis
    _take_labels(desk)
    truth = desk.truth(analysis)
    labels = desk.labels_for(analysis.card.classes)
    strange = sorted(
        n for n in {it.name for it in labels} if class_of(n, analysis.card.classes) < 0
    )
    if strange:
        listed = ", ".join(name[:40] for name in strange[:8]) + ", …" * (len(strange) > 8)
        st.warning(
            plain(
                f"These names are no class of this model, so their windows do not count: {listed}"
            )
        )
    if not (rows := coverage_rows(analysis, truth, review.alpha)):
        st.write("No window has a label. With labels, the ribbons show each set that misses.")
        return
    st.write(
        f"{listing.counted(len(labels), 'label')}. The share of windows whose set holds theirs:"
    )
    show_table(
        desk, "Coverage", ("Class", "Windows", *(rule.title for rule in analysis.rules)), rows
    )
    rest = f"Time under no label counts as {analysis.card.background}. " * bool(
        analysis.card.background
    )
    marked = " Marked windows do not count." * bool(analysis.basis.personal)
    st.caption(plain(f"{rest}A window with bad signal counts as missed.{marked}"))


def _take_labels(desk: Desk) -> None:
    state, source = st.session_state, f"label file {desk.token}"
    # A new key after each file, or a browser would ignore the same file once it is put right.
    key = f"label upload {state.get('label uploads', 0)}"

    def take() -> None:
        state["label uploads"] = state.get("label uploads", 0) + 1
        try:
            if upload := state[key]:
                desk.labels = _read_upload(desk, upload.name, upload.getvalue())
                state[source] = upload.name
        except EegcpError as error:
            state["label refusal"] = str(error)

    def drop() -> None:
        desk.labels = state[source] = None

    st.file_uploader(
        "A spreadsheet of start, end and label; a BIDS or SzCORE TSV; EDF+ annotations; "
        "TUSZ `.csv_bi`; TUEV `.rec`; or a CHB-MIT summary",
        key=key,
        on_change=take,
    )
    if refusal := state.pop("label refusal", None):
        show_error(refusal)
    if state.get(source):
        st.button(f"Stop using {plain(state[source])}", on_click=drop)
    else:
        st.caption(
            "Until one is uploaded, labels come from beside the recording or from within it."
        )


def _read_upload(desk: Desk, name: str, content: bytes) -> tuple[Label, ...]:
    # A table of many recordings knows this one by its own name, which an upload is not kept under.
    recording = replace(desk.recording, path=Path(desk.name))
    try:
        with TemporaryDirectory(prefix="eegcp-") as folder:
            path = Path(folder) / Path(name).name
            path.write_bytes(content)
            return read_labels(path, recording)
    except OSError as error:
        raise EegcpError(f"The file cannot be kept for reading: {error.strerror}.") from None
