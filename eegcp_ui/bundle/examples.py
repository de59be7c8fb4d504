"""A corpus as a network gets it, kept on disk, and training and prediction on its rows."""

import shutil
import tempfile
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from math import prod
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from eegcp_ui.bundle.weights import drawing_chances
from eegcp_ui.corpora.corpus import Corpus, Windows
from eegcp_ui.errors import BundleError, RecordingError
from eegcp_ui.folders import cache_folder
from eegcp_ui.model.architectures import Architecture, new_network
from eegcp_ui.model.inputs import GAP, read_stretches
from eegcp_ui.model.spec import TOLERANCE_S, InputSpec, check_suits
from eegcp_ui.recording.resample import Floats

if TYPE_CHECKING:
    from eegcp_ui.model.network import Network
    from eegcp_ui.model.training import TrainingSet

Rows = NDArray[np.int64]
Report = Callable[[str, float], None]

_BATCH = 128
# A longer window is an epoch, scored once, as in sleep staging.
_LONGEST_SLIDING_S = 10


def quiet(stage: str, share: float) -> None:
    """The report of those who want none."""


@dataclass(frozen=True)
class Examples:
    corpus: Corpus
    spec: InputSpec
    waveforms: Floats  # (windows, pairs, samples), mapped from a file that goes when this does
    status: NDArray[np.uint8]  # indices into STATUSES

    @property
    def windows(self) -> Windows:
        return self.corpus.windows

    def rows(self, people: Collection[str]) -> Rows:
        """These people's windows, but for those that would get no set."""
        return np.flatnonzero(np.isin(self.windows.patients, list(people)) & (self.status == 0))


def input_of(corpus: Corpus, architecture: Architecture, sfreq: int | None = None) -> InputSpec:
    """The input that suits this corpus and network. The plain one's is the paper's."""
    plain, window_s = architecture == "plain", corpus.window_s
    sfreq = sfreq or (200 if plain else 64)
    cutoff_hz = min(75, sfreq / 2) if plain else sfreq / 2
    if corpus.decimation_hz:
        cutoff_hz, sfreq = corpus.decimation_hz[0] / 2, corpus.decimation_hz[1]
    step_s = 1 if window_s <= _LONGEST_SLIDING_S else window_s
    return InputSpec(corpus.pairs, sfreq, window_s, step_s, cutoff_hz, centred=plain)


def prepare(corpus: Corpus, spec: InputSpec, report: Report = quiet) -> Examples:
    """Read every window once, by the path that review takes."""
    windows = corpus.windows
    if not len(windows):
        raise BundleError(f"No labelled stretch is as long as one window, {spec.window_s} s.")
    shape = (len(windows), len(spec.pairs), spec.samples)
    # A mapped file that outgrows its disk kills the process with no message.
    if (size := 4 * prod(shape)) > shutil.disk_usage(cache_folder()).free:
        raise BundleError(
            f"The windows need {size / 1e9:.1f} GB in {cache_folder()}: set EEGCP_CACHE to a "
            "folder with that much room."
        )
    with tempfile.TemporaryFile(dir=cache_folder()) as file:
        waveforms = np.asarray(np.memmap(file, np.float32, "w+", shape=shape))
    status = np.full(len(windows), GAP, np.uint8)
    breaks = np.flatnonzero(~_continues(windows, spec.window_s)) + 1
    opened = None
    for first, stop in pairwise([0, *breaks, len(windows)]):
        place = str(windows.corpora[first]), str(windows.sources[first])
        try:
            if place != opened:
                source, opened = corpus.open(*place), place
                check_suits(source, spec)
            start_s = windows.starts_s[first]
            for stretch in read_stretches(source, spec, start_s, stop - first, spec.window_s):
                waveforms[first:stop][stretch.rows] = stretch.windows(spec)
                status[first:stop][stretch.rows] = stretch.status
        except RecordingError as error:
            raise RecordingError(f"{'/'.join(place)}: {error}") from error
        report("Reading the windows", stop / len(windows))
    _refuse_copies(windows, waveforms, np.flatnonzero(status == 0))
    return Examples(corpus, spec, waveforms, status)


def train(
    examples: Examples,
    rows: Rows,
    architecture: Architecture = "shared",
    *,
    seed: int = 0,
    steps: int | None = None,
    report: Report = quiet,
) -> "Network":
    from eegcp_ui.model.training import fit

    new = partial(new_network, architecture, examples.spec, len(examples.corpus.classes))
    return fit(new, training_set(examples, rows), seed, steps, partial(report, "Training"))


def training_set(examples: Examples, rows: Rows) -> "TrainingSet":
    """Of `rows`, which are in order. No sample of any other window is used."""
    from eegcp_ui.model.training import TrainingSet

    corpus, windows = examples.corpus, examples.windows.take(rows)
    if len(np.unique(windows.labels)) < 2:
        raise BundleError("Training needs sound windows of at least two classes.")
    followed = _continues(windows, corpus.window_s) & (np.diff(windows.labels) == 0)
    next_rows = rows[np.arange(len(rows)) + np.append(followed, False)]
    chances = drawing_chances(windows, corpus.background_label)
    return TrainingSet(examples.waveforms, rows, next_rows, windows.labels, chances)


def embed(network: "Network", examples: Examples, rows: Rows) -> tuple[Floats, Floats]:
    """The probabilities and embeddings of `rows`."""
    probs = np.empty((len(rows), network.head.out_features), np.float32)
    embeddings = np.empty((len(rows), network.head.in_features), np.float32)
    for first in range(0, len(rows), _BATCH):
        batch = slice(first, first + _BATCH)
        probs[batch], embeddings[batch] = network.predict(examples.waveforms[rows[batch]])
    return probs, embeddings


def _refuse_copies(windows: Windows, waveforms: Floats, rows: Rows) -> None:
    """One recording under two names would put its patient in two splits."""
    firsts: dict[int, int] = {}
    for row in rows:
        first = firsts.setdefault(hash(waveforms[row, :, ::8].tobytes()), row)
        if windows.patients[first] != windows.patients[row]:
            one, other = (f"{windows.sources[i]} ({windows.patients[i]})" for i in (first, row))
            raise BundleError(f"{one} and {other} hold the same EEG, so they are one patient.")


def _continues(windows: Windows, window_s: int) -> NDArray[np.bool_]:
    """Whether each window but the first begins where the one before it ends."""
    before, after = windows.take(slice(-1)), windows.take(slice(1, None))
    touching = np.abs(after.starts_s - before.starts_s - window_s) < TOLERANCE_S
    result: NDArray[np.bool_] = (
        touching & (before.sources == after.sources) & (before.corpora == after.corpora)
    )
    return result
