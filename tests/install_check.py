"""Installs eegcp from a wheel and from git, and uses each from outside the checkout.

make check-install      It takes the last commit, and some minutes.
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from playwright.sync_api import expect

from tests.app import viewer as v
from tests.browser import LAPTOP, chromium, free_port, running
from tests.eeg import write_seizures

CHECKOUT = Path(__file__).parents[1]


def call(*command, **options):
    subprocess.run(list(map(str, command)), check=True, **options)


def check(browser, requirement, home):
    venv.create(home / "env", with_pip=True)
    scripts = home / "env" / ("Scripts" if os.name == "nt" else "bin")
    for wanted in ("torch==2.13.0", requirement):
        call(scripts / "python", "-m", "pip", "install", "--quiet", wanted, cwd=home)
    env = os.environ | {"EEGCP_CACHE": str(home / "cache"), "EEGCP_DATA": str(home / "data")}
    night = write_seizures(home / "tracé de nuit.edf")
    call(scripts / "eegcp", "analyze", night, "--out", "résultats", cwd=home, env=env)
    assert "\tsz\t" in (home / "résultats" / "tracé de nuit_events.tsv").read_text("utf-8")

    port = free_port()
    command = [scripts / "eegcp", "view", night, "--port", port, "--no-browser"]
    with running(command, port, cwd=home, env=env) as server:
        page = browser.new_page(viewport=LAPTOP)
        page.goto(server.url)
        v.at(page, 0)
        v.explained(page, 2)
        page.get_by_role("button", name="tracé de nuit").click()
        page.get_by_role("button", name="Open a simulated recording").click()
        expect(page.get_by_test_id("evidence")).to_contain_text("simulated")
        expect(page.get_by_test_id("neighbours").locator("canvas").nth(1)).to_be_visible()
        for title, part in (("Compare methods", ".js-plotly-plot"), ("Learn", "[data-step]")):
            page.get_by_role("link", name=title).click()
            expect(page.locator(part).first).to_be_visible()
        page.close()
    print(f"Installed and painted: {requirement}")


def main():
    expect.set_options(timeout=120_000)
    source = f"git+{CHECKOUT.as_uri()}"
    with tempfile.TemporaryDirectory(prefix="eegcp check é ") as scratch, chromium() as browser:
        wheels = Path(scratch, "wheels")
        call(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", wheels, source)
        for name, requirement in (("wheel", next(wheels.iterdir())), ("git", source)):
            check(browser, requirement, Path(scratch, name))


if __name__ == "__main__":
    main()
