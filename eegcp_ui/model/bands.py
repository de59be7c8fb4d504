"""The STFT of the shared network: each pair's power in bands, and how it agrees with two others.

Bands keep a network from learning its few patients by their exact frequencies. Agreement tells a
seizure from the slow waves that follow one, which are as large.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from eegcp_ui.model.spec import InputSpec
from eegcp_ui.recording.montages import LONGITUDINAL

FRAME = 64  # samples, so at 64 Hz a bin is 1 Hz
HOP = 32
EDGES = (1, 2, 3, 4, 5, 7, 9, 12, 16, 21, 26, 32)  # in bins
BINS = np.arange(EDGES[0], EDGES[-1])
BANDS = len(EDGES) - 1
FLOOR = 0.05  # µV²/Hz; below this is a file's rounding, not EEG

# Each temporal pair and the parasagittal one beside it; the midline takes the left.
_ACROSS = LONGITUDINAL[8:16] + LONGITUDINAL[:8] + LONGITUDINAL[9:11]
_BESIDE = dict(zip(LONGITUDINAL, _ACROSS, strict=True))


class Bands(nn.Module):
    waves: Tensor
    power_means: Tensor
    cross_means: Tensor
    partners: Tensor

    def __init__(self, spec: InputSpec) -> None:
        super().__init__()
        member = np.array([np.isin(BINS, range(low, high)) for low, high in pairwise(EDGES)]).T
        means = member / member.sum(axis=0)
        # A spectrum's real and imaginary parts alternate. These give bands, the real parts first.
        real, imaginary = np.kron(means, [[1], [0]]), np.kron(means, [[0], [1]])
        matrices = {
            "waves": _waves(spec.sfreq),
            "power_means": real + imaginary,
            "cross_means": np.hstack([real, imaginary]),
        }
        for name, matrix in matrices.items():
            self.register_buffer(name, torch.tensor(matrix).float(), persistent=False)
        self.register_buffer("partners", torch.tensor(partners(spec.pairs)), persistent=False)

    def forward(self, signal: Tensor, sound: Tensor, apart: int | None = None) -> "Spectra":
        """From (pairs, windows, samples), or from (pairs, samples) with windows `apart` frames."""
        return Spectra(self, signal, *self.transform(signal), sound.T[..., None].float(), apart)

    def transform(self, signal: Tensor) -> tuple[Tensor, Tensor]:
        """Each frame's spectrum, and its power in bands."""
        parts = signal.unfold(-1, FRAME, HOP).contiguous() @ self.waves
        return parts.view(torch.complex64), (parts.square() @ self.power_means).add_(FLOOR)


@dataclass(frozen=True)
class Spectra:
    """The STFT of some windows. Those that overlap share their frames."""

    bands: Bands
    signal: Tensor
    values: Tensor  # (pairs, ..., frames, bins), complex
    power: Tensor  # (pairs, ..., frames, bands)
    used: Tensor  # (pairs, windows, 1)
    apart: int | None

    def pooled(self, frames: Tensor, *pools: Callable[..., Tensor]) -> list[Tensor]:
        """Each pool's (pairs, windows, ...) from the frames' values, or a convolution of them."""
        if self.apart is None:
            return [pool(frames, dim=2) for pool in pools]
        length = frames.shape[1] - (self.used.shape[1] - 1) * self.apart
        # With time outermost, torch pools all pairs in one sweep, several times faster.
        windows = frames.transpose(0, 1).contiguous().unfold(0, length, self.apart).movedim(3, 1)
        return [pool(windows, dim=1).transpose(0, 1) for pool in pools]

    def means(self, *values: Tensor) -> list[Tensor]:
        return [self.pooled(frames, torch.mean)[0] for frames in values]

    @cached_property
    def levels(self) -> Tensor:
        return self.power.log() / 1.5 - 1

    @cached_property
    def agreements(self) -> list[Tensor]:
        return [each for others in self.bands.partners for each in self.agreement(others)]

    def agreement(self, others: Tensor) -> list[Tensor]:
        """Four features in each band, from coherency. They are zero where a partner is not used."""
        cross = self.values.index_select(0, others).conj_physical_().mul_(self.values)
        both = self._scale.index_select(0, others).mul_(self._scale)
        sums = (cross.view(torch.float32) @ self.bands.cross_means).chunk(2, dim=-1)
        real, imaginary = (part * both for part in sums)
        real, imaginary, size = self.means(real, imaginary, _size(real, imaginary))
        # Large only if the phase between the pairs holds from frame to frame.
        locked = _size(real, imaginary)
        # Each is brought to about zero mean and unit spread.
        scaled = [2 * real, 5 * imaginary.abs() - 1, 4 * locked - 2, 6 * size - 4.2]
        used = self.used[others]
        return scaled if used.all() else [each * used for each in scaled]

    @cached_property
    def _scale(self) -> Tensor:
        return self.power.rsqrt()


def partners(pairs: tuple[str, ...]) -> list[list[int]]:
    """For each pair, the place of the one before it in its chain, and of the one beside it."""
    ends = [pair.split("-") for pair in pairs]
    before, beside = [], []
    for place, pair in enumerate(pairs):
        others = [other for other in range(len(pairs)) if other != place]
        leading = [other for other in others if ends[other][-1] == ends[place][0]]
        touching = [other for other in others if set(ends[other]) & set(ends[place])]
        before.append(next(iter(leading + touching), (place - 1) % len(pairs)))
        across = _BESIDE.get(pair)
        beside.append(pairs.index(across) if across in pairs else (place + 1) % len(pairs))
    return [before, beside]


def _size(real: Tensor, imaginary: Tensor) -> Tensor:
    return real.square().addcmul_(imaginary, imaginary).sqrt_()


def _waves(sfreq: int) -> np.ndarray:
    """The STFT as a matrix, which is quicker than an FFT this short.

    Its squares are in µV²/Hz at the eighth bin, and EEG's usual slope is taken out around that.
    """
    taper = np.hanning(FRAME + 1)[:-1, None]
    waves = np.exp(-2j * np.pi * np.outer(np.arange(FRAME), BINS) / FRAME) * taper
    waves -= taper * waves.sum(axis=0) / taper.sum()  # blind to an amplifier's offset
    waves *= np.sqrt((BINS / 8) ** 1.5 / (np.square(taper).sum() * sfreq / 2))
    return np.asarray(waves.view(np.float64))
