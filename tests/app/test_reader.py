"""The Review page as an EEG reader: scale, keys, montages, annotations and what is remembered."""

import numpy as np
import pytest
from playwright.sync_api import expect

from eegcp_ui.palette import class_colours
from tests.app import viewer as v
from tests.edf_files import SCALP, noise, write_edf
from tests.eeg import write_seizures

PX_PER_MM = 96 / 25.4
GUTTER, RIGHT = 84, 8
MARKUP = "<img src=x onerror=\"document.title='markup'\">**bold**"


@pytest.fixture
def reading(page, tmp_path):
    notes = [(12, 0, "Augen geöffnet"), (65, 3, "Photic"), (100, 0, MARKUP)]
    v.upload(page, write_seizures(tmp_path / "a.edf", 300, annotations=notes))
    v.at(page, 0)
    return page


def unfiltered(page):
    page.get_by_title("Filters").click()
    for name in ("Low cut", "High cut"):
        page.get_by_role("combobox", name=name).select_option(label="Off")
    page.keyboard.press("Escape")


def left_trace(page, ratio=1):
    """The left channel's pixels, in CSS pixels from the canvas's corner."""
    ink = np.array(v.pixels_of(page.get_by_test_id("traces"), "--left")) / ratio
    return ink[ink[:, 0] > GUTTER]


@pytest.mark.parametrize("ratio", [1, 2])
def test_a_square_wave_measures_100_microvolts_and_1_second_negative_up(
    new_tab, dashboard, tmp_path, ratio
):
    wave = np.zeros(2560)
    wave[768:1024] = -100
    page = new_tab(device_scale_factor=ratio)
    page.goto(dashboard)
    v.upload(page, write_edf(tmp_path / "a.edf", {"C3": wave}))
    v.at(page, 0)
    with page.expect_response(lambda r: "high_hz%22%3Anull" in r.url and "/page" in r.url):
        unfiltered(page)
    page.wait_for_timeout(300)
    box = page.get_by_test_id("traces").bounding_box()
    assert page.get_by_test_id("traces").evaluate("c => c.width") == round(box["width"] * ratio)

    x, y = left_trace(page, ratio).T
    baseline, second = np.median(y), (box["width"] - GUTTER - RIGHT) / 10
    assert baseline - y.min() == pytest.approx(100 / 7 * PX_PER_MM, abs=1.5)
    raised = x[y < baseline - 20]
    assert np.array([raised.min(), raised.max()]) - GUTTER == pytest.approx(
        [3 * second, 4 * second], abs=2
    )

    page.mouse.move(box["x"] + raised.min(), box["y"] + baseline)
    page.mouse.down()
    page.mouse.move(box["x"] + raised.max(), box["y"] + y.min())
    page.mouse.up()
    ruler = page.get_by_test_id("ruler").text_content().split(" · ")
    assert [float(part.split()[0]) for part in ruler] == pytest.approx([1, 1, 100], rel=0.04)


def test_a_one_sample_spike_survives_a_60_second_page(page, tmp_path):
    wave = np.zeros(60 * 512)
    wave[12_345] = 150
    v.upload(page, write_edf(tmp_path / "a.edf", {"C3": wave}, sfreq=512))
    v.at(page, 0)
    unfiltered(page)
    with page.expect_response(lambda r: "page_s%22%3A60" in r.url and "/page" in r.url):
        page.get_by_label("Page length").select_option(label="60 s")
    page.wait_for_timeout(300)
    y = left_trace(page)[:, 1]
    assert y.max() - np.median(y) == pytest.approx(150 / 7 * PX_PER_MM, abs=2)


def test_keys_move_through_the_recording(reading):
    steps = [("ArrowRight", 10), ("Shift+ArrowRight", 11), ("ArrowLeft", 1), ("End", 290)]
    for key, start_s in [*steps, ("ArrowRight", 290), ("Home", 0)]:
        reading.keyboard.press(key)
        v.at(reading, start_s)
    reading.keyboard.press("ArrowUp")
    expect(reading.get_by_label("Sensitivity")).to_have_value("5 µV/mm")
    reading.keyboard.press("Space")
    v.at(reading, 20)
    reading.keyboard.press("Space")
    v.go_to(reading, "09:43:22")
    v.at(reading, 120)
    v.go_to(reading, "9 h")
    expect(reading.get_by_role("status").filter(has_text="outside")).to_be_visible()
    reading.keyboard.press("Escape")
    reading.keyboard.press("?")
    expect(reading.get_by_role("dialog")).to_contain_text("Play or pause")


