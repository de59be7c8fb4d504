"""Decides whether a fetched window is the bank's, from its stored embedding alone."""

import numpy as np

from eegcp_ui.bundle.bundle import Bundle
from eegcp_ui.model.inputs import read_window
from eegcp_ui.recording.resample import Floats, SignalSource

_SHIFTS_S = (0, -2, -1, 1, 2)
MARGIN_S = 3  # of signal on either side of a window: the shift, and the resampler's reach
# Of the distance to the nearest other window in the bank, so it holds for any network's scale.
_TOLERANCE = 0.8


def matching_window(
    bundle: Bundle, row: int, source: SignalSource, start_s: float
) -> Floats | None:
    """The window at `start_s`, if it is the bank's row.

    Windows a second apart share most of their samples, and can be closer than any tolerance that
    allows for filters. So the window must also fit better than those on either side.
    """
    spec, stored = bundle.card.input, bundle.bank.embeddings
    windows = np.array([read_window(source, spec, start_s + shift) for shift in _SHIFTS_S])
    usable = ~np.isnan(windows).all(axis=(1, 2))
    if not usable[0]:
        return None
    errors = np.linalg.norm(bundle.network.predict(windows[usable])[1] - stored[row], axis=1)
    others = np.linalg.norm(stored - stored[row], axis=1)
    nearest = others[others > 0].min(initial=np.linalg.norm(stored[row]))
    window: Floats = windows[0]
    return window if errors[0] <= min(_TOLERANCE * nearest, errors.min()) else None
