"""How fast each control of the Learn page answers in Chromium, on a server just started.

    python -m benchmarks.lesson

A time runs from the browser's input event to the first frame after the new scene is drawn.
"""

import statistics
import tempfile
import time

from eegcp_ui.app.lesson.steps import STEPS
from tests.browser import LAPTOP, chromium, serving

TARGET_MS = 200
STOPWATCH = """() => {
    let start;
    for (const type of ["keydown", "pointerdown", "pointermove"]) {
        addEventListener(type, (event) => (start = event.timeStamp), true);
    }
    window.times = [];
    const stop = () => setTimeout(() => times.push(performance.now() - start));
    new MutationObserver(() => requestAnimationFrame(stop)).observe(
        document.querySelector(".lesson"), { attributeFilter: ["data-settings"] });
}"""


def timed(tab, action, *arguments):
    action(*arguments)
    return tab.wait_for_function("times.pop()", polling=20).json_value()


def slide(tab, step, slider):
    """Go to the slider's lowest value, then through all the others, and back to the lowest."""
    tab.get_by_role("slider", name=slider.label).focus()
    keys = ["ArrowRight"] * (len(slider.values) - 1) + ["Home"]
    if getattr(step.start, slider.name) != slider.values[0]:
        keys.insert(0, "Home")
    return [timed(tab, tab.keyboard.press, key) for key in keys]


def drag(tab):
    box = tab.get_by_role("application").bounding_box()
    path = [
        (box["x"] + box["width"] * i / 30, box["y"] + box["height"] * i / 30) for i in range(7, 27)
    ]
    tab.mouse.move(*path[0])
    times = [timed(tab, tab.mouse.down)] + [timed(tab, tab.mouse.move, *spot) for spot in path[1:]]
    tab.mouse.up()
    return times


def main():
    times = {"Next step": [], "Ring": []}
    with tempfile.TemporaryDirectory() as folder, serving(folder) as server, chromium() as browser:
        tab = browser.new_page(viewport=LAPTOP)
        start = time.perf_counter()
        tab.goto(f"{server.url}/learn")
        tab.wait_for_selector("[data-step]")
        print(f"First opening: {time.perf_counter() - start:.1f} s\n")
        tab.evaluate(STOPWATCH)
        for number, step in enumerate(STEPS.values()):
            if number:
                times["Next step"].append(timed(tab, tab.keyboard.press, "PageDown"))
            if tab.get_by_role("application").count():
                times["Ring"] += drag(tab)
            for slider in step.sliders:
                times.setdefault(slider.label, []).extend(slide(tab, step, slider))

    print("| Control | Moves | Median, ms | Slowest, ms |\n|---|---|---|---|")
    for control, taken in times.items():
        print(f"| {control} | {len(taken)} | {statistics.median(taken):.0f} | {max(taken):.0f} |")
    if max(map(max, times.values())) > TARGET_MS:
        raise SystemExit(f"A control took more than {TARGET_MS} ms.")


if __name__ == "__main__":
    main()
