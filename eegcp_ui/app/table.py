"""A table of text, whose rows may lead to the Review page."""

import math
from collections.abc import Sequence

import streamlit as st

from eegcp_ui.app import components, navigation
from eegcp_ui.app.desk import Desk


def show_table(
    desk: Desk,
    title: str,
    columns: Sequence[str],
    rows: Sequence[Sequence[str]],
    spans: Sequence[tuple[float, float]] = (),
) -> None:
    """Choosing a row opens the Review page at the start of its span."""
    if st.session_state.pop("row chosen", False):  # a callback cannot change the page itself
        st.switch_page(navigation.page("review"))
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
