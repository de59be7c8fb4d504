"""Marks, verdicts and personal calibration in a real browser."""

from playwright.sync_api import expect

from tests.app import viewer as v
from tests.browser import serving
from tests.eeg import write_seizures

SEIZURES = ((20, 50), (100, 125))
NOTE = "<b>left</b> arm jerks, =1+1"


def has_marks(page, count):
    expect(v.viewer(page)).to_have_attribute("data-marks", str(count))


def set_write_version(database, version):
    """In place: were the file empty for a moment, the server might begin a new database in it."""
    with database.open("r+b") as file:
        file.seek(18)
        file.write(bytes([version]))


def mark_span(page, note, start_s, length_s):
    page.keyboard.press("m")
    for text in (note, start_s, length_s):
        page.keyboard.press("Tab")
        page.keyboard.type(str(text))
    page.keyboard.press("Enter")


def tab_to(page, control):
    expect(control).to_be_visible()
    for _ in range(40):
        page.keyboard.press("Tab")
        if control.evaluate("control => control === document.activeElement"):
            return
    raise AssertionError("Tab does not reach it")


def exported(page, *keys):
    with page.expect_download() as download:
        for key in ("e", *keys, "Enter"):
            page.keyboard.press(key)
    return download.value.suggested_filename, download.value.path().read_text(encoding="utf-8")


def test_a_review_by_keyboard_alone_from_opening_to_the_report(page, new_tab, folder):
    path = write_seizures(folder / "Jane Roe.edf", 180, SEIZURES, seed=21)
    before = path.read_bytes(), path.stat().st_mtime_ns
    tab_to(page, page.get_by_role("textbox", name="type a path"))
    page.keyboard.type("Jane Roe.edf\n")
    v.analysed(page)
    finding = page.get_by_test_id("finding")

    page.keyboard.type("ncnx")
    expect(finding).to_contain_text("Episode 2 of 2")
    expect(finding).to_contain_text("rejected")
    page.keyboard.press("z")
    expect(finding.get_by_role("button", name="Confirm")).to_be_visible()
    page.keyboard.press("Shift+Z")
    expect(finding).to_contain_text("rejected")
    mark_span(page, NOTE, 150, 12)
    has_marks(page, 3)

    name, report = exported(page)
    assert "Roe" not in name + report
    for words in ("Episode 1: confirmed", "Episode 2: rejected", "Marked by the reader: seizure"):
        assert words in report
    assert "&lt;b&gt;left&lt;/b&gt; arm jerks" in report
    name, report = exported(page, "Tab", "Space", "Shift+Tab")
    assert name == "Jane Roe_report.html"
    assert "Jane Roe.edf" in report
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before

    paper = new_tab()
    paper.set_content(report)
    pdf = paper.pdf(prefer_css_page_size=True)
    assert 4 <= pdf.count(b"/Type /Page\n") <= 5  # the summary, and a page for each of three sheets
    assert len(pdf) < 2e6


def test_two_tabs_share_marks_which_calibrate_and_outlast_a_refusal(new_tab, tmp_path):
    path = write_seizures(tmp_path / "a.edf", 180, SEIZURES, seed=22)
    data = tmp_path / "data"
    with serving(path, env={"EEGCP_DATA": str(data)}) as server:
        one, two = new_tab(), new_tab()
        for page in (one, two):
            page.goto(server.url)
            v.analysed(page)
        mark_span(one, "first", 20, 30)
        has_marks(one, 1)
        mark_span(two, "second", 100, 5)
        has_marks(two, 2)
        two.keyboard.press("z")
        has_marks(two, 1)
        two.keyboard.press("z")
        expect(two.get_by_text("Nothing to undo")).to_be_visible()

        one.get_by_role("checkbox", name="Use marks (6)").check()
        v.analysed(one)
        v.go_to(one, 112)
        own = one.get_by_test_id("neighbours").get_by_role("button", name="this patient").first
        expect(own).to_be_visible()
        expect(own.locator("canvas")).to_be_visible()
        v.go_to(one, 35)
        expect(one.get_by_test_id("evidence")).to_contain_text("overlaps a mark")
        expect(own).to_have_count(0)

        database = data / "marks.sqlite"
        set_write_version(database, 3)  # SQLite may now only read it
        mark_span(two, NOTE, 60, 5)
        expect(two.get_by_role("dialog")).to_contain_text("cannot be read or saved")
        expect(two.get_by_role("textbox", name="Note")).to_have_value(NOTE)
        has_marks(two, 1)
        set_write_version(database, 1)
        two.keyboard.press("Enter")
        has_marks(two, 2)
