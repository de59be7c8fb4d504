"""The layers of a network that treats all pairs alike, so that any of them may be missing."""

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout

from eegcp_ui.errors import BundleError
from eegcp_ui.model.bands import FRAME, HOP, Bands, Spectra
from eegcp_ui.model.inputs import Stretch
from eegcp_ui.model.network import Network, as_inputs
from eegcp_ui.model.spec import InputSpec
from eegcp_ui.recording.resample import Floats

EMBEDDING = 16
# In training, every pair's features move together by this much, as they do between patients.
NOISE = 0.3
DROPOUT = 0.1
# The minimum is power that is held up all through the window, as an artefact's is not.
POOLS = (torch.amin, torch.mean, torch.amax)


class PairNetwork(Network):
    def __init__(self, spec: InputSpec) -> None:
        super().__init__()
        if spec.samples < FRAME + HOP:
            raise BundleError(f"A window of {spec.samples} samples is too short for this network.")
        self.spec = spec
        self._twins = spec.twins
        self.bands = Bands(spec)

    def forward(self, waveforms: Tensor, sound: Tensor) -> Tensor:
        return self._embed(self.bands(waveforms.transpose(0, 1), sound))

    @torch.inference_mode()
    def spectra(self, stretch: Stretch) -> Spectra:
        apart, rest = divmod(stretch.step_s * self.spec.sfreq, HOP)
        if rest or self.spec.epochs:
            waveforms, sound = as_inputs(stretch.windows(self.spec), self.head.weight.device)
            return self.bands.forward(waveforms.transpose(0, 1), sound)
        signal, sound = map(torch.from_numpy, (stretch.signal, stretch.faults == 0))
        return self.bands.forward(signal, sound, apart)

    @torch.inference_mode()
    def predict_spectra(self, spectra: Spectra) -> tuple[Floats, Floats]:
        return self._outputs(self._embed(spectra))

    def predict_stretch(self, stretch: Stretch) -> tuple[Floats, Floats]:
        return self.predict_spectra(self.spectra(stretch))

    def _features(self, spectra: Spectra) -> list[Tensor]:
        """Each is (pairs, windows, any number)."""
        raise NotImplementedError

    def _add_layers(self, features: int, width: int, classes: int) -> None:
        self.pair = nn.Linear(features, width)
        self.places = nn.Parameter(torch.zeros(len(self.spec.pairs), width))
        self.own = nn.Linear(width, width)
        self.others = nn.Linear(width, width, bias=False)
        self.embedding = nn.Linear(2 * width, EMBEDDING)
        self.head = nn.Linear(EMBEDDING, classes)

    def _embed(self, spectra: Spectra) -> Tensor:
        features, used = torch.cat(self._features(spectra), dim=-1), spectra.used
        count = used.sum(dim=0).clamp(min=1)
        if self.training:
            features = features + NOISE * torch.randn_like(features[0])
        places = self.places + self.places[self._twins]
        pairs = self.pair(features).add_(places[:, None]).mul_(used).relu_()
        others = self.others(pairs.sum(dim=0) / count)
        pairs = self.own(pairs).add_(pairs).add_(others).mul_(used).relu_()
        whole = torch.cat([pairs.sum(dim=0) / count, pairs.amax(dim=0)], dim=-1)
        embeddings: Tensor = self.embedding(dropout(whole, DROPOUT, self.training))
        return embeddings
