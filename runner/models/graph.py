"""A module that runs named layers in a fixed order, passing blobs between them as Caffe does."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from torch import Tensor, nn

# Layer types whose output is new memory that their backward pass does not read.
_OVERWRITABLE = frozenset({"Convolution", "Deconvolution", "InnerProduct", "BatchNorm", "Scale", "Bias"})


class Node(NamedTuple):
    """One layer with the numbers of its input blobs (bottoms) and output blobs (tops).

    A layer that works in place still gives its top a new number.
    """

    layer: Any
    bottoms: tuple[int, ...]
    tops: tuple[int, ...]


class Wiring(NamedTuple):
    """A network's layers in execution order, and the blob numbers of its named inputs and outputs."""

    inputs: dict[str, int]
    nodes: list[Node]
    outputs: dict[str, int]


class _Step(NamedTuple):
    key: str
    bottoms: tuple[int, ...]
    tops: tuple[int, ...]
    to_free: tuple[int, ...]


class _Plan(NamedTuple):
    inputs: dict[str, int]
    steps: tuple[_Step, ...]
    outputs: dict[str, int]


class Graph(nn.Module):
    """A module that runs its child layers as a `Wiring` describes. Each phase may have its own wiring."""

    def __init__(self, wirings: Mapping[str, Wiring]) -> None:
        super().__init__()
        self._plans: dict[str, _Plan] = {}
        keys: dict[nn.Module, str] = {}
        for phase, wiring in wirings.items():
            steps = []
            for node, to_free in zip(wiring.nodes, _blobs_to_free(wiring), strict=True):
                if node.layer not in keys:
                    keys[node.layer] = self._register_layer(node.layer)
                steps.append(_Step(keys[node.layer], node.bottoms, node.tops, to_free))
            self._plans[phase] = _Plan(wiring.inputs, tuple(steps), wiring.outputs)
        _allow_in_place(wirings.values())

    def _register_layer(self, layer: Any) -> str:
        key = base = re.sub(r"[.\s]", "_", layer.layer_name) or layer.layer_type
        copies = 1
        while hasattr(self, key):
            copies += 1
            key = f"{base}#{copies}"
        self.add_module(key, layer)
        return key

    def run(self, phase: str, inputs: Mapping[str, Any]) -> dict[str, Tensor]:
        plan = self._plans[phase]
        blobs = {number: inputs[name] for name, number in plan.inputs.items()}
        for key, bottoms, tops, to_free in plan.steps:
            result = getattr(self, key)(*[blobs[number] for number in bottoms])
            if isinstance(result, tuple):
                for index, number in enumerate(tops):
                    blobs[number] = result[index]
            else:
                blobs[tops[0]] = result
            for number in to_free:
                del blobs[number]
        return {name: blobs[number] for name, number in plan.outputs.items()}

    def forward(self, images: Tensor) -> dict[str, Tensor]:
        return self.run("deploy", {"data": images})


def _blobs_to_free(wiring: Wiring) -> list[tuple[int, ...]]:
    """Return, for each node, the blobs that are no longer needed once it has run."""
    needed = set(wiring.outputs.values())
    to_free = []
    for node in reversed(wiring.nodes):
        touched = {*node.bottoms, *node.tops}
        to_free.append(tuple(sorted(touched - needed)))
        needed |= touched
    return to_free[::-1]


def _allow_in_place(wirings: Iterable[Wiring]) -> None:
    """Let a layer overwrite its first bottom if neither another layer nor autograd reads that memory."""
    safe: dict[Any, bool] = {}
    for wiring in wirings:
        readers = Counter(number for node in wiring.nodes for number in node.bottoms)
        readers.update(wiring.outputs.values())
        fresh = {
            top
            for node in wiring.nodes
            if node.layer.layer_type in _OVERWRITABLE or getattr(node.layer, "operation", None) == "SUM"
            for top in node.tops
        }
        for layer, bottoms, _ in wiring.nodes:
            # Never run dropout in place, because CUDA's fused kernel is used only out of place.
            if hasattr(layer, "inplace") and not isinstance(layer, nn.Dropout):
                safe[layer] = safe.get(layer, True) and bottoms[0] in fresh and readers[bottoms[0]] == 1
    for layer, allowed in safe.items():
        layer.inplace = allowed
