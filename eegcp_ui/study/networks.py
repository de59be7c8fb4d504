"""Trains a study's networks, and keeps each, so that an interrupted study picks up again."""

import hashlib
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from eegcp_ui.bundle.examples import Examples, Report, Rows, train
from eegcp_ui.folders import cache_folder, replacing
from eegcp_ui.model.architectures import new_network
from eegcp_ui.model.network import Network
from eegcp_ui.study.results import Design

# The code that decides what training gives. A network trained by other code is not reused.
_RECIPE = ("model/*.py", "bundle/examples.py", "bundle/weights.py")


def trained_network(
    examples: Examples, rows: Rows, design: Design, seed: int, report: Report
) -> Network:
    path = cache_folder() / "networks" / f"{_key(examples, rows, design, seed)}.safetensors"
    try:
        weights = load_file(path)
    except (OSError, SafetensorError):
        network = train(
            examples, rows, design.architecture, seed=seed, steps=design.steps, report=report
        )
        weights = {name: value.contiguous() for name, value in network.state_dict().items()}
        with replacing(path) as draft:
            save_file(weights, draft)
    network = new_network(design.architecture, examples.spec, len(examples.corpus.classes))
    network.load_state_dict(weights)
    return network.eval()


def _key(examples: Examples, rows: Rows, design: Design, seed: int) -> str:
    """A hash of the settings, the recipe, and the very samples and labels to train on."""
    corpus, windows = examples.corpus, examples.windows.take(rows)
    settings = (design.architecture, design.steps, seed, examples.spec)
    digest = hashlib.sha256(repr((*settings, corpus.classes, corpus.background)).encode())
    for pattern in _RECIPE:
        for path in sorted(Path(__file__).parents[1].glob(pattern)):
            digest.update(path.read_bytes())
    for column in (windows.corpora, windows.patients, windows.starts_s, windows.labels):
        digest.update(repr(column.tolist()).encode())
    for row in rows:
        digest.update(examples.waveforms[row].data)
    return digest.hexdigest()
