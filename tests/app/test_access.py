"""The dashboard reads only its folder, and answers only its own pages."""

import http.client
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.app import viewer as v
from tests.edf_files import write_edf


def test_a_file_is_picked_from_a_subfolder(page, folder):
    (folder / "ward_7").mkdir()
    write_edf(folder / "ward_7" / "tracé *1*.EDF")
    page.reload()
    page.get_by_role("button", name="ward_7").click()
    page.get_by_role("button", name="tracé *1*.EDF").click()
    v.at(page, 0)


@pytest.mark.parametrize("way", ["absolute", "dots", "link"])
def test_a_path_outside_the_folder_is_refused(page, folder, tmp_path, way):
    outside = write_edf(tmp_path / "outside.edf")
    if way == "link":
        (folder / "link.edf").symlink_to(outside)
    paths = {"absolute": outside, "dots": f"../{tmp_path.name}/outside.edf", "link": "link.edf"}
    v.open_path(page, paths[way])
    expect(page.get_by_role("alert")).to_contain_text("outside the folder")


@pytest.mark.parametrize(
    ("headers", "status"),
    [({}, 200), ({"Host": "other.invalid"}, 400), ({"Origin": "http://other.invalid"}, 403)],
)
def test_a_foreign_host_or_origin_is_refused(dashboard, headers, status):
    connection = http.client.HTTPConnection(urlsplit(dashboard).netloc)
    connection.request("GET", "/api/static/viewer/viewer.js", headers=headers)
    assert connection.getresponse().status == status
    connection.close()


def test_another_tab_does_not_see_an_upload(page, new_tab, dashboard, tmp_path):
    v.upload(page, write_edf(tmp_path / "Jane Doe.edf"))
    v.at(page, 0)
    other = new_tab()
    other.goto(dashboard)
    expect(other.get_by_role("heading", name="Upload a file")).to_be_visible()
    assert "Jane" not in other.content() + page.url
