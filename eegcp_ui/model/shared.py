"""ContraWR with one encoder for all pairs, so that any of them may be missing.

Nothing is padded in time, and time is pooled last. So overlapping windows share their STFT and
their convolutions, and get the numbers that each would get alone.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, relu

from eegcp_ui.errors import BundleError
from eegcp_ui.model import texture
from eegcp_ui.model.bands import BANDS, BINS, EDGES, FRAME, HOP, Bands
from eegcp_ui.model.inputs import Stretch
from eegcp_ui.model.network import Network, Spectrogram
from eegcp_ui.model.spec import InputSpec
from eegcp_ui.recording.electrodes import mirror
from eegcp_ui.recording.resample import Floats

FILTERS = 8
WIDTH = 32
EMBEDDING = 16
# In training, every pair's features move together by this much, as they do between patients.
NOISE = 0.3
DROPOUT = 0.1

_FEATURES = (3 + 2 * 4) * BANDS  # three levels, and four measures of agreement with each partner


class SharedContraWR(Network):
    architecture = "shared"

    def __init__(self, spec: InputSpec, classes: int) -> None:
        super().__init__()
        if spec.samples < FRAME + HOP:
            raise BundleError(f"A window of {spec.samples} samples is too short for this network.")
        self.spec = spec
        places = {pair: place for place, pair in enumerate(spec.pairs)}
        self._twins = [places.get(mirror(pair), place) for place, pair in enumerate(spec.pairs)]
        self._epochs = spec.step_s == spec.window_s
        self.bands = Bands(spec)
        self.conv1 = nn.Conv2d(1, FILTERS, (2, 3), padding=(0, 1))
        self.conv2 = nn.Conv2d(FILTERS, 1, (1, 3), padding=(0, 1))
        nn.init.zeros_(self.conv2.weight)  # the block starts as its shortcut
        self.pair = nn.Linear(_FEATURES + self._epochs * texture.FEATURES, WIDTH)
        self.places = nn.Parameter(torch.zeros(len(spec.pairs), WIDTH))
        self.own = nn.Linear(WIDTH, WIDTH)
        self.others = nn.Linear(WIDTH, WIDTH, bias=False)
        self.embedding = nn.Linear(2 * WIDTH, EMBEDDING)
        self.head = nn.Linear(EMBEDDING, classes)

    def forward(self, waveforms: Tensor, sound: Tensor) -> Tensor:
        signal = waveforms.transpose(0, 1)
        power, coherency = self.bands(signal)
        levels = self._encode(power)
        more = texture.texture(signal, levels) if self._epochs else ()
        return self._embed(levels, coherency.mean(dim=2), sound, more)

    @torch.inference_mode()
    def predict_stretch(self, stretch: Stretch) -> tuple[Floats, Floats]:
        apart, rest = divmod(stretch.step_s * self.spec.sfreq, HOP)
        if rest or self._epochs:
            return super().predict_stretch(stretch)
        power, coherency = self.bands(torch.from_numpy(stretch.signal))
        frames = (self.spec.samples - FRAME) // HOP + 1
        levels = self._encode(power).unfold(1, frames - 1, apart).transpose(2, 3)
        coherency = coherency.unfold(1, frames, apart).transpose(2, 3).mean(dim=2)
        return self._outputs(self._embed(levels, coherency, torch.from_numpy(stretch.faults == 0)))

    def spectrogram(self, waveform: Floats) -> Spectrogram:
        power = self.bands(torch.tensor(waveform))[0].transpose(1, 2).numpy()
        by_bin = np.repeat(10 * np.log10(power), np.diff(EDGES), axis=1)
        return Spectrogram(by_bin, (BINS * self.spec.sfreq / FRAME).astype(np.float32), (-10, 30))

    def _encode(self, power: Tensor) -> Tensor:
        """The residual block: (..., frames, bands) to (..., frames − 1, bands)."""
        picture = (power.log() / 1.5 - 1).flatten(0, -3)[..., None].permute(0, 3, 1, 2)
        shortcut = (picture[:, :, 1:] + picture[:, :, :-1]) / 2
        levels: Tensor = shortcut + self.conv2(self.conv1(picture).relu_())
        return levels.reshape(*power.shape[:-2], -1, BANDS)

    def _embed(
        self, levels: Tensor, coherency: Tensor, sound: Tensor, more: Sequence[Tensor] = ()
    ) -> Tensor:
        """From (pairs, windows, time, bands), the windows' mean coherency, and (windows, pairs)."""
        used = sound.T[..., None].float()
        count = used.sum(dim=0).clamp(min=1)
        # The minimum is power that is held up all through the window, as an artefact's is not.
        pooled = [levels.amin(dim=2), levels.mean(dim=2), levels.amax(dim=2)]
        features = torch.cat([*pooled, *more, *self.bands.agreement(coherency, used)], dim=-1)
        if self.training:
            features = features + NOISE * torch.randn_like(features[0])
        places = self.places + self.places[self._twins]
        pairs = relu(self.pair(features) + places[:, None]) * used
        pairs = relu(pairs + self.own(pairs) + self.others(pairs.sum(dim=0) / count)) * used
        whole = torch.cat([pairs.sum(dim=0) / count, pairs.amax(dim=0)], dim=-1)
        embeddings: Tensor = self.embedding(dropout(whole, DROPOUT, self.training))
        return embeddings
