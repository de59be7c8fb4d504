"""Starts the real dashboard and a real browser. Tests and benchmarks share it."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import sync_playwright

EEGCP = Path(sys.executable).with_name("eegcp")
LAPTOP = {"width": 1366, "height": 768}


@dataclass
class Server:
    url: str
    process: subprocess.Popen


def find_chromium():
    """The browser that CHROMIUM names, or the one on PATH."""
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        yield browser
        browser.close()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(command, port, **options):
    """Run a server until the block ends. It is ready on entry."""
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, **options)
    url = f"http://127.0.0.1:{port}"
    try:
        deadline = time.monotonic() + 90
        while not _answers(url):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command} did not start")
            time.sleep(0.03)
        yield Server(url, process)
    finally:
        process.kill()
        process.wait()


def serving(*arguments, env=None, **options):
    """`eegcp view ARGUMENTS`, with `env` added to the environment."""
    port = free_port()
    command = [EEGCP, "view", *arguments, "--port", port, "--no-browser"]
    return running(command, port, env=os.environ | (env or {}), **options)


def _answers(url):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with direct.open(f"{url}/_stcore/health", timeout=5):
            return True
    except OSError:
        return False
