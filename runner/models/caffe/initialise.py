"""Initialise random weights that give realistic timings.

A file's own fillers are not suitable: deploy files have none, and with small Gaussian weights a deep
network's activations decay to denormal numbers. So each layer's weights are scaled according to its output on
random pixels.
"""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from runner.inputs import Preprocess
from runner.models.caffe.assembly import PhaseGraph
from runner.models.caffe.module import CaffeModule
from runner.models.graph import Wiring
from runner.models.layers.weighted import fill_uniform

TARGET_RMS = 0.1
"""The root mean square at which activations settle. It is small, so SGD is stable without batch norm."""
_MIN_GAIN = 0.3
"""The least ratio of a layer's output RMS to its input's. A smaller one would need tiny weights."""


@torch.no_grad()
def initialise(phases: Mapping[str, PhaseGraph], preprocess: Preprocess) -> None:
    done: set[Tensor] = set()
    for phase in phases.values():
        nodes = phase.graph_builder.nodes
        weighted = [
            node.layer for node in nodes if isinstance(node.layer, nn.Linear | nn.modules.conv._ConvNd)
        ]
        fresh = [layer for layer in weighted if layer.weight not in done]
        for layer in weighted:
            if layer.weight not in done:
                fill_uniform(layer, 1.0)
            elif layer.bias is not None:
                layer.bias.zero_()
        if fresh:
            _calibrate(phase, fresh, preprocess, done)


def _calibrate(phase: PhaseGraph, layers: list[Any], preprocess: Preprocess, done: set[Tensor]) -> None:
    def rescale(layer: Any, bottoms: tuple[Tensor], top: Tensor) -> None:
        if layer.weight in done:
            return
        done.add(layer.weight)
        factor = max(TARGET_RMS, _MIN_GAIN * _rms(bottoms[0])) / (_rms(top) or torch.nan)
        if 0 < factor < torch.inf:
            layer.weight.mul_(factor)
            top.mul_(factor)

    nodes = phase.graph_builder.nodes
    last = max(index for index, node in enumerate(nodes) if node.layer in layers)
    probe = CaffeModule(
        {"TEST": Wiring(phase.graph_builder.inputs, nodes[: last + 1], {})}, {"TEST": phase.input_blobs}
    ).eval()
    hooks = [layer.register_forward_hook(rescale) for layer in layers]
    shape = phase.input_blobs[0].shape
    try:
        probe(_random_images((1, *shape[1:]), preprocess))
    except (RuntimeError, ValueError):
        # Some networks work only at the batch size that they declare.
        probe(_random_images(shape, preprocess))
    for hook in hooks:
        hook.remove()


def _rms(blob: Tensor) -> float:
    return float(torch.linalg.vector_norm(blob.float())) / blob.numel() ** 0.5


def _random_images(shape: tuple[int, ...], preprocess: Preprocess) -> Tensor:
    mean = sum(preprocess.mean) / len(preprocess.mean)
    return (torch.rand(shape) * 255 - mean) / preprocess.std[0]
