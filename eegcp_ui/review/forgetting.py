"""Removes all that eegcp has kept about a recording."""

import shutil

from eegcp_ui.folders import cache_folder
from eegcp_ui.review.marks import MarkBook
from eegcp_ui.review.store import results_folder


def forget(sample_hash: str, book: MarkBook) -> None:
    """Its marks, marked windows and patient's group, and whatever the cache holds of it."""
    book.forget(sample_hash)
    if (results := results_folder(sample_hash)).exists():
        shutil.rmtree(results)
    for kind in ("hashes", "library"):
        for note in (cache_folder() / kind).glob("*"):
            if note.is_file() and sample_hash.encode() in note.read_bytes():
                note.unlink()
