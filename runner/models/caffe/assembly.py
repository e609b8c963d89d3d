"""Turns each phase's layers into modules and wires them together."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from torch import Tensor, nn

from runner.errors import first_line, suggest
from runner.models.caffe.feeds import DATA_TYPES, TARGET_BOTTOM, Feed, feeds
from runner.models.caffe.prototxt import Layer
from runner.models.caffe.recipes import CONVOLUTIONS, RECIPES
from runner.models.caffe.recipes.options import MAX_PARAMETERS, require
from runner.models.layers.normalization import BatchNorm
from runner.models.sketch import Sketch

MAX_BLOB = 2**31 - 1
"""Values in one blob, for each image."""


@dataclass
class Phase:
    feeds: list[Feed]
    sketch: Sketch = field(default_factory=Sketch)
    loss_weights: dict[int, float] = field(default_factory=dict)
    """By blob number."""

    def outputs(self) -> list[str]:
        """The blobs that no layer reads."""
        read = {number for node in self.sketch.nodes for number in node.bottoms}
        return [name for name, number in self.sketch.numbers.items() if number not in read]


def assemble(selected: Mapping[str, Sequence[Layer]], input_size: Sequence[int] | None) -> dict[str, Phase]:
    workshop, phases = _Workshop(), {}
    for name, layers in selected.items():
        phase = phases[name] = Phase(feeds(layers, input_size))
        for feed in phase.feeds:
            if math.prod(feed.shape[1:]) > MAX_BLOB or max(feed.shape, default=1) > MAX_BLOB:
                raise feed.layer.error(f'"{feed.name}" is over the limit of {MAX_BLOB:,} values an image.')
            phase.sketch.declare(feed.name, feed.shape)
        for layer in layers:
            if layer.type not in DATA_TYPES:
                _wire(layer, name, phase, workshop)
    return phases


def _wire(layer: Layer, phase_name: str, phase: Phase, workshop: "_Workshop") -> None:
    message, sketch, recipe = layer.message, phase.sketch, RECIPES[layer.type]
    is_loss = layer.type in TARGET_BOTTOM and layer.type != "Accuracy"
    bottoms, tops = list(message.bottom), list(message.top) or [layer.name] * is_loss
    for bottom in bottoms:
        if bottom not in sketch.numbers:
            near = suggest(bottom, sketch.numbers)
            raise layer.error(
                f'no earlier layer of the {phase_name} phase makes its bottom "{bottom}".{near}'
            )
    shapes = [sketch.shape(bottom) for bottom in bottoms]
    try:
        require(
            recipe.fewest_bottoms <= len(bottoms) <= recipe.most_bottoms,
            f"it cannot take {len(bottoms)} bottoms",
        )
        require(bool(tops) != (layer.type == "Silence"), f"it cannot have {len(tops)} tops")
        require(len(message.loss_weight) in (0, len(tops)), "it takes one loss_weight for each top")
        module = workshop.module(layer, shapes, phase_name)
        if layer.type in CONVOLUTIONS:
            require(len(bottoms) == len(tops), "it takes one top for each bottom")
            for bottom, top in zip(bottoms, tops, strict=True):
                sketch.add(layer.name, layer.type, module, [bottom], [top])
        else:
            sketch.add(layer.name, layer.type, module, bottoms, tops)
        limit = MAX_BLOB * phase.feeds[0].shape[0]
        require(
            all(math.prod(sketch.shape(top)) <= limit for top in tops),
            f"its output is over the limit of {MAX_BLOB:,} values an image",
        )
    except (ValueError, RuntimeError, IndexError, OverflowError, TypeError, AssertionError) as error:
        cause = first_line(error, 300)
        given = ", ".join(f"{name} {list(shape)}" for name, shape in zip(bottoms[:6], shapes, strict=False))
        raise layer.error(
            f"{cause}. Its bottoms: {given or 'none'}. Check the layer, and model.input_size."
        ) from error
    for top, weight in zip(tops, message.loss_weight or [1.0] * is_loss, strict=False):
        if weight:
            phase.loss_weights[sketch.numbers[top]] = weight


class _Workshop:
    """Makes each layer's module once, and shares weights by parameter name and between the phases."""

    def __init__(self) -> None:
        self._modules: dict[Layer, nn.Module] = {}
        self._test_only: dict[tuple[str, str], nn.Module] = {}
        self._named: dict[str, Tensor] = {}
        self._parameters = 0

    def module(self, layer: Layer, shapes: Sequence[tuple[int, ...]], phase: str) -> nn.Module:
        if layer in self._modules:
            self._test_only.pop((layer.name, layer.type), None)
            return self._modules[layer]
        module = RECIPES[layer.type].make(layer.message, shapes)
        twin = self._test_only.pop((layer.name, layer.type), None) if phase == "TRAIN" else None
        if isinstance(twin, BatchNorm) and isinstance(module, BatchNorm):
            # One module, because buffers shared by two would part when they move to a device.
            twin.stored_in_train, twin.momentum = module.stored_in_train, module.momentum
            return twin
        self._share(layer, module, twin)
        stopped = [index for index, flows in enumerate(layer.message.propagate_down) if not flows]
        if stopped and layer.type != "MultiBoxLoss":
            module.register_forward_pre_hook(partial(_detached, stopped))
        self._modules[layer] = module
        if phase == "TEST":
            self._test_only[layer.name, layer.type] = module
        return module

    def _share(self, layer: Layer, module: nn.Module, twin: nn.Module | None) -> None:
        # BatchNorm's first three blobs are its statistics.
        specs = list(layer.message.param)[3 if isinstance(module, BatchNorm) else 0 :]
        for index, (attribute, own) in enumerate(list(module.named_parameters())):
            spec = specs[index] if index < len(specs) else None
            shared = getattr(twin, attribute, None)
            if spec and spec.name:
                shared = self._named.setdefault(spec.name, own if shared is None else shared)
            if shared is None or shared is own:
                self._parameters += own.numel()
                require(
                    self._parameters <= MAX_PARAMETERS,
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


def _detached(stopped: Sequence[int], _: nn.Module, bottoms: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(blob.detach() if index in stopped else blob for index, blob in enumerate(bottoms))
