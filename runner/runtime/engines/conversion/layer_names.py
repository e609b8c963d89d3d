"""Tie the nodes of an engine's optimized graph to the layers of the model that was exported."""

import ast
import re
from collections.abc import Iterable
from pathlib import Path

from onnx import NodeProto

from runner.spec import onnx_file

SCOPES = "pkg.torch.onnx.name_scopes"
"""Where PyTorch's exporter records the modules around a node, outermost first, and then its operator."""
WRAPPER = "model"
"""The attribute of `FlatModule` that holds the network."""
MAX_FUSED = 4


class LayerNames:
    """Engines name a node after one of the ONNX file's nodes or tensors, and add a suffix of their own."""

    def __init__(self, path: Path, is_wrapped: bool) -> None:
        model = onnx_file.read(path)
        self._nodes = {
            name: node for node in onnx_file.nodes(model.graph) for name in (*node.output, node.name)
        }
        self._weights = {each.name for each in model.graph.initializer}
        self._is_wrapped = is_wrapped

    def of_names(self, names: Iterable[str]) -> tuple[str, ...]:
        """Return the layers of an engine's node, given the names of all the nodes that were fused into it."""
        return self._layers(node for name in names if (node := self._find(name)))

    def of_node(self, name: str, operator: str) -> tuple[str, ...]:
        """Return the layers of an engine's node, which may be named after the last of those fused into it."""
        chain = [node] if (node := self._find(name)) else []
        while 0 < len(chain) <= MAX_FUSED and chain[0].op_type not in operator:
            if not (chain[0].input and (earlier := self._nodes.get(chain[0].input[0]))):
                break
            chain.insert(0, earlier)
        return self._layers(chain if chain and chain[0].op_type in operator else chain[-1:])

    def _find(self, name: str) -> NodeProto | None:
        ends = [len(name), *reversed([each.start() for each in re.finditer("[_/]", name)])]
        return next((self._nodes[name[:end]] for end in ends if end and name[:end] in self._nodes), None)

    def _layers(self, nodes: Iterable[NodeProto]) -> tuple[str, ...]:
        names = (name for node in nodes for name in self._layers_of(node))
        if self._is_wrapped:
            names = ("" if name == WRAPPER else name.removeprefix(f"{WRAPPER}.") for name in names)
        return tuple(dict.fromkeys(filter(None, names)))

    def _layers_of(self, node: NodeProto) -> list[str]:
        # A convolution with a batch norm folded in has the norm's scope, and the convolution's weight.
        weights = [name for name in node.input[1:2] if name in self._weights and name.endswith(".weight")]
        owners = [name.removesuffix(".weight") for name in weights if "Conv" in node.op_type]
        if scopes := next((each.value for each in node.metadata_props if each.key == SCOPES), None):
            return owners + ast.literal_eval(scopes)[-2:-1]
        # The older exporter names a node /layer1/layer1.0/conv1/Conv.
        path: list[str] = []
        for part in node.name.split("/")[1:-1] if node.name.startswith("/") else []:
            path[-1:] = [part] if path and part.startswith(f"{path[-1]}.") else [*path[-1:], part]
        return [".".join(path)] if path else owners
