"""ContraWR with one encoder for all pairs, so that any of them may be missing.

Nothing is padded in time, and time is pooled last. So overlapping windows share their STFT and
their convolutions, and get the numbers that each would get alone.
"""

import numpy as np
import torch
from torch import Tensor, nn

from eegcp_ui.model import texture
from eegcp_ui.model.bands import BANDS, BINS, EDGES, FRAME, Spectra
from eegcp_ui.model.network import Spectrogram
from eegcp_ui.model.pairs import POOLS, PairNetwork
from eegcp_ui.model.spec import InputSpec
from eegcp_ui.recording.resample import Floats

FILTERS = 8
WIDTH = 32

_FEATURES = (3 + 2 * 4) * BANDS  # three levels, and four measures of agreement with each partner


class SharedContraWR(PairNetwork):
    architecture = "shared"

    def __init__(self, spec: InputSpec, classes: int) -> None:
        super().__init__(spec)
        self.conv1 = nn.Conv2d(1, FILTERS, (2, 3), padding=(0, 1))
        self.conv2 = nn.Conv2d(FILTERS, 1, (1, 3), padding=(0, 1))
        nn.init.zeros_(self.conv2.weight)  # the block starts as its shortcut
        self._add_layers(_FEATURES + spec.epochs * texture.FEATURES, WIDTH, classes)

    def spectrogram(self, waveform: Floats) -> Spectrogram:
        power = self.bands.transform(torch.tensor(waveform))[1].transpose(1, 2).numpy()
        by_bin = np.repeat(10 * np.log10(power), np.diff(EDGES), axis=1)
        return Spectrogram(by_bin, (BINS * self.spec.sfreq / FRAME).astype(np.float32), (-10, 30))

    def _features(self, spectra: Spectra) -> list[Tensor]:
        levels = self._encode(spectra.levels)
        more = texture.texture(spectra.signal, levels) if self.spec.epochs else ()
        return [*spectra.pooled(levels, *POOLS), *more, *spectra.agreements]

    def _encode(self, levels: Tensor) -> Tensor:
        """The residual block: (..., frames, bands) to (..., frames − 1, bands)."""
        picture = levels.flatten(0, -3)[..., None].permute(0, 3, 1, 2)
        shortcut = (picture[:, :, 1:] + picture[:, :, :-1]) / 2
        encoded: Tensor = shortcut + self.conv2(self.conv1(picture).relu_())
        return encoded.reshape(*levels.shape[:-2], -1, BANDS)
