"""ContraWR with one encoder for all pairs, so that any of them may be missing.

Nothing is padded in time, and time is pooled last. So overlapping windows share their STFT and
their convolutions, and get the numbers that each would get alone.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, relu

from eegcp_ui.model.inputs import Stretch
from eegcp_ui.model.network import Network, Spectrogram
from eegcp_ui.model.spec import InputSpec
from eegcp_ui.recording.electrodes import mirror
from eegcp_ui.recording.resample import Floats

FRAME = 64  # samples
HOP = 16
BINS = 28  # from the first above zero; the rest are in the resampler's transition band
STRIDE = 2 * HOP  # samples between the encoder's outputs
FILTERS = 8
FEATURES = 16
WIDTH = 32
EMBEDDING = 16


class SharedContraWR(Network):
    architecture = "shared"
    waves: Tensor
    whitening: Tensor
    neighbours: Tensor
    mirrors: Tensor

    def __init__(self, spec: InputSpec, classes: int) -> None:
        super().__init__()
        self.spec = spec
        ends = [set(pair.split("-")) for pair in spec.pairs]
        constants = {
            "waves": _waves(spec.sfreq),
            "whitening": torch.arange(1, BINS + 1) ** 1.5 / 22,
            "neighbours": torch.tensor([[float(bool(a & b)) for a in ends] for b in ends]),
            "mirrors": torch.tensor(mirror_places(spec.pairs)),
        }
        for name, value in constants.items():
            self.register_buffer(name, value, persistent=False)
        self.stem = nn.Conv2d(1, FILTERS, (2, 4), stride=2, padding=(0, 1))
        self.conv1 = nn.Conv2d(FILTERS, FILTERS, (1, 3), padding=(0, 1))
        self.conv2 = nn.Conv2d(FILTERS, FILTERS, (1, 3), padding=(0, 1))
        self.across_freqs = nn.Linear(BINS // 2 * FILTERS, FEATURES)
        self.norm = nn.BatchNorm1d(2 * FEATURES)
        self.pair = nn.Linear(2 * FEATURES, WIDTH)
        self.places = nn.Parameter(torch.zeros(len(spec.pairs), WIDTH))
        self.context = nn.Linear(4 * WIDTH, WIDTH)
        self.embedding = nn.Linear(2 * WIDTH, EMBEDDING)
        self.head = nn.Linear(EMBEDDING, classes)

    def forward(self, waveforms: Tensor, sound: Tensor) -> Tensor:
        steps = self._encode(waveforms.flatten(0, 1))
        return self._embed(steps.unflatten(0, sound.shape), sound)

    @torch.inference_mode()
    def predict_stretch(self, stretch: Stretch) -> tuple[Floats, Floats]:
        apart, rest = divmod(stretch.step_s * self.spec.sfreq, STRIDE)
        if rest or self.spec.centred:
            return super().predict_stretch(stretch)
        steps = self._encode(torch.from_numpy(stretch.signal))
        in_window = (self.spec.samples - FRAME - HOP) // STRIDE + 1
        windows = steps.unfold(1, in_window, apart).permute(1, 0, 3, 2)[: len(stretch.faults)]
        return self._outputs(self._embed(windows, torch.from_numpy(stretch.faults == 0)))

    def spectrogram(self, waveform: Floats) -> Spectrogram:
        decibels = 10 * self._power(torch.tensor(waveform)).log10().transpose(1, 2).numpy()
        freqs_hz = np.arange(1, BINS + 1, dtype=np.float32) * self.spec.sfreq / FRAME
        return Spectrogram(decibels, freqs_hz, (-10, 30))

    def _power(self, signal: Tensor) -> Tensor:
        """(rows, samples) to (rows, frames, bins), with EEG's usual slope taken out."""
        parts = (signal.unfold(-1, FRAME, HOP).contiguous() @ self.waves).square()
        return (parts[..., :BINS] + parts[..., BINS:]) * self.whitening + 0.1

    def _encode(self, signal: Tensor) -> Tensor:
        """(rows, samples) to (rows, steps, features)."""
        picture = (self._power(signal).log() - 1.5) / 2
        maps = self.stem(picture[..., None].permute(0, 3, 1, 2))
        maps = relu(maps + self.conv2(relu(self.conv1(relu(maps)))))
        steps: Tensor = self.across_freqs(maps.permute(0, 2, 3, 1).flatten(2))
        return steps

    def _embed(self, steps: Tensor, sound: Tensor) -> Tensor:
        """(windows, pairs, steps, features) to (windows, dimensions)."""
        pooled = torch.cat([steps.mean(dim=2), steps.amax(dim=2)], dim=-1)
        pairs = self.pair(self.norm(pooled.flatten(0, 1))).unflatten(0, sound.shape)
        used = sound[..., None].to(pairs.dtype)
        count = used.sum(dim=1).clamp(min=1)
        pairs = relu(pairs + self.places) * used
        context = [
            pairs,
            torch.where(sound[:, self.mirrors, None], pairs[:, self.mirrors], pairs),
            (self.neighbours @ pairs) / (self.neighbours @ used).clamp(min=1),
            (pairs.sum(dim=1) / count)[:, None].expand_as(pairs),
        ]
        pairs = relu(pairs + self.context(torch.cat(context, dim=-1))) * used
        head = torch.cat([pairs.sum(dim=1) / count, pairs.amax(dim=1)], dim=-1)
        embeddings: Tensor = self.embedding(dropout(head, 0.1, self.training))
        return embeddings


def mirror_places(pairs: tuple[str, ...]) -> list[int]:
    """Where each pair's twin on the other side is; its own place if it has none."""
    places = {pair: place for place, pair in enumerate(pairs)}
    return [places.get(mirror(pair), place) for pair, place in places.items()]


def _waves(sfreq: int) -> Tensor:
    """The STFT as a matrix, which is quicker than an FFT this short. Its squares are µV²/Hz."""
    taper = np.hanning(FRAME + 1)[:-1, None]
    angles = 2 * np.pi * np.outer(np.arange(FRAME), np.arange(1, BINS + 1)) / FRAME
    waves = np.hstack([np.cos(angles), np.sin(angles)]) * taper
    waves -= taper * waves.sum(axis=0) / taper.sum()  # blind to an amplifier's offset
    return torch.tensor(waves / np.sqrt((taper**2).sum() * sfreq / 2), dtype=torch.float32)