def test_arrows_page_again_after_a_control_is_clicked(reading):
    reading.get_by_role("slider", name="α").click()
    alpha = v.viewer(reading).get_attribute("data-alpha")
    reading.keyboard.press("ArrowRight")
    v.at(reading, 10)
    assert v.viewer(reading).get_attribute("data-alpha") == alpha


def test_tab_reaches_every_control(reading):
    v.explained(reading, 2)
    controls = v.viewer(reading).locator(":is(button, select, input):visible")
    reading.evaluate("addEventListener('focusin', (e) => (e.target.dataset.reached = ''))")
    for _ in range(controls.count() + 20):
        reading.keyboard.press("Tab")
    assert controls.evaluate_all("all => all.filter((c) => !('reached' in c.dataset)).length") == 0
    assert controls.count() > 25


def test_the_overview_is_clicked_and_zoomed_to_a_minute(reading):
    overview = reading.get_by_test_id("overview")
    width = overview.bounding_box()["width"] - GUTTER - 46
    overview.click(position={"x": GUTTER + width / 2, "y": 20})
    v.at(reading, 145)
    reading.keyboard.type("+++")
    overview.click(position={"x": GUTTER + width - 1, "y": 20})
    v.at(reading, 175)


def test_annotations_are_searched_and_stay_text(reading):
    expect(reading.get_by_role("button", name="Annotations (3)")).to_be_visible()
    reading.keyboard.press("a")
    expect(reading.get_by_role("button", name="bold")).to_contain_text(MARKUP)
    reading.keyboard.type("geoff")
    expect(reading.locator(".list button")).to_have_count(1)
    reading.keyboard.press("Tab")
    reading.keyboard.press("Enter")
    v.at(reading, 7)
    assert len(v.pixels_of(reading.get_by_test_id("traces"), "--note")) > 200
    assert reading.title() != "markup"


def test_position_selection_and_settings_survive_a_reload_and_another_page(reading):
    v.analysed(reading)
    v.go_to(reading, 100.5)
    v.explained(reading, 98)
    reading.get_by_label("Montage").select_option(label="Average reference")
    reading.get_by_role("button", name="Channels").click()
    reading.get_by_role("checkbox", name="T3-").uncheck()
    reading.keyboard.press("Escape")
    v.set_alpha(reading, 0.23)

    def visit_another_page():
        reading.get_by_role("link", name="Learn").click()
        expect(v.viewer(reading)).to_have_count(0)
        reading.get_by_role("link", name="Review").click()

    for leave in (reading.reload, visit_another_page, reading.reload):
        leave()
        v.at(reading, 96)
        v.explained(reading, 98)
        expect(v.viewer(reading)).to_have_attribute("data-alpha", "0.23")
        expect(reading.get_by_label("Montage")).to_have_value("Average reference")
        expect(reading.get_by_role("button", name="1 hidden")).to_be_visible()


def test_a_gap_is_drawn_as_one_and_has_no_set(page, tmp_path):
    onsets = [*range(4), *range(7, 30)]
    v.upload(page, write_edf(tmp_path / "a.edf", noise(duration_s=27), onsets=onsets))
    expect(page.get_by_test_id("evidence")).to_contain_text("touches a gap")
    width = page.get_by_test_id("traces").bounding_box()["width"] - GUTTER - RIGHT
    seconds = np.unique(np.floor((left_trace(page)[:, 0] - GUTTER) / width * 100)) / 10
    assert [s for s in seconds if s in (3.8, 7.1) or 4.05 < s < 6.85] == [3.8, 7.1]


def test_a_dead_electrode_is_marked(page, tmp_path):
    signals = noise() | {"C3": np.zeros(30 * 256)}
    v.upload(page, write_edf(tmp_path / "a.edf", signals))
    expect(page.get_by_test_id("evidence")).to_contain_text("bad signal: F3-C3, C3-P3")


def test_many_channels_are_paged_not_squeezed(page, tmp_path):
    v.upload(
        page, write_edf(tmp_path / "a.edf", noise([*(f"X{i}" for i in range(60)), *SCALP], 10))
    )
    v.at(page, 0)
    with page.expect_response(lambda r: "recorded" in r.url and "/page" in r.url):
        page.get_by_label("Montage").select_option(label="As recorded")
    page.wait_for_timeout(300)
    assert not v.pixels_of(page.get_by_test_id("traces"), "--left")
    page.get_by_test_id("overlay").click()
    page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    assert v.pixels_of(page.get_by_test_id("traces"), "--left")


