"""The Compare methods page: a study's figures, and the open recording beside them."""

from pathlib import Path

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from eegcp_ui.app import session
from eegcp_ui.app.access import GRANT, within_folder
from eegcp_ui.app.bundles import bundle_for, offered
from eegcp_ui.app.desk import Desk
from eegcp_ui.app.looks import looks
from eegcp_ui.app.table import show_table
from eegcp_ui.app.text import encodable, plain
from eegcp_ui.errors import EegcpError
from eegcp_ui.review.analysis import DEFAULT_ALPHA, Analysis
from eegcp_ui.review.truth import coverage_rows, size_row
from eegcp_ui.study import wording
from eegcp_ui.study.embedding_map import EmbeddingMap, map_of
from eegcp_ui.study.look import CONFIG, Look
from eegcp_ui.study.panels import ROWS, SPREAD_NAMES, Panel, Sheet, maps
from eegcp_ui.study.report import csv_text, html_report
from eegcp_ui.study.results import FILE_NAME, Results, load_results

_MAPPED_CHUNKS = 12  # of a long recording, evenly spread


def show() -> None:
    desk = session.desk()
    study, typed, slider = st.columns([6, 3, 4], gap="medium")
    folder = typed.text_input(
        "Or a folder from `eegcp evaluate`",
        placeholder="A path within the open folder",
        disabled=GRANT.classroom,
    ).strip(' "')
    studies = _studies()
    chosen = study.selectbox("Study", studies, 0, studies.__getitem__, disabled=bool(folder))
    start = desk.view.alpha if desk else DEFAULT_ALPHA
    alpha = round(slider.slider("α, the share of windows whose set may miss", 0.01, 0.5, start), 2)

    *tabs, own = st.tabs([*ROWS, "The open recording"], on_change="rerun", key="compare tab")
    heading, tab = next((pair for pair in zip(ROWS, tabs, strict=True) if pair[1].open), ("", own))
    with tab:
        if heading:
            path = within_folder(folder) if folder else chosen
            _show_study(_results(path), heading, alpha)
        elif desk:
            _show_recording(desk, alpha)
        else:
            st.info("Open a recording on the Review page, to see where it falls and its coverage.")


def _studies() -> dict[Path, str]:
    """Folders and their names: the chosen bundle's, the others', and those in the open folder."""
    studies = {}
    for name in sorted(offered(), key=lambda name: name != session.model()):
        for path in sorted(bundle_for(name).folder.glob(f"results/*/{FILE_NAME}")):
            studies[path.parent] = f"{name}: {wording.title(_results(path.parent).about)}"
    for pattern in (FILE_NAME, f"*/{FILE_NAME}", f"*/*/{FILE_NAME}"):
        for path in sorted(GRANT.folder.glob(pattern)):
            if path.resolve().is_relative_to(GRANT.folder):
                place = path.parent.relative_to(GRANT.folder.parent)
                studies.setdefault(path.parent, f"Your folder {encodable(place)}")
    return studies


def _results(folder: Path) -> Results:
    path = folder / FILE_NAME
    return _loaded(folder, path.stat().st_mtime_ns if path.is_file() else None)


@st.cache_resource(max_entries=16, show_spinner=False)
def _loaded(folder: Path, changed_ns: int | None) -> Results:
    """`changed_ns` is in the cache's key, so that a study that is run again is read again."""
    return load_results(folder)


def _show_study(results: Results, heading: str, alpha: float) -> None:
    about = results.about
    both = looks(about.classes, about.background)
    row = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**All methods at α = {alpha:g}**", width="stretch")
        spread = "seeds"
        if ROWS[heading] is Sheet.against_alpha:
            spread = st.radio(
                "Bars on the curves",
                SPREAD_NAMES,
                format_func=lambda name: f"Bars: {SPREAD_NAMES[name]}",
                horizontal=True,
                label_visibility="collapsed",
            )
        downloads = {
            "report.html": lambda: html_report(results, alpha, both),
            "summary.csv": lambda: csv_text(results.summary),
        }
        for name, content in downloads.items():
            st.download_button(name, content, name, on_click="ignore", icon=":material/download:")
    with row:
        _show_row(ROWS[heading](Sheet(results, alpha, _in_theme(both), spread)))
    st.dataframe(wording.methods_table(results, alpha), hide_index=True, row_height=28)
    notes = wording.methods_note(about), wording.description(about), wording.skill_line(about)
    st.caption("\n\n".join(map(plain, [*notes, " · ".join(about.credits)])))


def _show_recording(desk: Desk, alpha: float) -> None:
    job = desk.analysis()
    analysis, card = job.work, job.work.card
    if job.error:
        raise EegcpError(job.error)
    if analysis.pending():
        _wait(desk)
        return
    simulated = " (simulated)" * desk.recording.simulated
    st.caption(plain(f"{desk.name}{simulated}, with the model “{card.title}”."))
    labels = desk.truth(analysis)
    if not (rows := coverage_rows(analysis, labels, alpha)):
        st.caption("It has no labels of this model's classes, so its own coverage is unknown.")
    else:
        columns = ("Coverage of", "Windows", *(rule.title for rule in analysis.rules))
        show_table(desk, "Coverage", columns, [*rows, size_row(analysis, labels, alpha)])
        st.caption(
            f"Against its own labels at α = {alpha:g}, for the methods chosen on the Review page. "
            "A window with no set is a miss. No method promises 1 − α for one recording, and a "
            "patient whom the network trained on would flatter it."
        )
    points, look = _recording_map(analysis, labels), _in_theme(looks(card.classes, card.background))
    caption = "The model's bank is faint, and this recording is hollow."
    _show_row(maps(points, card.classes, "This recording", caption, look))


@st.fragment(run_every=1)
def _wait(desk: Desk) -> None:
    job = desk.analysis()
    if job.error or not job.work.pending():
        st.rerun()
    st.progress(job.share_done, "Analysing…" if job.running else "The analysis is stopped.")


def _recording_map(analysis: Analysis, labels: NDArray[np.int64]) -> EmbeddingMap:
    bank = analysis.bundle.bank
    chunks = np.unique(np.linspace(0, analysis.n_chunks - 1, _MAPPED_CHUNKS).astype(int))
    spans = [analysis.rows(chunk) for chunk in chunks.tolist()]
    own = np.concatenate([analysis.inference(span.start, span.stop).embeddings for span in spans])
    sound = np.isfinite(own).all(axis=1)
    return map_of(
        np.concatenate([bank.embeddings, own[sound]]),
        np.arange(len(bank) + sound.sum()) >= len(bank),
        np.concatenate([bank.patients, np.full(sound.sum(), "this recording")]),
        np.concatenate([bank.labels, np.concatenate([labels[span] for span in spans])[sound]]),
    )


def _in_theme(both: dict[str, Look]) -> Look:
    return both[st.context.theme.type or "light"]


def _show_row(row: list[Panel]) -> None:
    for column, panel in zip(st.columns(len(row)), row, strict=True):
        with column.container(gap="xsmall"):
            st.markdown(f"**{panel.title}**")
            st.plotly_chart(panel.figure, theme=None, config=CONFIG)
            st.caption(plain(panel.caption))
