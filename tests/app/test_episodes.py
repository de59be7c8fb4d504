"""The list of recordings and the Episodes page, in a real browser."""

from playwright.sync_api import expect

import eegcp_ui as eegcp
from eegcp_ui.review import listing
from eegcp_ui.review.findings import Review
from tests.app import viewer as v
from tests.eeg import write_seizures

SEIZURES = [(start_s, start_s + 15) for start_s in range(20, 800, 45)]


def go_to_page(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def cells(page, table, column):
    return page.get_by_role("table", name=table).locator(f"td:nth-child({column})")


def test_from_the_folder_through_the_list_to_a_verdict_and_labels(
    new_tab, dashboard, folder, tmp_path
):
    (ward := folder / "ward").mkdir()
    (ward / "bad.edf").write_text("not EEG\n" * 100)
    path = write_seizures(ward / "night.edf", 840, SEIZURES, seed=31)
    analysis = eegcp.analyze(eegcp.open_recording(path))
    review = Review(analysis, 0.1)
    count = len(review.episodes)
    assert count > 15

    page = new_tab()
    page.goto(dashboard)
    page.get_by_role("button", name="ward", exact=True).click()
    expect(page.get_by_text(f"14 min 00 s · {count} episodes · none reviewed")).to_be_visible()
    expect(page.get_by_text("not an EDF")).to_be_visible()
    page.get_by_role("button", name="night.edf").click()
    v.analysed(page)

    go_to_page(page, "Episodes")
    expect(page.get_by_text(listing.workload(review))).to_be_visible()
    page.get_by_role("radio", name="Episodes").click()
    expect(cells(page, "Episodes", 1)).to_have_text([f"Episode {n}" for n in range(1, 16)])
    expect(cells(page, "Episodes", 7).first).to_have_text("left")
    page.get_by_role("radio", name="Confidence").click()
    order = sorted(range(count), key=lambda n: -review.episodes[n].episode.confidence)
    expect(cells(page, "Episodes", 1)).to_have_text([f"Episode {n + 1}" for n in order[:15]])
    page.get_by_role("button", name="Next page").click()
    expect(cells(page, "Episodes", 1)).to_have_text([f"Episode {n + 1}" for n in order[15:]])

    page.get_by_role("button", name=f"Episode {order[15] + 1}", exact=True).press("Enter")
    v.explained(page, review.episodes[order[15]].episode.first)
    page.keyboard.press("c")
    expect(page.get_by_test_id("finding")).to_contain_text("confirmed")
    go_to_page(page, "Episodes")
    expect(cells(page, "Episodes", 8).first).to_have_text("confirmed")
    page.get_by_role("tab", name="Marks").click()
    expect(cells(page, "Marks", 3)).to_have_text(["seizure"])

    page.get_by_role("tab", name="Labels").click()
    labels = tmp_path / "labels.csv"
    labels.write_text("start,end,label\n90,30,seizure\n")
    v.upload(page, labels)
    expect(page.get_by_role("alert")).to_contain_text("line 2")
    labels.write_text("Night 1\n\nStart;End;Label\n20;60;SZ\n")
    v.upload(page, labels)
    expect(page.get_by_role("button", name="Stop using labels.csv")).to_be_visible()
    page.get_by_role("slider").press("ArrowRight")
    held = analysis.sets(0.11)[18:58, 1].mean()
    expect(cells(page, "Coverage", 4).last).to_have_text(f"{held:.1%}")
    expect(page.get_by_text("At α = 0.11")).to_be_visible()

    go_to_page(page, "Review")
    expect(v.viewer(page)).to_have_attribute("data-alpha", "0.11")
    expect(page.get_by_text("Labels covered")).to_be_visible()
    expect(page.get_by_text("label missed")).to_be_visible()
    with page.expect_response(lambda answer: '"alpha":0.12' in (answer.request.post_data or "")):
        page.keyboard.type("z]")
    expect(v.viewer(page)).to_have_attribute("data-marks", "0")
    go_to_page(page, "Episodes")
    expect(page.get_by_text("At α = 0.12")).to_be_visible()
    go_to_page(page, "Review")
    page.get_by_role("button", name="night.edf").click()
    expect(page.get_by_role("dialog")).to_contain_text("episodes · none reviewed")
