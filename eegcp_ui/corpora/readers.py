"""The kinds of corpus. A new one is one file, and one line of READERS."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from eegcp_ui.corpora.corpus import Corpus, Task, join_corpora
from eegcp_ui.corpora.folder import read_folder
from eegcp_ui.corpora.simulator.corpus import is_simulated, read_simulated
from eegcp_ui.corpora.tuab import is_tuab, read_tuab
from eegcp_ui.corpora.tuev import is_tuev, read_tuev
from eegcp_ui.errors import LabelError

# Each is a test of what the user typed, and a reader for it. Anything else is a folder of EDFs.
READERS: tuple[tuple[Callable[[str], bool], Callable[[str], Corpus]], ...] = (
    (is_simulated, read_simulated),
    (is_tuab, read_tuab),
    (is_tuev, read_tuev),
)


def read_corpora(names: Sequence[str], task: Task | None = None) -> Corpus:
    """Join the corpora with these names or paths. `task` settles what a folder leaves open."""
    return join_corpora([_read(name, task or Task()) for name in names])


def _read(name: str, task: Task) -> Corpus:
    for recognises, read in READERS:
        if recognises(name):
            corpus = read(name)
            if task.window_s not in (None, corpus.window_s):
                raise LabelError(
                    f"The windows of {name} last {corpus.window_s} s, not {task.window_s} s."
                )
            return replace(corpus, pairs=task.pairs or corpus.pairs)
    return read_folder(Path(name).expanduser(), task)
