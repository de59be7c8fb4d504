"""The Review page in Chromium, from an input event's time stamp to the frame after drawing.

python -m benchmarks.reader FOLDER     FOLDER holds the simulated recordings, or will
"""

import random
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil

from benchmarks import other_readers
from benchmarks.recordings import SIZES, recording
from tests.browser import LAPTOP, chromium, serving

VIEWER = "[data-testid=eeg-viewer]"
EVIDENCE = "[data-testid=evidence]"
_PAGE_INTERVAL_MS = 200
_TABS = 20

# A message posted from an animation frame's callback arrives once that frame has been drawn.
STOPWATCH = """
window.laps = [];
let [watched, began, observer] = [null, null, null];
// Listening from the start puts these ahead of the page's own listeners, which draw at once.
for (const input of ["keydown", "pointerdown", "pointermove", "pointerup", "click"]) {
  addEventListener(input, (event) => input === watched && (began ??= event.timeStamp), true);
}
window.watch = (input, selector, attribute) => {
  observer?.disconnect();
  [window.laps, watched, began] = [[], input, null];
  observer = new MutationObserver((changes) => {
    const changed = ({ target, oldValue }) =>
      target.matches(selector) && target.getAttribute(attribute) !== oldValue;
    if (began === null || !changes.some(changed)) return;
    const from = began;
    began = null;
    requestAnimationFrame(() => {
      const channel = new MessageChannel();
      channel.port1.onmessage = () => laps.push(performance.now() - from);
      channel.port2.postMessage(0);
    });
  });
  const options = { subtree: true, attributeOldValue: true, attributeFilter: [attribute] };
  observer.observe(document, options);
};
"""


def new_tab(browser, url):
    page = browser.new_page(viewport=LAPTOP)
    page.add_init_script(STOPWATCH)
    page.goto(url)
    return page


def laps(page, watched, actions, pause_ms):
    """The milliseconds from each action's event to the frame that shows its effect."""
    page.evaluate("(watched) => watch(...watched)", watched)
    for done, action in enumerate(actions, start=1):
        began = time.monotonic()
        action()
        page.wait_for_function(f"laps.length >= {done}", polling=10)
        time.sleep(max(0, pause_ms / 1000 - (time.monotonic() - began)))
    return np.array(page.evaluate("laps"))


def page_turns(page, to_and_fro=False, count=100):
    """To and fro, no page is the one that was drawn ahead."""
    keys = ["ArrowRight", "ArrowLeft"] if to_and_fro else ["ArrowRight"]
    presses = [lambda key=key: page.keyboard.press(key) for key in keys] * (count // len(keys))
    page.keyboard.press("Home")
    page.wait_for_timeout(500)
    return laps(page, ["keydown", VIEWER, "data-start-s"], presses, _PAGE_INTERVAL_MS)


def alpha_drags(page):
    box = page.get_by_role("slider", name="α").bounding_box()
    y = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] * 0.95, y)
    page.mouse.down()
    page.wait_for_timeout(300)
    shares = [*np.arange(0.15, 0.9, 0.05), *np.arange(0.8, 0.12, -0.05)]
    shares += shares[1:]
    moves = [lambda s=s: page.mouse.move(box["x"] + box["width"] * s, y) for s in shares]
    times = laps(page, ["pointermove", VIEWER, "data-alpha"], moves, 50)
    page.mouse.up()
    return times


def clicks(page, test_id, watched, shares, pause_ms):
    box = page.get_by_test_id(test_id).bounding_box()
    y = box["y"] + box["height"] / 3
    places = [box["x"] + 84 + (box["width"] - 130) * share for share in shares]
    return laps(page, watched, [lambda x=x: page.mouse.click(x, y) for x in places], pause_ms)


def far_clicks(page):
    lots = random.Random(0)
    shares = [lots.uniform(0.05, 0.35) + 0.6 * (turn % 2 == 0) for turn in range(20)]
    return clicks(page, "overview", ["pointerdown", VIEWER, "data-start-s"], shares, 500)


def selections(page):
    shares = [0.4, 0.8, 0.55, 0.7] * 5
    page.keyboard.press("Home")
    page.get_by_test_id("overlay").click(position={"x": 90, "y": 100})
    page.wait_for_timeout(800)
    return clicks(page, "overlay", ["pointerup", EVIDENCE, "data-index"], shares, 500)


def choose(page, path):
    """Milliseconds to the first traces."""
    box = page.get_by_role("textbox", name="type a path")
    box.fill(path.name)
    return laps(page, ["keydown", VIEWER, "data-start-s"], [lambda: box.press("Enter")], 0)


def complete(page):
    for part in ("[data-testid=status]", "canvas.trends"):
        appears(page, f"{part}[data-complete=true]")


