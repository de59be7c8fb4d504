import re
from html.parser import HTMLParser

import numpy as np
import pytest

import eegcp_ui as eegcp
from eegcp_ui.recording.filters import NO_FILTERS
from eegcp_ui.review.findings import Review
from eegcp_ui.review.overview import Overview
from eegcp_ui.review.report import Choices, document, html_report
from eegcp_ui.review.store import Store
from tests.edf_files import SCALP, noise, set_fields, write_edf
from tests.reviews import dictated, mark

MARKUP = '<script>alert(1)</script><img src="//example.org/x">{{ 7*7 }}'


class Report(HTMLParser):
    def __init__(self, review, **choices):
        super().__init__()
        self.html = html_report(
            review, Overview(review.analysis.recording, Store()), Choices(**choices)
        )
        self.tags, self.text = [], ""
        self.feed(self.html)
        self.text = " ".join(self.text.split())
        self.sheets = re.findall(r'class="sheet">\s*<h2>(.*?)</h2>', self.html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    path = write_edf(tmp_path_factory.mktemp("eeg") / "Jane Roe.edf", noise(duration_s=240))
    return eegcp.open_recording(set_fields(path, patient="MRN7 F X <i>Jane_Roe"))


@pytest.fixture(scope="module")
def review(recording):
    analysis = dictated(recording, [(20, 50), (70, 80), (100, 120)], unsure=[(150, 160)])
    marks = (
        mark(20, 50, origin="flagged"),
        mark(70, 80, "background"),
        mark(200, 210, note=MARKUP),
    )
    return Review(analysis, 0.1, marks)


def test_it_gives_each_episode_and_each_of_the_readers_events_a_sheet(review):
    report = Report(review)
    assert report.sheets == [
        "Episode 1: confirmed",
        "Episode 2: rejected",
        "Episode 3: unreviewed",
        "Marked by the reader: seizure",
    ]
    key = review.analysis.bundle.key[:12]
    for words in ("09:41:37 (+0:20)", "Unsure 1", "α = 0.1", key, "eegcp 0.", "(simulated EEG)"):
        assert words in report.text
    assert "left out of this table" not in report.text


def test_an_onset_that_the_model_missed_is_printed(review):
    sheets = Report(Review(review.analysis, 0.1, (mark(5, 50),))).sheets
    assert sheets[:2] == ["Marked by the reader: seizure", "Episode 1: confirmed"]


def test_text_stays_text_and_nothing_is_run_or_fetched(review):
    report = Report(review, file_name=f"{MARKUP}.edf")
    assert report.text.count(MARKUP) == 3  # the file, the table of marks, and the mark's sheet
    assert not {"script", "img", "i"} & {tag for tag, _ in report.tags}
    addresses = [v for _, each in report.tags for k, v in each.items() if k in ("href", "src")]
    assert len(addresses) > 1
    assert all(address.startswith("data:") for address in addresses)


def test_the_patient_is_named_only_when_asked_for(review):
    assert not re.search("MRN7|Jane_Roe|Jane Roe", Report(review).html)
    named = Report(review, file_name="Jane Roe.edf").text
    assert "MRN7 F X <i>Jane_Roe" in named
    assert "Jane Roe.edf" in named


def test_past_its_limits_it_keeps_the_readers_events_and_says_what_is_left_out(review, monkeypatch):
    monkeypatch.setattr(document, "MOST_PLATES", 2)
    monkeypatch.setattr(document, "MOST_ROWS", 2)
    report = Report(review)
    assert report.sheets == ["Episode 1: confirmed", "Marked by the reader: seizure"]
    assert "Traces follow for 2 and are left out for 2" in report.text
    assert report.text.count("1 of 3 are left out of this table") == 2
    assert "Episode 2" not in report.text


def test_a_trace_has_its_stated_scale_negative_up_and_no_line_in_a_gap(tmp_path):
    signals = {name: np.zeros(40 * 100) for name in SCALP}
    signals["Fp1"][1900:1950] = -140
    path = write_edf(tmp_path / "a.edf", signals, sfreq=100, onsets=[*range(23), *range(25, 42)])
    report = Report(
        Review(dictated(eegcp.open_recording(path), [(20, 23)]), 0.1), filters=NO_FILTERS
    )
    trace = next(each for _, each in report.tags if each.get("class") == "trace")
    _, _, x_mm, y_mm = map(float, re.findall(r"[-\d.]+", trace["transform"]))
    before, after = trace["d"].split("M")[1:]
    heights_mm = y_mm * np.cumsum([0, *map(int, re.findall(r"[+-]\d+", before.split("l")[1]))])
    uv_per_mm, mm_per_s = map(int, re.search(r"(\d+) µV/mm and (\d+) mm/s", report.text).groups())
    assert heights_mm.min() * uv_per_mm == pytest.approx(-140, abs=2)  # in SVG, less is higher
    assert 17 + heights_mm.argmin() * x_mm / mm_per_s == pytest.approx(19)
    assert 17 + int(after.split()[0]) * x_mm / mm_per_s == pytest.approx(25)


@pytest.mark.parametrize("model", ["sleep", "events-simulated"])
def test_it_serves_any_bundle_and_a_file_with_no_date(tmp_path, model):
    path = write_edf(tmp_path / "a.edf", noise([*SCALP, "Fpz", "Oz", "ECG"], 90), annotations=None)
    set_fields(path, date="00.00.00", recording="")
    analysis = eegcp.analyze(eegcp.open_recording(path), model)
    name = analysis.card.classes[1]
    text = Report(Review(analysis, 0.1, (mark(0, 90, name),))).text
    assert f"Marked 1 stretch as {name}" in text
    assert "an unknown time" in text
    assert ("trained on simulated EEG only" in text) == analysis.card.simulated
