"""Time and peak memory of the conformal step at the paper's sizes, on simulated arrays.

python -m benchmarks.conformal
"""

import resource
import sys
import time

import numpy as np

from eegcp_ui.conformal import METHODS, calibrate

WIDTH = 32
ALPHAS = np.arange(1, 51) / 100
# Name, calibration windows, test windows, classes
SIZES = [("one hour", 4000, 3600, 2), ("TUEV", 17_003, 17_003, 6), ("TUAB", 61_419, 61_419, 2)]


def simulate(rng, windows, classes):
    probs = rng.dirichlet(np.full(classes, 0.4), windows)
    labels = (rng.random((windows, 1)) > probs.cumsum(axis=1)[:, :-1]).sum(axis=1)
    embeddings = rng.normal(size=(windows, WIDTH)).astype(np.float32)
    return probs, labels, embeddings, rng.integers(windows // 200, size=windows)


def peak_mb():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 2**20 if sys.platform == "darwin" else peak / 2**10


def main():
    rng = np.random.default_rng(0)
    for method in METHODS:  # imports stay out of the timings
        calibrate(method, *simulate(rng, 200, 2))
    print("| Size | Method | Calibrate, s | Sets at 50 α, s | Coverage at 0.1 | Peak so far, MB |")
    print("|---|---|---|---|---|---|")
    for name, bank_windows, test_windows, classes in SIZES:
        bank = simulate(rng, bank_windows, classes)
        probs, labels, embeddings, _ = simulate(rng, test_windows, classes)
        for method in METHODS:
            start = time.perf_counter()
            predictor = calibrate(method, *bank)
            calibrated = time.perf_counter()
            prediction = predictor.predict(probs, embeddings)
            sets = {alpha: prediction.sets(alpha) for alpha in ALPHAS}
            done = time.perf_counter()
            coverage = sets[0.1][np.arange(test_windows), labels].mean()
            print(
                f"| {name} | {method} | {calibrated - start:.3f} | {done - calibrated:.3f} "
                f"| {coverage:.3f} | {peak_mb():.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