def appears(page, selector):
    """Playwright's own wait for a selector looks only every half second, after a while."""
    page.wait_for_function(
        "(it) => document.querySelector(it)", arg=selector, polling=20, timeout=6e5
    )


@contextmanager
def cold_server(path):
    with tempfile.TemporaryDirectory() as scratch:
        folders = {"EEGCP_CACHE": f"{scratch}/cache", "EEGCP_DATA": f"{scratch}/data"}
        with serving(path, env=folders) as server:
            yield server


def spread(times):
    return f"{np.median(times):.0f} / {np.percentile(times, 95):.0f}"


def review(browser, path, name):
    """One column of the table: a new server, an empty cache, one recording."""
    figures, short = {}, SIZES[name][2] < 1000
    with cold_server(path.parent) as server:
        process, page = psutil.Process(server.process.pid), new_tab(browser, server.url)
        page.wait_for_timeout(5000)  # as a reader looks for their file
        began = time.monotonic()
        figures["File chosen to first traces, ms"] = f"{choose(page, path)[0]:.0f}"
        if SIZES[name][2] > 86400:
            page.wait_for_selector(f"{EVIDENCE}[data-index]")
            figures["While analysing: page turn, ms"] = spread(page_turns(page, count=50))
            figures["While analysing: to and fro, ms"] = spread(page_turns(page, True, count=50))
            figures["While analysing: α, ms"] = spread(alpha_drags(page))
            figures["While analysing: evidence, ms"] = spread(selections(page))
            if page.get_by_test_id("status").get_attribute("data-complete") == "true":
                raise RuntimeError("The analysis ended before it could be measured under load.")
        complete(page)
        figures["File chosen to whole overview, s"] = f"{time.monotonic() - began:.1f}"
        figures["Page turn, ms"] = "" if short else spread(page_turns(page))
        figures["Page turn to and fro, ms"] = spread(page_turns(page, True))
        figures["α to painted ribbons, ms"] = spread(alpha_drags(page))
        figures["Far click to painted traces, ms"] = spread(far_clicks(page))
        figures["Window selected to evidence, ms"] = spread(selections(page))
        figures["Server memory, MB"] = f"{process.memory_info().rss / 1e6:.0f}"
        page.close()
        times = [reopening(browser, server.url, path) for _ in range(5)]
        figures["Reopened to whole overview, s"] = (
            f"{np.median(times):.1f} / {np.percentile(times, 95):.1f}"
        )
    figures["`eegcp view FILE` to first traces, s"] = f"{cold_start(browser, path):.1f}"
    return figures


def reopening(browser, url, path):
    page = new_tab(browser, url)
    page.get_by_role("textbox", name="type a path").wait_for()
    began = time.monotonic()
    choose(page, path)
    complete(page)
    took_s = time.monotonic() - began
    page.close()
    return took_s


def cold_start(browser, path):
    times = []
    for _ in range(5):
        began = time.monotonic()
        with cold_server(path) as server:
            page = new_tab(browser, server.url)
            appears(page, f"{VIEWER}[data-start-s]")
            times.append(time.monotonic() - began)
            page.close()
    return np.median(times)


def crowd(browser, path):
    """Page turns with many tabs at once. Each presses its own keys, unpaced by the driver."""
    with cold_server(path) as server:
        pages = []
        for _ in range(_TABS):
            pages.append(new_tab(browser, server.url))
            complete(pages[-1])
        for page in pages:
            page.evaluate("(watched) => watch(...watched)", ["keydown", VIEWER, "data-start-s"])
        press = "document.body.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight'}))"
        for page in pages:
            page.evaluate(f"window.presses = setInterval(() => {press}, {_PAGE_INTERVAL_MS})")
        time.sleep(15)
        times = np.concatenate([page.evaluate("clearInterval(presses), laps") for page in pages])
        for page in pages:
            page.close()
    return times


def main(folder, names=SIZES):
    with chromium() as browser:
        columns = {name: review(browser, recording(name, folder), name) for name in names}
        print("| Median / 95th percentile |", " | ".join(columns), "|")
        print("|---" * (len(columns) + 1) + "|")
        for row in dict.fromkeys(row for column in columns.values() for row in column):
            print(
                f"| {row} |", " | ".join(c.get(row, "") for c in columns.values()), "|", flush=True
            )
        if names is SIZES:
            hour = recording("1 hour", folder)
            print("\n| Page turn on 1 hour | Median / 95th percentile, ms |\n|---|---|")
            print(f"| `st.plotly_chart` | {spread(other_readers.plotly_turns(browser, hour))} |")
            print(f"| MNE's browser (Matplotlib) | {spread(other_readers.mne_turns(hour))} |")
            print(f"| eegcp, {_TABS} tabs at once | {spread(crowd(browser, hour))} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or SIZES)
