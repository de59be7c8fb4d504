import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from eegcp_ui.bundle import load_bundle
from eegcp_ui.bundle.bundle import SHIPPED
from tests.app.viewer import set_alpha
from tests.browser import serving
from tests.edf_files import write_edf

MARKUP = "**bold** <b>tag</b> ![picture](/picture.png) [link](/elsewhere) `code` $x$"


@pytest.fixture(scope="module")
def own_dashboard(browser, tmp_path_factory):
    """On a recording, with a bundle whose card holds markup, and one damaged since the start."""
    folder = tmp_path_factory.mktemp("models")
    marked, broken = (
        shutil.copytree(SHIPPED / "seizure", folder / n) for n in ("marked", "broken")
    )
    card = json.loads((marked / "card.json").read_text())
    card |= {"title": MARKUP, "summary": MARKUP, "not_for": MARKUP, "credits": [MARKUP]}
    card["figures"] = {"how": MARKUP}
    card["splits"]["test"] = [MARKUP]
    (marked / "card.json").write_text(json.dumps(card))
    models = ("--model", "seizure", "--model", marked, "--model", broken)
    with serving(write_edf(folder / "ward.edf"), *models, env={"EEGCP_CORPORA": ""}) as server:
        (broken / "bank.safetensors").write_bytes(b"")
        yield server.url


@pytest.fixture
def models(new_tab, own_dashboard):
    page = new_tab()
    page.goto(f"{own_dashboard}/models")
    return page


def tile(page, text):
    return page.locator("[class*=st-key-model-]").filter(has_text=text)


def test_the_card_gives_coverage_at_the_readers_alpha(new_tab, own_dashboard):
    page, card = new_tab(), load_bundle("seizure").card
    page.goto(own_dashboard)
    set_alpha(page, 0.2)
    page.wait_for_timeout(1000)  # the viewer saves its settings once they rest
    page.get_by_role("link", name="Models").click()
    panel = page.get_by_role("tabpanel")
    expect(panel).to_contain_text("against an aim of 80%")
    for c in card.figures.coverage:
        if c.alpha == 0.2 and c.method in ("naive", "ncp"):
            row = panel.get_by_role("row").filter(has_text=c.class_name)
            expect(row).to_contain_text(f"{c.mean:.0%} ({c.low:.0%} to {c.high:.0%})")
    expect(panel).to_contain_text("eegcp fetch seizure")
    expect(panel).to_contain_text("None of the")
    panel.get_by_text("Who had which role").click()
    expect(panel.get_by_text(", ".join(card.splits.calibration))).to_be_visible()


def test_a_model_that_does_not_suit_says_why_and_a_choice_lasts(models):
    seizure, sleep = (tile(models, load_bundle(name).card.title) for name in ("seizure", "sleep"))
    expect(seizure).to_contain_text("Can read ward.edf")
    expect(sleep).to_contain_text(re.compile("Does not suit ward.edf.*lacks the electrodes"))
    sleep.get_by_role("button", name="Use this model").click()
    expect(sleep).to_contain_text("In use")
    expect(models.get_by_role("tabpanel")).to_contain_text("Fpz-Cz")
    models.reload()
    expect(sleep).to_contain_text("In use")
    expect(seizure).to_contain_text("Use this model")


def test_a_damaged_bundle_spoils_no_other_and_card_text_stays_text(models):
    expect(tile(models, "broken")).to_contain_text("is damaged")
    expect(tile(models, "broken").get_by_role("button")).to_have_count(0)
    models.get_by_role("tab", name="About marked").click()
    panel = models.get_by_role("tabpanel")
    expect(panel).to_contain_text("Data and labels")
    panel.get_by_text("Who had which role").click()
    expect(panel.get_by_text("Only for testing", exact=True)).to_be_visible()
    for part, count in ((panel, 5), (tile(models, "marked"), 1)):
        assert part.text_content().replace("\N{WORD JOINER}", "").count(MARKUP) == count
        expect(part.locator("a, img, b")).to_have_count(0)
