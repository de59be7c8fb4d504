"""The dashboard, for `streamlit run app.py`. `eegcp view` starts the same one."""

import streamlit as st

from eegcp_ui.app import server

app = st.App(
    server.draw, routes=server.ROUTES, middleware=server.MIDDLEWARE, lifespan=server.lifespan
)
