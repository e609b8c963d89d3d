"""Quantize the weights of a language model's linear layers in place, through torchao."""

from collections import Counter
from typing import Any

import torch
from torch import Tensor, nn
from torchao.quantization import Int4WeightOnlyConfig, Int8WeightOnlyConfig, quantize_

from runner.errors import Unsupported
from runner.models.network import Network
from runner.runtime.devices import Device
from runner.runtime.engines.base import InferenceRequest
from runner.runtime.engines.conversion import language_model
from runner.runtime.engines.conversion.stages import Stages, refusing, versions
from runner.runtime.product_types import TYPE_NAMES
from runner.spec.run import RunSpec

WEIGHTS_FILE = "model.pt"


def for_generation(network: Network, request: InferenceRequest, spec: RunSpec, device: Device) -> None:
    """Quantizing takes no longer than loading would, so the cached file is only for `tune` to hand over."""
    if stored := request.section.model.get("weight_type"):
        if stored != spec.weights_dtype:
            raise Unsupported(
                f"quantize={spec.quantize} needs {spec.weights_dtype} weights, and those of "
                f"{network.name} are {stored}."
            )
        del request.section.model["weight_type"]  # Few of them stay in it.
    stages, before_mb = Stages(spec, request, can_fork=False), language_model.weights_mb(network)
    with stages.timed("quantize"):
        key = [
            language_model.identity(network, stages),
            versions("torchao"),
            spec.quantize,
            device.identity(),
        ]
        with refusing(f"torchao cannot quantize {network.name}", "Try another engine."):
            quantize_(network.module, _config(spec, device))
        weights = network.module.state_dict()
        folder = stages.cached("quantize", key, lambda draft: torch.save(weights, draft / WEIGHTS_FILE))
    found = _weights_by_type(network.module)
    language_model.record(network, stages, [folder / WEIGHTS_FILE], "weight-only", found, before_mb)


def _config(spec: RunSpec, device: Device) -> Any:
    if spec.quantize == "int8":
        return Int8WeightOnlyConfig(set_inductor_config=False)
    settings = {"group_size": language_model.GROUP_SIZE, "set_inductor_config": False}
    if not device.is_gpu:
        from torchao.prototype.quantization.int4.inference_workflow import PrototypeInt4WeightOnlyConfig

        return PrototypeInt4WeightOnlyConfig(**settings)
    if spec.weights_dtype != "bf16":
        raise Unsupported("On a GPU, torchao's int4 kernel computes in bf16. Pass weights_dtype=bf16.")
    return Int4WeightOnlyConfig(int4_packing_format="tile_packed_to_4d", **settings)


def _weights_by_type(module: nn.Module) -> language_model.WeightsByType:
    """torchao skips a layer whose size does not suit it, and any that is no `nn.Linear`, as GPT-2's are."""
    found = Counter[str]()
    for layer in module.modules():
        for weight in [] if isinstance(layer, nn.Embedding) else layer.parameters(recurse=False):
            if weight.ndim > 1:
                found[_type_name(weight)] += weight.numel()
    return found


def _type_name(weight: Tensor) -> str:
    return type(weight).__name__[:4].lower() if hasattr(weight, "qdata") else TYPE_NAMES[weight.dtype]
