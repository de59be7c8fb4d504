"""The Episodes page: what needs reading, what the reader has marked, and the labels."""

import math
from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from eegcp_ui.app import labelling, session
from eegcp_ui.app.desk import Desk
from eegcp_ui.app.table import show_table
from eegcp_ui.app.text import plain
from eegcp_ui.bundle.card import ALPHAS
from eegcp_ui.review import listing
from eegcp_ui.review.analysis import Analysis
from eegcp_ui.review.findings import Finding, Review
from eegcp_ui.review.job import Job

ROWS = 15
_ORDERS: dict[str, Callable[[Finding], tuple[float, ...]]] = {
    "Time": lambda finding: (finding.episode.start_s,),
    "Confidence": lambda finding: (-finding.episode.confidence,),
    "Doubt": lambda finding: (-finding.episode.doubt, abs(finding.episode.confidence - 0.5)),
}

T = TypeVar("T")


def show() -> None:
    desk = session.desk()
    if desk is None:
        st.info("Open a recording on the Review page, and its episodes are listed here.")
        return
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
        so_far = " so far" * (not complete)
        st.markdown(f"**{plain(desk.name)}**{simulated}: {listing.tally(review)}{so_far}")
        if complete:
            st.markdown(listing.workload(review))
            st.caption(plain(listing.hidden(review)))
        else:
            _progress(job)
    findings, marks, labels = st.tabs(
        ["Episodes", "Marks", "Labels"], on_change="rerun", key="episodes tab"
    )
    for tab, draw in ((findings, _findings), (marks, _marks), (labels, labelling.show)):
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
    show_table(
        desk, "Episodes", listing.FINDING_COLUMNS, listing.finding_rows(review, shown), spans
    )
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
    show_table(desk, "Marks", listing.MARK_COLUMNS, rows, spans)
    st.caption("Where marks overlap, the later one counts.")


def _choice(label: str, options: list[str]) -> str:
    return st.segmented_control(
        label, options, default=options[0], required=True, key=label, persist_state="session"
    )


def _paged(items: list[T], key: str) -> list[T]:
    pages = math.ceil(len(items) / ROWS)
    if pages < 2:
        return items
    page = st.pagination(pages, width="stretch", key=f"page {key}", persist_state="session")
    return items[(page - 1) * ROWS : page * ROWS]
