"""The main job in a real browser: from a file to sets and neighbours."""

import os
import sys

import pandas as pd
import pytest
from playwright.sync_api import expect

import eegcp_ui as eegcp
from eegcp_ui.cli.main import main
from tests.app import viewer as v
from tests.browser import serving
from tests.edf_files import noise, write_edf
from tests.eeg import write_seizures

FIRST_LOOKS = [
    "chbmit/chb01/chb01_18_01.edf",
    "siena/PN00/PN00-1_02.edf",
    "eegmat/Subject02/Subject02_1_01.edf",
    "vendor/v01.edf",
]


@pytest.fixture(scope="module")
def with_corpora(browser, real_eeg):
    with serving(real_eeg) as server:
        yield server.url


@pytest.mark.parametrize("name", FIRST_LOOKS)
def test_real_eeg_goes_from_upload_to_neighbours(new_tab, with_corpora, real_eeg, name):
    page = new_tab()
    page.goto(with_corpora)
    v.upload(page, real_eeg / name)
    v.explained(page, 2)
    analysis = eegcp.analyze(eegcp.open_recording(real_eeg / name))
    for alpha in (0.1, 0.01, 0.4):
        v.set_alpha(page, alpha)
        assert (
            v.shown_sets(page) == analysis.windows(alpha).loc[2, ["set_naive", "set_ncp"]].tolist()
        )
    neighbour = page.get_by_test_id("neighbours").get_by_role("button").nth(1)
    expect(neighbour).to_contain_text("weight")
    expect(neighbour.locator("canvas")).to_be_visible()
    assert v.cut_off(page) == []


def test_the_page_the_csv_and_python_give_the_same_sets(page, real_eeg, tmp_path):
    path = real_eeg / "siena/PN00/PN00-1_02.edf"
    table = eegcp.analyze(eegcp.open_recording(path)).windows(alpha=0.2)
    expected = table[["set_naive", "set_ncp"]].to_numpy().tolist()
    assert len({tuple(row) for row in expected}) > 1

    with pytest.raises(SystemExit, match="0"):
        main(["analyze", str(path), "--out", str(tmp_path), "--alpha", "0.2"])
    written = tmp_path / "PN00-1_02_windows.csv"
    assert pd.read_csv(written).fillna("").iloc[:, -2:].to_numpy().tolist() == expected

    v.upload(page, path)
    v.analysed(page)
    v.set_alpha(page, 0.2)
    page.keyboard.type(",,")
    shown = []
    for _ in expected:
        shown.append(v.shown_sets(page))
        page.keyboard.press(".")
    assert shown == expected

    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert download.value.suggested_filename == written.name
    # Another number of threads may round a probability's last digit otherwise.
    tables = map(pd.read_csv, (download.value.path(), written))
    pd.testing.assert_frame_equal(*tables, atol=1e-5)


def test_next_disagreement_walks_the_runs_where_the_sets_differ(page, real_eeg):
    path = real_eeg / FIRST_LOOKS[0]
    table = eegcp.analyze(eegcp.open_recording(path)).windows()
    differ = table.set_naive != table.set_ncp
    firsts = [i for i in table.index[differ & ~differ.shift(fill_value=False)] if i > 2]
    assert firsts
    v.upload(page, path)
    v.analysed(page)
    for first in firsts[:3]:
        page.get_by_role("button", name="Next disagreement").click()
        v.explained(page, first)
        expect(page.get_by_test_id("evidence")).to_contain_text("Why they differ")


def test_neighbours_are_complete_without_the_corpus(page, tmp_path):
    v.upload(page, write_seizures(tmp_path / "a.edf"))
    v.explained(page, 2)
    expect(page.get_by_test_id("neighbours")).to_contain_text(".edf")
    assert v.cut_off(page) == []
    page.get_by_role("button", name="Show all").click()
    expect(page.get_by_role("dialog")).to_contain_text("EEGCP_CORPORA")
    assert page.get_by_role("radio").count() > 20


def test_the_demo_has_neighbours_with_waveforms_and_any_two_methods(page):
    page.get_by_role("button", name="Open a simulated recording").click()
    v.explained(page, 2)
    expect(page.locator(".chip.simulated")).to_be_visible()
    expect(page.get_by_test_id("evidence")).to_contain_text("simulated")
    expect(page.get_by_test_id("neighbours").locator("canvas").nth(1)).to_be_visible()
    assert v.cut_off(page) == []

    page.get_by_role("button", name="Naive vs NCP").click()
    page.get_by_label("First method").select_option(index=3)
    page.get_by_label("Second method").select_option(index=4)
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("sentence")).to_contain_text("Covariate")
    heading = page.locator(".neighbours h3")
    whole_bank = heading.text_content()
    page.get_by_test_id("set-0").get_by_role("button").click()
    expect(heading).not_to_have_text(whole_bank)


def test_a_file_that_is_no_edf_gets_one_sentence(page, tmp_path):
    path = tmp_path / "**notes** :red[x] <b>.edf"
    path.write_text("time,Fp1\n" + "0,1\n" * 500)
    v.upload(page, path)
    expect(page.get_by_role("alert")).to_contain_text("not an EDF")
    assert path.name in page.get_by_role("alert").text_content().replace("\u2060", "")


@pytest.mark.parametrize(
    ("signals", "cause"),
    [
        (noise(duration_s=3), "too short"),
        (noise(["C3", "C4", "Cz"]), "lacks the electrodes"),
        (noise(["ECG"]), "lacks the electrodes"),
    ],
)
def test_traces_can_be_read_where_the_model_cannot_run(page, tmp_path, signals, cause):
    v.upload(page, write_edf(tmp_path / "a.edf", signals))
    v.at(page, 0)
    expect(page.get_by_test_id("evidence")).to_contain_text(cause)
    ink = [v.pixels_of(page.get_by_test_id("traces"), name) for name in ("--left", "--other")]
    assert sum(x > 100 for found in ink for x, _ in found) > 200


def test_view_file_opens_on_it_and_the_keys_work_at_once(new_tab, tmp_path):
    with serving(write_edf(tmp_path / "a.edf")) as server:
        page = new_tab()
        page.goto(server.url)
        v.at(page, 0)
        page.keyboard.press("ArrowRight")
        v.at(page, 10)


def test_a_sleep_night_is_pointed_to_the_model_that_can_read_it(page, tmp_path):
    v.upload(page, write_edf(tmp_path / "a.edf", noise(["Fpz-Cz", "Pz-Oz"], duration_s=60)))
    expect(page.get_by_test_id("evidence")).to_contain_text("Choose the model “sleep”")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_names_that_are_not_utf8_are_listed_and_open(new_tab, dashboard, folder):
    (ward := folder / os.fsdecode(b"Z\xfcrich")).mkdir()
    write_edf(ward / os.fsdecode(b"M\xfcller.edf"))
    page = new_tab()
    page.goto(dashboard)
    page.get_by_role("button", name="rich").click()
    page.get_by_role("button", name="ller.edf").click()
    v.analysed(page)


def test_a_typed_path_is_tried_each_time_even_if_it_begins_with_a_tilde(page, folder):
    v.open_path(page, "~copy.edf")
    expect(page.get_by_role("alert")).to_contain_text("~copy.edf")
    write_edf(folder / "~copy.edf")
    v.open_path(page, "no such name")
    expect(page.get_by_role("alert")).to_have_count(0)
    v.open_path(page, "~copy.edf")
    v.at(page, 0)
