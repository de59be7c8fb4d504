"""A page of traces in `st.plotly_chart`, read as eegcp reads it, for `other_readers`."""

import sys

import plotly.graph_objects as go
import streamlit as st

from eegcp_ui import open_recording
from eegcp_ui.recording.filters import Filters
from eegcp_ui.recording.montages import montages_for
from eegcp_ui.recording.page import read_page

st.set_page_config(layout="wide")
recording = open_recording(sys.argv[1])
rows = montages_for(recording)[0].rows


@st.fragment
def page():
    start_s = st.session_state.start_s = st.session_state.get("start_s", 0) + 10 * st.button(
        "Next page"
    )
    traces = read_page(recording, rows, start_s, start_s + 10, Filters(), 2000)
    lines = [
        go.Scatter(y=-trace.values - 70 * place, x0=trace.start_s, dx=trace.step_s, mode="lines")
        for place, trace in enumerate(traces)
    ]
    figure = go.Figure(lines, {"showlegend": False, "hovermode": False, "height": 470})
    st.plotly_chart(figure, key="traces", width=946)


page()
