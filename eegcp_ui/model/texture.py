"""What an epoch holds beyond its spectrum: the shape of its waves, and how its power varies.

These tell sleep stages apart. They added nothing for seizures, and sliding windows could not share
their cost, so only a model of epochs has them. Each is brought to about zero mean and unit spread.
"""

import torch
from torch import Tensor

from eegcp_ui.model.bands import BANDS

_ORDERS = 3  # the signal, its slope and its curvature
FEATURES = 4 * _ORDERS + 3 * BANDS


def texture(signal: Tensor, levels: Tensor) -> list[Tensor]:
    """From (pairs, windows, samples) and (pairs, windows, time, bands)."""
    mean = levels.mean(dim=2)
    spread = ((levels - mean[:, :, None]).square().mean(dim=2) + 1e-4).sqrt()
    flux = levels.diff(dim=2).abs().mean(dim=2)
    relative = mean - mean.mean(dim=-1, keepdim=True)
    centred = signal - signal.mean(dim=-1, keepdim=True)
    shapes = [_shape(centred.diff(order)) for order in range(_ORDERS)]
    return [4 * spread - 1.5, 8 * flux - 2.5, 2 * relative, *shapes]


def _shape(wave: Tensor) -> Tensor:
    wave = wave * (wave.square().mean(dim=-1, keepdim=True) + 0.1).rsqrt()
    skew, kurtosis = wave.pow(3).mean(dim=-1), wave.square().square().mean(dim=-1)
    features = [
        2 * skew.asinh(),
        2 * (skew.abs() + 0.3).log() + 1,
        2 * (kurtosis + 0.1).log() - 2.5,
        12 * wave.abs().mean(dim=-1) - 9,
    ]
    return torch.stack(features, dim=-1)
