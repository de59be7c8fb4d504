"""A dashboard on a folder of simulated files, and browser tabs on it."""

import pytest
from playwright.sync_api import expect

from tests.browser import LAPTOP, chromium, find_chromium, serving

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        pytest.skip("needs Chromium: put it on PATH, or name it in CHROMIUM")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """What `dashboard` may read. A test writes here the files that it opens by path."""
    return tmp_path_factory.mktemp("recordings")


@pytest.fixture(scope="session")
def dashboard(browser, folder):
    """The address of one server, which all tests share."""
    with serving(folder) as server:
        yield server.url


@pytest.fixture(scope="session")
def usual_window(browser):
    """Tabs that need no settings of their own share this, and so its cache of Streamlit's code."""
    return browser.new_context(viewport=LAPTOP)


@pytest.fixture
def new_tab(browser, usual_window):
    """Opens tabs of a laptop's size. A script error, or a request to another host, fails."""
    opened, problems = [], []

    def check(request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:")):
            problems.append(f"left the machine: {request.url}")

    def open_tab(**options):
        window = browser.new_context(**{"viewport": LAPTOP, **options}) if options else usual_window
        tab = window.new_page()
        opened.append(window if options else tab)
        tab.set_default_timeout(PATIENCE_MS)
        tab.on("pageerror", lambda error: problems.append(error.stack))
        tab.on("request", check)
        return tab

    yield open_tab
    for each in opened:
        each.close()
    assert not problems


@pytest.fixture
def page(new_tab, dashboard):
    """A tab on the dashboard's first screen."""
    tab = new_tab()
    tab.goto(dashboard)
    return tab
