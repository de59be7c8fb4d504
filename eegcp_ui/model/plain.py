"""The paper's ContraWR: the pairs are the channels of one picture.

Layers have the sizes and names of PyHealth 2.1.0's, so that its checkpoints load.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, elu, max_pool2d

from eegcp_ui.errors import BundleError
from eegcp_ui.model.network import Network, Spectrogram
from eegcp_ui.model.spec import InputSpec
from eegcp_ui.recording.resample import Floats

FRAME = 128
HOP = 32
_SHRINK = 4  # of both axes, in each block
_ENOUGH = 256  # blocks are added while the picture has more numbers than this


class PlainContraWR(Network):
    architecture = "plain"

    def __init__(self, spec: InputSpec, classes: int) -> None:
        super().__init__()
        self.spec = spec
        channels = len(spec.pairs)
        sides = np.array([FRAME // 2 + 1, (spec.samples - FRAME) // HOP + 1])
        if sides.min() < _SHRINK:
            raise BundleError(f"A window of {spec.samples} samples is too short for this network.")
        self.encoder = nn.Sequential()
        while sides.min() >= _SHRINK and (not self.encoder or channels * sides.prod() > _ENOUGH):
            wider = 1 << channels.bit_length()
            self.encoder.append(_Block(channels, wider))
            channels, sides = wider, (sides + 1) // _SHRINK
        self.head = nn.Linear(channels * int(sides.prod()), classes)

    def forward(self, waveforms: Tensor, sound: Tensor) -> Tensor:
        picture = _magnitudes(waveforms * sound[..., None])
        features: Tensor = self.encoder(picture.contiguous(memory_format=torch.channels_last))
        return features.flatten(1)

    def spectrogram(self, waveform: Floats) -> Spectrogram:
        magnitudes = _magnitudes(torch.tensor(waveform)[None])[0].numpy()
        freqs_hz = np.fft.rfftfreq(FRAME, 1 / self.spec.sfreq).astype(np.float32)
        return Spectrogram(20 * np.log10(np.maximum(magnitudes, 1e-3)), freqs_hz, (20, 70))


class _Block(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(inputs, outputs, 3, stride=2, padding=1)
        self.bn1 = nn.BatchNorm2d(outputs)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, padding=1)
        self.bn2 = nn.BatchNorm2d(outputs)
        self.downsampler = nn.Sequential(
            nn.Conv2d(inputs, outputs, 3, stride=2, padding=1), nn.BatchNorm2d(outputs)
        )

    def forward(self, picture: Tensor) -> Tensor:
        change = self.bn2(self.conv2(elu(self.bn1(self.conv1(picture)))))
        return dropout(max_pool2d(change + self.downsampler(picture), 2), 0.5, self.training)


def _magnitudes(waveforms: Tensor) -> Tensor:
    """(windows, pairs, samples) to (windows, pairs, freqs, frames)."""
    frames = waveforms.unfold(-1, FRAME, HOP) * torch.hann_window(FRAME, device=waveforms.device)
    spectra = torch.fft.rfft(frames)
    magnitudes: Tensor = (spectra.real.square() + spectra.imag.square()).sqrt()
    return magnitudes.transpose(-1, -2)
