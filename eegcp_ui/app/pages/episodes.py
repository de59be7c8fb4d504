"""The Episodes page: what needs reading, what the reader has marked, and the labels."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import streamlit as st

from eegcp_ui.app import components, navigation, session
from eegcp_ui.app.desk import Desk
from eegcp_ui.app.text import plain, show_error
from eegcp_ui.bundle.card import ALPHAS
from eegcp_ui.errors import EegcpError
from eegcp_ui.recording.labels import Label, class_of, read_labels
from eegcp_ui.review import listing
from eegcp_ui.review.analysis import Analysis
from eegcp_ui.review.findings import Finding, Review
from eegcp_ui.review.job import Job
from eegcp_ui.review.truth import coverage_rows

ROWS = 15
_ORDERS: dict[str, Callable[[Finding], tuple[float, ...]]] = {
    "Time": lambda finding: (finding.episode.start_s,),
    "Confidence": lambda finding: (-finding.episode.confidence,),
    "Doubt": lambda finding: (-finding.episode.doubt, finding.episode.confidence),
}

T = TypeVar("T")


def show() -> None:
    desk = session.desk()
    if desk is None:
        st.info("Open a recording on the Review page, and its episodes are listed here.")
        return
    if st.session_state.pop("row chosen", False):
        st.switch_page(navigation.page("review"))
    job = desk.analysis()
    complete = job.share_done == 1
    words, slider = st.columns([3, 1], gap="large")
    desk.view.alpha = round(
        slider.slider(
            "α, the share of windows whose set may miss",
            ALPHAS[0],
            ALPHAS[-1],
            desk.view.alpha,
            key=f"α {desk.token}",
        ),
        2,
    )
    review = desk.review(desk.view.alpha)
    with words:
        simulated = " · simulated EEG" * desk.recording.simulated
        simulated += " · model trained on simulated EEG" * review.analysis.card.simulated
        st.markdown(f"**{plain(desk.name)}**{simulated}: {listing.tally(review)}")
        if complete:
            st.markdown(listing.workload(review))
            st.caption(plain(listing.hidden(review)))
        else:
            _progress(job)
    findings, marks, labels = st.tabs(
        ["Episodes", "Marks", "Labels"], on_change="rerun", key="episodes tab"
    )
    for tab, draw in ((findings, _findings), (marks, _marks), (labels, _labels)):
        if tab.open:
            with tab:
                draw(desk, review)


@st.fragment(run_every=1)
def _progress(job: Job[Analysis]) -> None:
    if job.share_done == 1:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        state = plain(job.error) if job.error else "Analysing" if job.running else "Stopped"
        st.progress(job.share_done, f"{state}: the list is not complete.")
        if st.button("List what is found so far" if job.running else "Resume"):
            job.resume()
            st.rerun()


def _findings(desk: Desk, review: Review) -> None:
    kinds = {
        "All": [*review.episodes, *review.unsure],
        "Episodes": review.episodes,
        "Unsure": review.unsure,
    }
    bar = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
    with bar:
        kind, order = _choice("Show", list(kinds)), _choice("Sort by", list(_ORDERS))
        open_only = st.checkbox("Unreviewed only", key="unreviewed", persist_state="session")
        found = [f for f in kinds[kind] if f.verdict == "unreviewed" or not open_only]
        shown = _paged(sorted(found, key=_ORDERS[order]), f"{desk.token} {kind} {order}")
    if not shown:
        st.write("Nothing to list with these settings.")
        return
    half_s = review.analysis.spec.step_s / 2  # from an episode's start to its first window's middle
    spans = [(f.episode.start_s + half_s, f.episode.stop_s) for f in shown]
    _table(desk, "Episodes", listing.FINDING_COLUMNS, listing.finding_rows(review, shown), spans)
    st.caption(f"Choose a row to read it. {listing.GLOSSARY}")


def _marks(desk: Desk, review: Review) -> None:
    if not review.marks:
        st.write("No marks yet. On the Review page, C and X give a verdict, and M marks a span.")
        return
    shown = _paged(sorted(review.marks, key=lambda mark: mark.start_s), f"{desk.token} marks")
    rows = [listing.mark_row(desk.recording, mark) for mark in shown]
    spans = [
        (mark.start_s + min(0.5, (mark.stop_s - mark.start_s) / 2), mark.stop_s) for mark in shown
    ]
    _table(desk, "Marks", listing.MARK_COLUMNS, rows, spans)
    st.caption("Where marks overlap, the later one counts.")


def _labels(desk: Desk, review: Review) -> None:
    analysis = review.analysis
    upload = st.file_uploader(
        "A spreadsheet of start, end and label; a BIDS or SzCORE TSV; EDF+ annotations; "
        "TUSZ `.csv_bi`; TUEV `.rec`; or a CHB-MIT summary",
        key=f"labels {desk.token}",
        on_change=setattr,
        args=(desk, "labels", None),  # so a file that is removed or refused leaves none behind
    )
    try:
        if upload:
            desk.labels = _read_upload(desk, upload.name, upload.getvalue())
        truth = desk.truth(analysis)
    except EegcpError as error:
        show_error(error)
        return
    labels = desk.labels or ()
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
    _table(desk, "Coverage", ("Class", "Windows", *(rule.title for rule in analysis.rules)), rows)
    rest = f"Time under no label counts as {analysis.card.background}. " * bool(
        analysis.card.background
    )
    marked = " Marked windows do not count." * bool(analysis.basis.personal)
    st.caption(plain(f"{rest}A window with bad signal counts as missed.{marked}"))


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


def _choice(label: str, options: list[str]) -> str:
    return st.segmented_control(
        label, options, default=options[0], required=True, key=label, persist_state="session"
    )


def _paged(items: list[T], key: str) -> list[T]:
    pages = math.ceil(len(items) / ROWS)
    page = st.pagination(pages, key=f"page {key}", persist_state="session") if pages > 1 else 1
    return items[(page - 1) * ROWS : page * ROWS]


def _table(
    desk: Desk,
    title: str,
    columns: Sequence[str],
    rows: Sequence[Sequence[str]],
    spans: Sequence[tuple[float, float]] = (),
) -> None:
    """Choosing a row opens the Review page at the start of its span."""
    view, key = desk.view, f"table {title}"

    def choose() -> None:
        time_s = float(st.session_state[key]["choose"])
        last_s = math.ceil(desk.recording.duration_s - view.page_s)
        start_s = max(0, min(last_s, round(time_s - 0.35 * view.page_s)))
        desk.view = desk.view.model_copy(
            update={"start_s": start_s, "selected_s": time_s, "zoom": None}
        )
        st.session_state["row chosen"] = True

    here = (place for place, (low, high) in enumerate(spans) if low <= view.selected_s <= high)
    data = {
        "title": title,
        "columns": columns,
        "rows": rows,
        "values": [start_s for start_s, _ in spans] or None,
        "chosen": next(here, None),
    }
    components.mount("/api/static/table/table.js", data, key=key, choose=choose)
