"""Loads the weights of PyHealth's ContraWR, without running any code that the file holds."""

from pathlib import Path

import torch
from safetensors.torch import load_file

from eegcp_ui.errors import BundleError
from eegcp_ui.model.plain import PlainContraWR
from eegcp_ui.model.spec import InputSpec


def load_checkpoint(path: Path, spec: InputSpec, classes: int) -> PlainContraWR:
    tensors = {name.replace("fc.", "head."): value for name, value in _read(path).items()}
    first, weight, bias = map(tensors.get, ("encoder.0.conv1.weight", "head.weight", "head.bias"))
    if first is None or weight is None or bias is None or first.ndim != 4:
        raise BundleError(f"{path.name} is not a checkpoint of PyHealth's ContraWR.")
    if len(weight) == 1:  # a binary model's sigmoid is the softmax of zero and its logit
        tensors["head.weight"] = torch.cat([torch.zeros_like(weight), weight])
        tensors["head.bias"] = torch.cat([torch.zeros_like(bias), bias])
    found = first.shape[1], len(tensors["head.bias"])
    if found != (len(spec.pairs), classes):
        raise BundleError(
            f"{path.name} has {found[0]} channels and {found[1]} classes, but {len(spec.pairs)} "
            f"pairs and {classes} classes were named: give --pairs and --classes in its order."
        )
    network = PlainContraWR(spec, classes)
    try:
        network.load_state_dict({name: tensors[name] for name in network.state_dict()})
    except (KeyError, RuntimeError):
        raise BundleError(
            f"{path.name} was not made for windows of {spec.window_s} s at {spec.sfreq} Hz with "
            "n_fft 128: give its --window and --rate."
        ) from None
    return network.eval()


def _read(path: Path) -> dict[str, torch.Tensor]:
    if not path.is_file():
        raise BundleError(f"{path} does not exist, or is not a file.")
    try:
        if path.suffix == ".safetensors":
            return load_file(path)
        tensors = torch.load(path, map_location="cpu", weights_only=True)
    except Exception:  # torch's unpickler has no one type for a file that is not a checkpoint
        tensors = None
    if not isinstance(tensors, dict) or not all(map(torch.is_tensor, tensors.values())):
        raise BundleError(
            f"{path.name} does not hold tensors alone: save it with "
            "torch.save(model.state_dict(), path)."
        )
    return tensors
