"""Kills the server while marks are being made, and counts those lost after it answered for them.

    python -m benchmarks.kills [--kills 100]

Each server is a fork of this process that serves the dashboard's own routes, without Streamlit's
pages. The next one is asked which marks stand. SIGKILL does not test a cut in power.
"""

import argparse
import itertools
import json
import multiprocessing
import os
import random
import socket
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import uvicorn
from starlette.applications import Starlette

from eegcp_ui.app.desk import Desk
from eegcp_ui.app.server import ROUTES
from eegcp_ui.app.view import View
from eegcp_ui.recording import open_recording
from tests.edf_files import write_edf

TABS = 2


def serve(listener, desk):
    config = uvicorn.Config(Starlette(routes=ROUTES), log_level="error", ws="none")
    uvicorn.Server(config).run([listener])


class Server:
    def __init__(self, desk):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port, self.token = listener.getsockname()[1], desk.token
            fork = multiprocessing.get_context("fork")
            self.process = fork.Process(target=serve, args=(listener, desk), daemon=True)
            self.process.start()

    def ask(self, method, route, **query):
        path, body = f"/api/desks/{self.token}/{route}", json.dumps(query) if query else None
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body)
            response = connection.getresponse()
            body = response.read()
        if response.status != 200:
            raise RuntimeError(body.decode())
        return json.loads(body)

    def standing(self):
        return {mark["id"]: mark["note"] for mark in self.ask("GET", "marks")["marks"]}

    def kill(self):
        self.process.kill()
        self.process.join()


def keep_marking(server, numbers, made, undone):
    """Until the server dies. Every fourth mark is undone."""
    with suppress(OSError, HTTPException):
        for number in numbers:
            note = f"mark {number}"
            span = {"start_s": number % 20, "stop_s": number % 20 + 5}
            mark = server.ask("POST", "marks", **span, label="seizure", note=note)["id"]
            if number % 4:
                made.append((mark, note))
            else:
                server.ask("POST", "withdraw", id=mark, withdrawn=True)
                undone.append(mark)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    kills, chance = parser.parse_args().kills, random.Random(0)
    made, undone, numbers, mid_write = [], [], itertools.count(), 0
    lost, returned = set(), set()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(EEGCP_DATA=folder, EEGCP_CACHE=folder)
        desk = Desk(open_recording(write_edf(Path(folder) / "a.edf")), "a.edf", View())
        for kill in range(kills + 1):
            server = Server(desk)
            standing = server.standing()
            lost |= set(made) - standing.items()
            returned |= standing.keys() & undone
            if kill == kills:
                server.kill()
                break
            with ThreadPoolExecutor(TABS) as tabs:
                before = len(made)
                work = [
                    tabs.submit(keep_marking, server, numbers, made, undone) for _ in range(TABS)
                ]
                while len(made) == before and not any(tab.done() for tab in work):
                    time.sleep(0.002)
                time.sleep(chance.uniform(0, 0.15))
                server.kill()
            for tab in work:
                tab.result()
            mid_write += (Path(folder) / "marks.sqlite-journal").exists()
    print(f"{kills} kills, {mid_write} of them in the middle of a write")
    print(f"{len(made)} marks answered as made, {len(lost)} lost")
    print(f"{len(undone)} marks answered as undone, {len(returned)} back again")
    sys.exit(bool(lost or returned))


if __name__ == "__main__":
    main()
