"""The scout: a second network on ContraWR's STFT, which says where an episode may start.

It gives no set, so it needs no bank and can learn from the bank's patients too. With so few
patients, each one counts.
"""

import torch
from torch import Tensor

from eegcp_ui.model.bands import BANDS, Spectra
from eegcp_ui.model.inputs import Stretch
from eegcp_ui.model.network import Network
from eegcp_ui.model.pairs import POOLS, PairNetwork
from eegcp_ui.model.spec import InputSpec
from eegcp_ui.recording.montages import LONGITUDINAL
from eegcp_ui.recording.resample import Floats

WIDTH = 24

_FEATURES = (3 + 2 + 3 * 4) * BANDS - 1  # levels, how they move, and agreement with three partners
# For each pair, one that shares no electrode with it: two along its chain, or right of the midline.
_FAR = [LONGITUDINAL[place ^ 2] for place in range(16)] + list(LONGITUDINAL[13:15])


class Scout(PairNetwork):
    far: Tensor

    def __init__(self, spec: InputSpec, classes: int) -> None:
        super().__init__(spec)
        far, places = dict(zip(LONGITUDINAL, _FAR, strict=True)), enumerate(spec.pairs)
        found = [spec.pairs.index(far[p]) if far.get(p) in spec.pairs else at for at, p in places]
        self.register_buffer("far", torch.tensor(found), persistent=False)
        self._add_layers(_FEATURES, WIDTH, classes)

    def beside(self, network: Network, stretch: Stretch) -> tuple[tuple[Floats, Floats], Floats]:
        """That network's outputs and the scout's probabilities, from one STFT."""
        assert isinstance(network, PairNetwork)
        spectra = network.spectra(stretch)
        return network.predict_spectra(spectra), self.predict_spectra(spectra)[0]

    def _features(self, spectra: Spectra) -> list[Tensor]:
        levels = spectra.levels
        smooth = spectra.pooled((levels[..., 1:, :] + levels[..., :-1, :]) / 2, *POOLS)
        with_all, with_next = moving_together(spectra)
        together = 3 * with_all - 1.3, 2.5 * with_next - 1
        return [*smooth, *together, *spectra.agreements, *spectra.agreement(self.far)]


def moving_together(spectra: Spectra) -> tuple[Tensor, Tensor]:
    """Each band's correlation in time with the mean of all, and with the next band.

    Both are high in a burst of artefact, and low in a rhythm.
    """
    bands = spectra.levels
    whole = bands.mean(dim=-1, keepdim=True)
    x, xx, y, yy = spectra.means(bands, bands * bands, whole, whole * whole)
    xy, with_next = spectra.means(bands * whole, bands[..., :-1] * bands[..., 1:])
    variance = xx - x * x
    return (
        _correlation(xy - x * y, variance * (yy - y * y)),
        _correlation(with_next - x[..., :-1] * x[..., 1:], variance[..., :-1] * variance[..., 1:]),
    )


def _correlation(covariance: Tensor, variances: Tensor) -> Tensor:
    return covariance * variances.clamp_(min=0).add_(1e-6).rsqrt_()
