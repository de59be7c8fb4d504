"""A classroom, sign-in, and `streamlit run`. Every server here listens on loopback."""

import json
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from tests.app import viewer as v
from tests.browser import EEGCP, free_port, running, serving
from tests.edf_files import write_edf

APP = Path(__file__).parents[2] / "app.py"
SECRETS = """[auth]
redirect_uri = "{origin}/oauth2callback"
cookie_secret = "only for this test"
client_id = "eegcp"
client_secret = "only for this test"
server_metadata_url = "http://127.0.0.1/.well-known/openid-configuration"
"""


def test_a_classroom_has_only_the_demo_and_marks_apart(new_tab, tmp_path):
    write_edf(tmp_path / "patient.edf")
    with serving("--classroom", cwd=tmp_path, env={"EEGCP_DATA": str(tmp_path / "data")}) as server:
        first, second = new_tab(), new_tab()
        first.goto(server.url)
        v.explained(first, 2)
        first.keyboard.press("m")
        first.keyboard.press("Enter")
        expect(v.viewer(first)).to_have_attribute("data-marks", "1")
        second.goto(server.url)
        expect(v.viewer(second)).to_have_attribute("data-marks", "0")
        first.reload()
        expect(v.viewer(first)).to_have_attribute("data-marks", "1")

        first.get_by_role("button", name="simulated.edf").click()
        expect(first.get_by_text("only the simulated recording")).to_be_visible()
        assert not first.locator("input[type=file]").count()
    assert not list(tmp_path.rglob("*.sqlite"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--host", "eeg.invalid"], "sign-in"),
        (["--classroom", "--host", "0.0.0.0"], "name or address"),
    ],
)
def test_serving_beyond_this_computer_is_refused(tmp_path, arguments, cause):
    done = subprocess.run(
        [EEGCP, "view", *arguments], capture_output=True, text=True, cwd=tmp_path, timeout=100
    )
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert cause in line


def streamlit_run(port, *options):
    return [sys.executable, "-m", "streamlit", "run", APP, "--server.port", port, *options]


def test_streamlit_run_has_the_same_settings_and_leaves_no_upload(new_tab, tmp_path):
    port, scratch = free_port(), tmp_path / "scratch"
    scratch.mkdir()
    env = os.environ | {"TMPDIR": str(scratch)}
    with running(streamlit_run(port), port, cwd=tmp_path, env=env) as server:
        sockets = psutil.Process(server.process.pid).net_connections()
        assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
        page = new_tab()
        page.goto(server.url)
        v.upload(page, write_edf(tmp_path / "a.edf"))
        v.at(page, 0)
        page.close()
        assert list(scratch.rglob("*.edf"))
        server.process.terminate()
        server.process.wait(60)
    assert not list(scratch.rglob("*.edf"))


def test_a_new_server_removes_a_killed_ones_upload_and_no_other(new_tab, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    (scratch / "eegcp-of-my-own" / "notes").mkdir(parents=True)
    env = {"TMPDIR": str(scratch)}
    with serving(tmp_path, env=env) as server:
        page = new_tab()
        page.goto(server.url)
        v.upload(page, write_edf(tmp_path / "a.edf"))
        v.at(page, 0)
        page.close()
        with serving(tmp_path, env=env):
            (upload,) = scratch.rglob("*.edf")
    assert upload.exists()
    with serving(tmp_path, env=env):
        assert not upload.exists()
        assert len(list(scratch.glob("eegcp-*/*.lock"))) == 1
    assert (scratch / "eegcp-of-my-own" / "notes").exists()


# Behind a proxy: it listens on loopback, but answers to a name that others can reach.
PROXIED = ["--server.allowedHosts", "eeg.invalid", "--server.allowedHosts", "127.0.0.1"]


def test_streamlit_run_refuses_too(tmp_path):
    command = map(str, streamlit_run(free_port(), *PROXIED))
    done = subprocess.run(list(command), capture_output=True, text=True, cwd=tmp_path, timeout=100)
    assert done.returncode
    assert "needs Streamlit's sign-in" in done.stderr


def test_with_sign_in_a_desk_is_only_for_whoever_opened_it(new_tab, tmp_path):
    from streamlit.web.server.starlette.starlette_app_utils import create_signed_value

    (tmp_path / ".streamlit").mkdir()
    write_edf(tmp_path / "patient.edf")

    def tab(url, email):
        page = new_tab(locale="en")  # a window of its own, for cookies of its own
        if email:  # the cookie that Streamlit sets once the identity provider has answered
            user = {"origin": f"http://127.0.0.1:{port}", "is_logged_in": True, "email": email}
            value = create_signed_value("only for this test", "_streamlit_user", json.dumps(user))
            page.context.add_cookies(
                [{"name": "_streamlit_user", "value": value.decode(), "url": url}]
            )
        page.goto(url)
        return page

    port = free_port()
    (tmp_path / ".streamlit/secrets.toml").write_text(
        SECRETS.format(origin=f"http://127.0.0.1:{port}")
    )
    with running(streamlit_run(port, *PROXIED), port, cwd=tmp_path) as server:
        owner = tab(server.url, "owner@eeg.invalid")
        owner.get_by_role("button", name="patient.edf").click()
        v.at(owner, 0)
        stranger = tab(owner.url, None)
        expect(stranger.get_by_role("button", name="Sign in")).to_be_visible()
        assert "patient.edf" not in stranger.content()
        colleague = tab(owner.url, "colleague@eeg.invalid")
        expect(colleague.get_by_role("heading", name="Upload a file")).to_be_visible()
