"""The lesson: its mathematics against drawn windows, its claims, and the page in a browser."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from eegcp_ui.app.lesson import world
from eegcp_ui.app.lesson.coverage import Coverage
from eegcp_ui.app.lesson.steps import STEPS

NAIVE, NCP = world.Rule("naive"), world.Rule("ncp", k=50)


def finding(step, **changes):
    return STEPS[step].scene(STEPS[step].start.model_copy(update=changes)).finding


def percentages(step, **changes):
    return [int(number) for number in re.findall(r"\*(\d+)%\*", finding(step, **changes))]


def sets_of(rule, windows):
    return world.predictor(rule).predict(world.model(windows.points), windows.points).sets(0.1)


@pytest.mark.parametrize("rule", [NAIVE, NCP, world.Rule("ncp", bank_size=100, k=5)])
@pytest.mark.parametrize("shift", [-1, 0, 0.7, 2])
@pytest.mark.parametrize("alpha", [0.01, 0.1, 0.5])
def test_the_theorems_terms_add_up_within_their_bound(rule, shift, alpha):
    terms = Coverage(rule, alpha).terms(shift)
    assert terms.error == pytest.approx(terms.covariance + terms.mean_slack, abs=1e-6)
    assert abs(terms.covariance) <= terms.bound + 1e-12
    assert terms.bound == pytest.approx(np.sqrt(np.expm1(shift**2)) * terms.slack_sd, abs=1e-5)


@pytest.mark.parametrize("rule", [NAIVE, world.Rule("ncp", bank_size=200, k=50)])
def test_each_term_agrees_with_a_count_of_drawn_labels(rule):
    calibration, patient = world.draw(100_000, seed=7), world.draw(100_000, seed=8, shift=1)
    at_home, away = (sets_of(rule, w)[np.arange(100_000), w.labels] for w in (calibration, patient))
    ratios = np.exp(calibration.points[:, 0] - 0.5)
    terms = Coverage(rule, 0.1).terms(1)
    assert terms.error == pytest.approx(away.mean() - 0.9, abs=0.005)
    assert terms.mean_slack == pytest.approx(at_home.mean() - 0.9, abs=0.004)
    assert terms.covariance == pytest.approx(np.cov(ratios, at_home)[0, 1], abs=0.007)


def test_each_step_shows_what_its_words_say():
    assert "*all* agree" in finding("readers", noise=-2.5)
    assert "of 20* say otherwise" in finding("readers")
    assert "All three" in finding("scores", alpha=0.01)
    assert "No label" in finding("scores", alpha=0.5, activity=1)

    average, cleanest, noisiest = percentages("promise")
    assert noisiest + 15 < average == 90 < cleanest
    assert percentages("shift")[0] < 80 < 90 < percentages("shift", shift=-1)[0]

    naive, ncp = percentages("neighbours")
    assert naive + 20 < ncp
    ncp, naive = percentages("repair")
    assert 90 - ncp < (90 - naive) / 2
    assert naive < percentages("repair", k=1000)[0] < ncp

    coverage, unfamiliar = percentages("failure")
    assert coverage < 82 < unfamiliar
    coverage, unfamiliar = percentages("failure", shift=0, hidden=2)
    assert coverage < 70
    assert unfamiliar <= 3

    assert "*holds*" in finding("bound")
    assert "*fails*" in finding("bound", k=5)


@pytest.mark.parametrize("name", STEPS)
def test_every_slider_starts_on_its_scale_and_works_at_both_ends(name):
    step = STEPS[name]
    for slider in step.sliders:
        assert getattr(step.start, slider.name) in slider.values
        scenes = set()
        for value in (slider.values[0], slider.values[-1]):
            settings = step.start.model_validate(step.start.model_dump() | {slider.name: value})
            scenes.add(json.dumps(vars(step.scene(settings)), allow_nan=False))
        assert len(scenes) == 2


@pytest.fixture
def open_lesson(new_tab, dashboard):
    def open_at(step, **options):
        tab = new_tab(**options)
        tab.goto(f"{dashboard}/learn")
        tab.get_by_role("button", name=STEPS[step].title).click()
        expect(tab.get_by_test_id("lesson")).to_have_attribute("data-step", step)
        return tab

    return open_at


def expect_finding(tab, step, **changes):
    expect(tab.locator(".finding")).to_have_text(finding(step, **changes).replace("*", ""))


OVERFLOWING = """() => [...document.querySelectorAll('.lesson, .lesson .panel, .lesson footer')]
    .filter((e) => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1
        || e.getBoundingClientRect().bottom > innerHeight).map((e) => e.className)"""
INKED = """(canvases) => canvases.every((c) => c.height > 100
    && c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(Boolean))"""


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_clicker_goes_through_the_lesson_and_each_step_fits_a_laptop(open_lesson, theme):
    tab = open_lesson("readers", color_scheme=theme)
    lesson = tab.get_by_test_id("lesson")
    for name, step in STEPS.items():
        expect(lesson.get_by_role("heading", level=2)).to_have_text(step.title)
        expect_finding(tab, name)
        expect(lesson.get_by_text("Simulated data")).to_be_visible()
        assert tab.evaluate(OVERFLOWING) == [], name
        assert lesson.locator("canvas").evaluate_all(INKED), name
        tab.keyboard.press("PageDown")
    expect(lesson.get_by_role("button", name="Next")).to_be_disabled()
    tab.keyboard.press("ArrowLeft")
    expect(lesson).to_have_attribute("data-step", "bound")
    tab.reload()
    expect(lesson).to_have_attribute("data-step", "bound")


def test_the_keyboard_moves_the_ring_and_the_sliders(open_lesson):
    tab = open_lesson("neighbours")
    tab.get_by_role("application").focus()
    for _ in range(4):
        tab.keyboard.press("ArrowDown")
    expect_finding(tab, "neighbours", activity=1.7)
    tab.keyboard.press("Tab")
    tab.keyboard.press("Home")
    expect(tab.get_by_text("Scores of the bank, and of 5 neighbours")).to_be_visible()
    tab.keyboard.press("Tab")
    for _ in range(10):
        tab.keyboard.press("ArrowRight")
    expect(tab.get_by_role("slider", name="α")).to_have_attribute("aria-valuetext", "0.20")
    expect_finding(tab, "neighbours", activity=1.7, k=5, alpha=0.2)


def test_dragging_the_ring_changes_the_set_before_it_is_let_go(open_lesson):
    tab = open_lesson("scores")
    expect(tab.locator(".chip")).to_have_text(["seizure", "periodic"])
    box = tab.get_by_role("application").bounding_box()
    middle = box["x"] + box["width"] / 2
    tab.mouse.move(middle, box["y"] + box["height"] / 2)
    tab.mouse.down()
    tab.mouse.move(middle, box["y"] + box["height"] + 50, steps=5)
    expect(tab.locator(".chip")).to_have_text(["background"])


def test_a_lost_server_is_named_and_the_lesson_recovers(open_lesson):
    tab = open_lesson("shift")
    tab.route("**/scenes/**", lambda route: route.abort())
    tab.get_by_role("slider", name="Shift").press("Home")
    expect(tab.locator(".finding")).to_contain_text("does not answer")
    tab.unroute("**/scenes/**")
    tab.get_by_role("slider", name="Shift").press("End")
    expect_finding(tab, "shift", shift=2)


def test_settings_off_the_controls_are_refused(new_tab, dashboard):
    def status(step, query):
        return requests.get(f"{dashboard}/api/lesson/scenes/{step}", params={"q": query}).status

    requests = new_tab().request
    assert status("repair", '{"k": 100}') == 200
    assert status("nowhere", "{}") == 404
    for query in ('{"k": 7}', '{"alpha": 0}', '{"shift": NaN}', "[", '{"colour": 1}'):
        assert status("repair", query) == 400