def test_the_dark_theme_reaches_the_canvases(new_tab, dashboard, tmp_path):
    page = new_tab(color_scheme="dark")
    page.goto(dashboard)
    v.upload(page, write_edf(tmp_path / "a.edf"))
    v.at(page, 0)
    assert len(v.pixels_of(page.get_by_test_id("traces"), "#6db7f2")) > 1000


def test_a_10_second_seizure_shows_on_the_overview_of_72_hours(page, folder):
    # Two minutes of signal with a gap of three days between them: the ribbon has as many windows.
    onsets = [*range(60), *range(72 * 3600 - 60, 72 * 3600)]
    v.open_path(page, write_seizures(folder / "days.edf", 120, [(20, 30)], onsets=onsets))
    v.analysed(page)
    red = class_colours(["seizure"], None)["seizure"].light
    pixels = np.array(v.pixels_of(page.locator("canvas.ribbons"), red))
    assert len(pixels[pixels[:, 1] >= 16]) >= 9


def test_a_long_analysis_is_cancelled_resumed_and_outlasts_a_reload(page, folder):
    onsets = [*range(30), *range(14 * 24 * 3600 - 30, 14 * 24 * 3600)]
    v.open_path(page, write_edf(folder / "weeks.edf", noise(duration_s=60), onsets=onsets))
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_test_id("status")).to_contain_text("Stopped at")
    page.keyboard.press("ArrowRight")
    v.at(page, 10)
    page.get_by_role("button", name="Resume").click()
    page.reload()
    v.at(page, 10)
    expect(page.get_by_test_id("status")).not_to_contain_text("Stopped at")
    page.get_by_role("button", name="Cancel").click()


@pytest.mark.parametrize(
    ("fault", "cause"), [("replaced", "open it again"), ("removed", "removed")]
)
def test_a_file_that_changes_while_open_says_so(page, folder, fault, cause):
    path = write_edf(folder / f"{fault}.edf", noise(duration_s=100))
    v.open_path(page, path)
    v.analysed(page)
    path.unlink()
    if fault == "replaced":
        write_edf(path, noise(duration_s=100, seed=1))
    page.keyboard.press("End")
    expect(page.locator(".toast")).to_contain_text(cause)
    v.at(page, 0)


@pytest.mark.parametrize("change", ["Shift", "ArrowUp"])
def test_a_page_drawn_ahead_is_the_page_that_would_be_drawn(reading, change):
    def turned(key, start_s):
        reading.keyboard.press(key)
        v.at(reading, start_s)
        return reading.get_by_test_id("traces").evaluate("(canvas) => canvas.toDataURL()")

    reading.evaluate(
        """() => {
          const { drawImage } = CanvasRenderingContext2D.prototype;
          CanvasRenderingContext2D.prototype.drawImage = function (...given) {
            window.copied ||= this.canvas.dataset.testid === "traces";
            drawImage.apply(this, given);
          };
        }"""
    )
    v.explained(reading, 2)
    reading.keyboard.press(change)
    reading.wait_for_timeout(500)
    ahead = turned("ArrowRight", 10)
    assert reading.evaluate("copied")
    turned("ArrowRight", 20)
    reading.evaluate("copied = false")
    assert turned("ArrowLeft", 10) == ahead
    assert not reading.evaluate("copied")


def test_tallies_equal_a_count_window_by_window(page):
    rng = np.random.default_rng(0)
    before, after = rng.integers(0, 11, (2, 500))
    after[:100], after[300:] = before[:100], before[300:]
    queries = [
        [*sorted(rng.integers(0, 501, 2).tolist()), int(rng.integers(10))] for _ in range(200)
    ]
    found = page.evaluate(
        """async ([levels, after, queries]) => {
          const { Tally } = await import("/api/static/viewer/tally.js");
          const kindAt = (index, step) => Number(levels[index] > step);
          const tally = new Tally(2, kindAt, 10, (i, step) => (kindAt(i, step) ? levels[i] : 10));
          const early = queries.map((query) => tally.count(...query));
          levels = after;
          tally.forget(100, 300);
          return [early, queries.map((query) => tally.count(...query))];
        }""",
        [before.tolist(), after.tolist(), queries],
    )
    for levels, counts in zip((before, after), found, strict=True):
        assert counts == [
            np.bincount(levels[first:stop] > step, minlength=2).tolist()
            for first, stop, step in queries
        ]
