"""The Compare methods page and the HTML report, in a browser."""

import shutil
from dataclasses import replace

import pandas as pd
import pytest
from playwright.sync_api import expect

from eegcp_ui.bundle import load_bundle
from eegcp_ui.study.results import FILE_NAME, load_results

CHARTS = {"Against α": 3, "Who is covered": 3, "Kinds of set": 3, "The shift": 2}


@pytest.fixture
def shipped():
    """The study that the page opens on."""
    return min(load_bundle("seizure").folder.glob(f"results/*/{FILE_NAME}")).parent


def open_compare(page):
    page.get_by_role("link", name="Compare methods").click()
    expect(page.get_by_text("All methods at α = 0.1", exact=True)).to_be_visible()


def drawn(page):
    return page.locator(".js-plotly-plot:has(.point)")


def type_folder(page, text):
    page.get_by_placeholder("A path within the open folder").fill(text)
    page.keyboard.press("Enter")


def test_every_tab_draws_and_the_slider_moves_the_figures(page, shipped):
    open_compare(page)
    for name, count in CHARTS.items():
        page.get_by_role("tab", name=name).click()
        expect(drawn(page.get_by_role("tabpanel", name=name))).to_have_count(count)
    page.get_by_role("slider").press("ArrowRight")
    ncp = load_results(shipped).summary.query("method == 'ncp' and alpha == 0.11").iloc[0]
    cell = f"{ncp.coverage:.3f} ({ncp.coverage_low:.3f} to {ncp.coverage_high:.3f})"
    expect(page.get_by_text("All methods at α = 0.11")).to_be_visible()
    expect(page.get_by_text(cell).first).to_be_attached()


def test_the_downloads_hold_the_study_and_the_report_needs_no_network(
    page, new_tab, shipped, tmp_path
):
    open_compare(page)
    for name in ("summary.csv", "report.html"):
        with page.expect_download() as download:
            page.get_by_role("button", name=name).click()
        download.value.save_as(tmp_path / name)
    expected = load_results(shipped).summary["coverage"].tolist()
    assert pd.read_csv(tmp_path / "summary.csv")["coverage"].tolist() == pytest.approx(
        expected, abs=1e-4
    )
    report = new_tab(color_scheme="dark")
    report.set_content((tmp_path / "report.html").read_text(encoding="utf-8"))
    expect(drawn(report)).to_have_count(sum(CHARTS.values()))


def test_it_opens_a_folder_of_results_but_none_outside_its_own(page, folder, shipped, tmp_path):
    results, name = load_results(shipped), '<a href="x">[mine](x)</a>'
    about = results.about.model_copy(update={"classes": ("background", name), "credits": (name,)})
    replace(results, about=about).save(folder / "studies" / "mine")
    shutil.copy(shipped / FILE_NAME, tmp_path)
    open_compare(page)
    page.get_by_role("tab", name="Who is covered").click()
    type_folder(page, "studies/mine")
    expect(page.locator(".xtick", has_text=name)).to_be_visible()
    expect(page.get_by_role("link", name="mine")).to_have_count(0)
    type_folder(page, str(tmp_path))
    expect(page.get_by_text("outside the folder")).to_be_visible()
    type_folder(page, "studies")
    expect(page.get_by_text("studies has no results.npz")).to_be_visible()


def test_the_simulated_recording_has_its_own_coverage_and_a_place_on_the_map(page):
    page.get_by_role("button", name="Open a simulated recording").click()
    expect(page.get_by_test_id("eeg-viewer")).to_be_visible()
    open_compare(page)
    expect(page.get_by_text("Simulated EEG.")).to_be_visible()
    page.get_by_role("tab", name="The open recording").click()
    tab = page.get_by_role("tabpanel", name="The open recording")
    expect(tab.get_by_text("mean set size")).to_be_visible()
    expect(drawn(tab)).to_have_count(2)
    expect(tab.locator(".legendtext", has_text="This recording")).to_have_count(2)
