"""From an EDF to sets, in Python and on the command line, beside PyHealth.

python -m benchmarks.speed FOLDER [PEER_PYTHON]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
import torch
from torch.utils.flop_counter import FlopCounterMode

import eegcp_ui as eegcp
from benchmarks.conformal import simulate
from benchmarks.recordings import SIZES, recording
from eegcp_ui.bundle import load_bundle
from eegcp_ui.conformal import calibrate
from eegcp_ui.model.inference import infer
from tests.browser import EEGCP

RUNS = 5
TUEV_WINDOWS, TUEV_K = 17_003, 50  # the paper's bank, and PyHealth's own k
PEER = Path(__file__).with_name("peer.py")


def seconds(task, runs=RUNS):
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        task()
        times.append(time.perf_counter() - began)
    return float(np.median(times))


def process(command):
    """A whole process's seconds, its peak memory in MB, and what it printed."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        arguments = [str(part).format(out=folder) for part in command]
        env, began, peak = os.environ | {"EEGCP_CACHE": folder}, time.perf_counter(), 0
        child = psutil.Popen(arguments, env=env, stdout=output, stderr=subprocess.DEVNULL)
        while child.poll() is None:
            peak = max(peak, child.memory_info().rss)
            time.sleep(0.005)
        if child.returncode:
            raise RuntimeError(f"{arguments} failed")
        output.seek(0)
        return time.perf_counter() - began, peak / 1e6, output.read()


def processes(command, runs=RUNS):
    times, peaks, _ = zip(*(process(command) for _ in range(runs)), strict=True)
    return float(np.median(times)), max(peaks)


def ask_peer(python, *arguments):
    return json.loads(process([python, PEER, *arguments])[2].splitlines()[-1])


def files(folder, peer, bundle):
    state = folder / "peer.pt"
    if peer:
        k = bundle.card.conformal.options["ncp"]["k"]
        ask_peer(peer, "prepare", state, len(bundle.bank), k)
    print("| | Python, s | PyHealth, s | Ratio | `analyze`, s | MB | PyHealth's, s | MB | Ratio |")
    print("|---" * 9 + "|")
    eegcp.analyze(eegcp.open_recording(recording("30 s", folder)), bundle).windows()
    for name, (*_, duration_s) in SIZES.items():
        path, long = recording(name, folder), duration_s > 3600

        def ours(path=path):
            eegcp.analyze(eegcp.open_recording(path), bundle).windows()

        inside = seconds(ours)
        whole, peak = processes([EEGCP, "analyze", path, "--out", "{out}"])
        cells = [f"{inside:.3f}", "", "", f"{whole:.2f}", f"{peak:.0f}", "", "", ""]
        if peer and not long:
            theirs = np.median(ask_peer(peer, "sets", state, path, RUNS + 1)[1:])
            cells[1:3] = f"{theirs:.3f}", f"{theirs / inside:.1f}×"
            theirs, peak = processes([peer, PEER, "sets", state, path])
            cells[5:] = f"{theirs:.2f}", f"{peak:.0f}", f"{theirs / whole:.1f}×"
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


def conformal(peer, bundle):
    rng, width = np.random.default_rng(0), bundle.bank.embeddings.shape[1]
    (*bank, embeddings, patients), (probs, _, queries, _) = (
        simulate(rng, TUEV_WINDOWS, 2) for _ in range(2)
    )

    def ours():
        predictor = calibrate("ncp", *bank, embeddings[:, :width], patients, k=TUEV_K)
        prediction = predictor.predict(probs, queries[:, :width])
        return [prediction.sets(alpha) for alpha in np.linspace(0.05, 0.5, 10)]

    took = seconds(ours)
    print(f"\nNCP on {TUEV_WINDOWS:,} windows at ten values of α: {took:.2f} s", flush=True)
    if peer:
        runs = [ask_peer(peer, "conformal", TUEV_WINDOWS, TUEV_K) for _ in range(RUNS)]
        theirs = np.median(runs)
        print(f"PyHealth: {theirs:.1f} s, {theirs / took:.0f}×")


def arithmetic_limit(folder, bundle):
    hour = eegcp.open_recording(recording("1 hour", folder))
    with FlopCounterMode(display=False) as counter:
        infer(bundle.network, bundle.card.input, hour, 0, 3596, bundle.scout)
    square = torch.rand(2048, 2048)
    rate = 2 * 2048**3 / seconds(lambda: square @ square)
    flops = counter.get_total_flops()
    print(f"The network takes {flops / 1e9:.1f} GFLOP an hour; a large matrix product runs at")
    print(f"{rate / 1e9:.0f} GFLOP/s, so the limit is {flops / rate:.3f} s an hour.")


def main(folder, peer=None):
    bundle = load_bundle("seizure")
    files(folder, peer, bundle)
    print(f"\n`eegcp --help`: {processes([EEGCP, '--help'])[0]:.2f} s")
    arithmetic_limit(folder, bundle)
    conformal(peer, bundle)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
