"""Mounts a plain ES module as a Streamlit component."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from eegcp_ui.palette import COLOURS

# An inline script has no address of its own from which to resolve imports, so it only loads one.
_LOADER = """
const { host } = await import(new URL("/api/static/shared/host.js", location.href));
export default host;
"""


def mount(
    module: str, data: Mapping[str, Any], *, key: str, **on_event: Callable[[], None]
) -> None:
    """Run the default export of the module at the URL `module`, styled by the `.css` beside it.

    It is called as `(root, data, emit)`, again whenever `data` changes, and may return a
    function that cleans up. `emit("name")` calls the callback given here as `name=`.
    """
    component = st.components.v2.component("eegcp", js=_LOADER, isolate_styles=False)
    callbacks: dict[str, Any] = {f"on_{name}_change": call for name, call in on_event.items()}
    component(key=key, data={"module": module, "colours": COLOURS, "data": data}, **callbacks)
