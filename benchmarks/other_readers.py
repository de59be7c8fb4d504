"""The same page turn, 18 pairs by 10 s, in stock Streamlit and in MNE's own browser."""

import sys
import time
from pathlib import Path

import numpy as np

from eegcp_ui.recording.montages import LONGITUDINAL
from tests.browser import free_port, running

_TURNS = 30


def plotly_turns(browser, path):
    from benchmarks.reader import laps, new_tab

    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", Path(__file__).with_name("plotly_page.py")]
    options = ["--server.address", "127.0.0.1", "--server.port", port, "--server.headless", "true"]
    options += ["--browser.gatherUsageStats", "false"]
    with running([*command, *options, "--", path], port) as server:
        page = new_tab(browser, server.url)
        page.wait_for_selector("path.js-line", state="attached")
        box = page.get_by_role("button", name="Next page").bounding_box()
        click = [lambda: page.mouse.click(box["x"] + 10, box["y"] + 10)]
        times = laps(page, ["click", "path.js-line", "d"], click * _TURNS, 700)
        page.close()
    return times


def mne_turns(path):
    """Drawn off screen, so MNE is spared the cost of showing its frame."""
    import matplotlib
    import mne
    from matplotlib.backend_bases import KeyEvent

    matplotlib.use("Agg")
    mne.set_log_level("ERROR")
    mne.viz.set_browser_backend("matplotlib")
    anodes, cathodes = zip(*(pair.split("-") for pair in LONGITUDINAL), strict=True)
    raw = mne.io.read_raw_edf(path, preload=True)
    raw = mne.set_bipolar_reference(raw, list(anodes), list(cathodes)).pick(list(LONGITUDINAL))
    figure = raw.plot(duration=10, highpass=0.5, lowpass=70, scalings={"eeg": 50e-6}, show=False)
    figure.set_size_inches(946 / figure.dpi, 470 / figure.dpi)
    times = []
    for _ in range(_TURNS):
        before_s, began = figure.mne.t_start, time.perf_counter()
        press = KeyEvent("key_press_event", figure.canvas, "shift+right")
        figure.canvas.callbacks.process("key_press_event", press)  # Agg draws within the call
        times.append(1000 * (time.perf_counter() - began))
        if figure.mne.t_start != before_s + 10:
            raise RuntimeError("MNE did not turn the page.")
    return np.array(times)
