"""The kinds of corpus. A new one is one file, and one line of READERS."""

from collections.abc import Callable, Sequence
from pathlib import Path

from eegcp_ui.corpora.corpus import Corpus, Task, join_corpora
from eegcp_ui.corpora.folder import read_folder

# Each is a test of what the user typed, and a reader for it. Anything else is a folder of EDFs.
READERS: tuple[tuple[Callable[[str], bool], Callable[[str], Corpus]], ...] = ()


def read_corpora(names: Sequence[str], task: Task | None = None) -> Corpus:
    """Join the corpora with these names or paths. `task` settles what a folder leaves open."""
    return join_corpora([_read(name, task or Task()) for name in names])


def _read(name: str, task: Task) -> Corpus:
    for recognises, read in READERS:
        if recognises(name):
            return read(name)
    return read_folder(Path(name).expanduser(), task)
