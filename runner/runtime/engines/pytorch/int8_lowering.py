"""Give a quantized program oneDNN's int8 kernels. As it is, such a program only simulates int8, in fp32."""

from typing import Any
from unittest import mock

import torch
from torch import Tensor, nn
from torch.fx import GraphModule
from torchao.quantization.pt2e import lowering

aten = torch.ops.aten


def lowered(program: nn.Module, example: tuple[Tensor, ...]) -> nn.Module:
    passes = lowering.freezing_passes

    def with_reshapes(graph: GraphModule, inputs: Any) -> None:
        """The pattern for a linear layer on a sequence looks for `reshape`, and the export has `view`."""
        for node in graph.graph.nodes:
            if node.target in (aten.view.default, aten._unsafe_view.default):
                node.target = aten.reshape.default
        passes(graph, inputs)

    with mock.patch.object(lowering, "freezing_passes", with_reshapes):
        return lowering.lower_pt2e_quantized_to_x86(program, example)
