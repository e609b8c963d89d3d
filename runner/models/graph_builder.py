"""Wire layers together one at a time, inferring their output shapes on the meta device."""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.func import functional_call

from runner.models.graph import Node, Wiring


class GraphBuilder:
    """Builds a `Wiring` layer by layer, and tracks the name and shape of every blob."""

    def __init__(self) -> None:
        self.inputs: dict[str, int] = {}
        self.nodes: list[Node] = []
        self.numbers: dict[str, int] = {}
        """Maps a name to the number of the latest blob with that name."""
        self.names: list[str] = []
        self.blobs: list[Tensor] = []

    def shape(self, name: str) -> tuple[int, ...]:
        return tuple(self.blobs[self.numbers[name]].shape)

    def declare(self, name: str, shape: Sequence[int]) -> None:
        self.inputs[name] = self._add_blob(name, torch.empty(tuple(shape), device="meta"))

    def add(self, name: str, kind: str, layer: Any, bottoms: Sequence[str], tops: Sequence[str]) -> None:
        """Append a layer. If its bottoms have the wrong shapes, the layer's own exception propagates."""
        layer.layer_name, layer.layer_type = name, kind
        numbers = tuple(self.numbers[bottom] for bottom in bottoms)
        results = _trace(layer, tuple(self.blobs[number] for number in numbers))
        if len(tops) > len(results):
            raise ValueError(f"it has {len(tops)} tops but gives {len(results)}")
        if any(0 in result.shape for result in results):
            raise ValueError("its output would be empty")
        made = tuple(self._add_blob(top, result) for top, result in zip(tops, results, strict=False))
        self.nodes.append(Node(layer, numbers, made))

    def wiring(self, outputs: Iterable[str]) -> Wiring:
        return Wiring(self.inputs, self.nodes, {name: self.numbers[name] for name in outputs})

    def _add_blob(self, name: str, blob: Tensor) -> int:
        self.numbers[name] = len(self.blobs)
        self.names.append(name)
        self.blobs.append(blob.to("meta"))
        return self.numbers[name]


@torch.no_grad()
def _trace(layer: Any, bottoms: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    state = {key: value.to("meta") for key, value in layer.state_dict().items()}
    result = functional_call(layer.eval(), state, bottoms)
    layer.train()
    return result if isinstance(result, tuple) else (result,)
