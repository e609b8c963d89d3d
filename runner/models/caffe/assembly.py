"""Convert each phase's layers into modules and wire them together."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from torch import Tensor, nn

from runner.errors import first_line, suggest
from runner.models.caffe.converters import CONVERTERS, CONVOLUTIONS
from runner.models.caffe.converters.options import MAX_PARAMETERS, require
from runner.models.caffe.input_blobs import DATA_TYPES, TARGET_BOTTOM, InputBlob, find_input_blobs
from runner.models.caffe.prototxt import Layer
from runner.models.graph_builder import GraphBuilder
from runner.models.layers.normalization import BatchNorm

MAX_BLOB = 2**31 - 1
"""The maximum number of values per image in one blob."""


@dataclass
class PhaseGraph:
    """One Caffe phase, TRAIN or TEST, converted to modules: its inputs, layers and loss weights."""

    input_blobs: list[InputBlob]
    graph_builder: GraphBuilder = field(default_factory=GraphBuilder)
    loss_weights: dict[int, float] = field(default_factory=dict)
    """Maps a blob's number to its weight in the loss."""

    def outputs(self) -> list[str]:
        """Return the names of the blobs that no layer reads."""
        read = {number for node in self.graph_builder.nodes for number in node.bottoms}
        return [name for name, number in self.graph_builder.numbers.items() if number not in read]


def assemble(
    selected: Mapping[str, Sequence[Layer]], input_size: Sequence[int] | None
) -> dict[str, PhaseGraph]:
    factory, phases = _ModuleFactory(), {}
    for name, layers in selected.items():
        phase = phases[name] = PhaseGraph(find_input_blobs(layers, input_size))
        for input_blob in phase.input_blobs:
            if math.prod(input_blob.shape[1:]) > MAX_BLOB or max(input_blob.shape, default=1) > MAX_BLOB:
                raise input_blob.layer.error(
                    f'"{input_blob.name}" is over the limit of {MAX_BLOB:,} values an image.'
                )
            phase.graph_builder.declare(input_blob.name, input_blob.shape)
        for layer in layers:
            if layer.type not in DATA_TYPES:
                _add_layer(layer, name, phase, factory)
    return phases


def _add_layer(layer: Layer, phase_name: str, phase: PhaseGraph, factory: "_ModuleFactory") -> None:
    message, graph_builder, converter = layer.message, phase.graph_builder, CONVERTERS[layer.type]
    is_loss = layer.type in TARGET_BOTTOM and layer.type != "Accuracy"
    bottoms, tops = list(message.bottom), list(message.top) or ([layer.name] if is_loss else [])
    for bottom in bottoms:
        if bottom not in graph_builder.numbers:
            near = suggest(bottom, graph_builder.numbers)
            raise layer.error(
                f'no earlier layer of the {phase_name} phase makes its bottom "{bottom}".{near}'
            )
    shapes = [graph_builder.shape(bottom) for bottom in bottoms]
    try:
        require(
            converter.min_bottoms <= len(bottoms) <= converter.max_bottoms,
            f"it cannot take {len(bottoms)} bottoms",
        )
        require(bool(tops) != (layer.type == "Silence"), f"it cannot have {len(tops)} tops")
        require(len(message.loss_weight) in (0, len(tops)), "it takes one loss_weight for each top")
        module = factory.module(layer, shapes, phase_name)
        if layer.type in CONVOLUTIONS:
            require(len(bottoms) == len(tops), "it takes one top for each bottom")
            for bottom, top in zip(bottoms, tops, strict=True):
                graph_builder.add(layer.name, layer.type, module, [bottom], [top])
        else:
            graph_builder.add(layer.name, layer.type, module, bottoms, tops)
        limit = MAX_BLOB * phase.input_blobs[0].shape[0]
        require(
            all(math.prod(graph_builder.shape(top)) <= limit for top in tops),
            f"its output is over the limit of {MAX_BLOB:,} values an image",
        )
    except (ValueError, RuntimeError, IndexError, OverflowError, TypeError, AssertionError) as error:
        cause = first_line(error, 300)
        given = ", ".join(f"{name} {list(shape)}" for name, shape in zip(bottoms[:6], shapes, strict=False))
        raise layer.error(
            f"{cause}. Its bottoms: {given or 'none'}. Check the layer, and model.input_size."
        ) from error
    for top, weight in zip(tops, message.loss_weight or ([1.0] if is_loss else []), strict=False):
        if weight:
            phase.loss_weights[graph_builder.numbers[top]] = weight


class _ModuleFactory:
    """Creates each layer's module once, and shares weights by parameter name and between the phases."""

    def __init__(self) -> None:
        self._modules: dict[Layer, nn.Module] = {}
        self._test_only: dict[tuple[str, str], nn.Module] = {}
        self._shared_by_name: dict[str, Tensor] = {}
        self._parameter_count = 0

    def module(self, layer: Layer, shapes: Sequence[tuple[int, ...]], phase: str) -> nn.Module:
        if layer in self._modules:
            self._test_only.pop((layer.name, layer.type), None)
            return self._modules[layer]
        module = CONVERTERS[layer.type].make(layer.message, shapes)
        test_module = self._test_only.pop((layer.name, layer.type), None) if phase == "TRAIN" else None
        if isinstance(test_module, BatchNorm) and isinstance(module, BatchNorm):
            # Use one module for both phases: two would stop sharing their buffers when moved to a device.
            test_module.stored_in_train, test_module.momentum = module.stored_in_train, module.momentum
            return test_module
        self._share_parameters(layer, module, test_module)
        stopped = [index for index, flows in enumerate(layer.message.propagate_down) if not flows]
        if stopped and layer.type != "MultiBoxLoss":
            module.register_forward_pre_hook(partial(_detach_bottoms, stopped))
        self._modules[layer] = module
        if phase == "TEST":
            self._test_only[layer.name, layer.type] = module
        return module

    def _share_parameters(self, layer: Layer, module: nn.Module, test_module: nn.Module | None) -> None:
        # BatchNorm's first three blobs are its statistics.
        specs = list(layer.message.param)[3 if isinstance(module, BatchNorm) else 0 :]
        for index, (attribute, own) in enumerate(list(module.named_parameters())):
            spec = specs[index] if index < len(specs) else None
            shared = getattr(test_module, attribute, None)
            if spec and spec.name:
                shared = self._shared_by_name.setdefault(spec.name, own if shared is None else shared)
            if shared is None or shared is own:
                self._parameter_count += own.numel()
                require(
                    self._parameter_count <= MAX_PARAMETERS,
                    f"the network is over the limit of {MAX_PARAMETERS:,} parameters",
                )
                shared = own
            require(
                shared.shape == own.shape,
                f"it needs weights of {list(own.shape)} but shares {list(shared.shape)}",
            )
            setattr(module, attribute, shared)
            if spec and spec.lr_mult == 0:
                shared.requires_grad_(False)


def _detach_bottoms(stopped: Sequence[int], _: nn.Module, bottoms: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(blob.detach() if index in stopped else blob for index, blob in enumerate(bottoms))
