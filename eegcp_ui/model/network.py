"""What both forms of ContraWR share: an STFT, an embedding and a linear head."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from eegcp_ui.model.architectures import Architecture
from eegcp_ui.model.inputs import Stretch
from eegcp_ui.model.spec import InputSpec
from eegcp_ui.recording.resample import Floats


@dataclass(frozen=True)
class Spectrogram:
    values: Floats  # (pairs, freqs, frames) in dB, NaN for a pair left out
    freqs_hz: Floats
    display_range: tuple[float, float]


class Network(nn.Module):
    architecture: Architecture
    spec: InputSpec
    head: nn.Linear

    def forward(self, waveforms: Tensor, sound: Tensor) -> Tensor:
        """Embed (windows, pairs, samples) in µV. `sound` (windows, pairs) marks those to use."""
        raise NotImplementedError

    def spectrogram(self, waveform: Floats) -> Spectrogram:
        """One window's (pairs, samples), as the convolutions get it."""
        raise NotImplementedError

    @torch.inference_mode()
    def predict(self, waveforms: Floats) -> tuple[Floats, Floats]:
        """Probabilities and embeddings of (windows, pairs, samples), NaN for a pair left out."""
        return self._outputs(self(*as_inputs(waveforms, self.head.weight.device)))

    def predict_stretch(self, stretch: Stretch) -> tuple[Floats, Floats]:
        return self.predict(stretch.windows(self.spec))

    def _outputs(self, embeddings: Tensor) -> tuple[Floats, Floats]:
        return self.head(embeddings).softmax(dim=1).cpu().numpy(), embeddings.cpu().numpy()


def as_inputs(waveforms: Floats, device: torch.device) -> tuple[Tensor, Tensor]:
    sound = ~np.isnan(waveforms[..., 0])
    return torch.tensor(waveforms, device=device).nan_to_num_(), torch.tensor(sound, device=device)
