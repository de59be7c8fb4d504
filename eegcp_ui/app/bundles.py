"""The bundles that the dashboard offers: the shipped ones, and those named when it was started."""

from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from pathlib import Path

from eegcp_ui.app.access import GRANT
from eegcp_ui.bundle import Bundle, load_bundle, shipped_bundles
from eegcp_ui.errors import BundleError, EegcpError
from eegcp_ui.model.spec import check_suits
from eegcp_ui.recording import Recording
from eegcp_ui.review.job import when_free


def offered() -> dict[str, str | Path]:
    """Each bundle's name on the page, and what loads it."""
    bundles: dict[str, str | Path] = {name: name for name in shipped_bundles()}
    for folder in GRANT.bundles:
        name = folder.name
        while name in bundles:
            name += " (yours)"
        bundles[name] = folder
    return bundles


def first_choice() -> str | None:
    """The bundle that the command line asked for, if it asked."""
    return next((name for name, source in offered().items() if source == GRANT.model), None)


@lru_cache(maxsize=8)
def bundle_for(name: str) -> Bundle:
    if name not in offered():
        raise BundleError(f"There is no model named {name!r}.")
    return load_bundle(offered()[name])


def one_that_suits(recording: Recording) -> str | None:
    """The first bundle of real EEG that can read the recording."""
    for name in offered():
        with suppress(EegcpError, OSError):
            card = bundle_for(name).card
            check_suits(recording, card.input)
            if not card.simulated:
                return name
    return None


def warm_up(name: str) -> None:
    """Import what the first analysis needs, which takes seconds, while the reader picks a file."""
    when_free(lambda: import_module("mne.time_frequency.multitaper"))
    when_free(lambda: bundle_for(name).network)
