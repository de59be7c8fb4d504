import numpy as np
import torch

from eegcp_ui.model.checkpoint import load_checkpoint
from eegcp_ui.model.plain import PlainContraWR
from eegcp_ui.model.spec import InputSpec
from eegcp_ui.recording.montages import LONGITUDINAL

# What PyHealth 2.1.0's own ContraWR gives for the window and the weights that are drawn below.
PYHEALTH = [0.298404, 0.011698, 0.11985, 0.498057, 0.008061, 0.063929]


def test_a_checkpoint_gives_pyhealths_probabilities(tmp_path):
    spec, rng = InputSpec(LONGITUDINAL[:16], 200, 5, 1, 75), np.random.default_rng(0)
    window = rng.normal(0, 20, (1, 16, 1000)).astype(np.float32)
    ours = PlainContraWR(spec, 6).state_dict()
    tensors = {name.replace("head.", "fc."): value for name, value in ours.items()}
    for name, value in sorted(tensors.items()):
        if value.ndim:
            bounds = (20, 30) if "var" in name else (0.5, 1.5) if value.ndim == 1 else (-0.05, 0.05)
            value[:] = torch.tensor(rng.uniform(*bounds, value.shape))
    torch.save(tensors | {"_dummy_param": torch.empty(0)}, tmp_path / "best.ckpt")
    probs, _ = load_checkpoint(tmp_path / "best.ckpt", spec, 6).predict(window)
    np.testing.assert_allclose(probs[0], PYHEALTH, atol=1e-4)
