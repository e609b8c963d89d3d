"""Present a network as exporters want it: tensors in, and tensors out."""

from typing import Any

import torch
from torch import Tensor, nn

from runner.inputs.batches import Batch, head
from runner.inputs.sequences import MASK
from runner.inputs.trees import call, filled, map_tensors, tensors
from runner.models.network import Network
from runner.runtime.torch_flags import cudnn_off

OPEN_EXAMPLE_SIZE = 2
"""An exporter takes an axis of length 1 to be always 1."""


class FlatModule(nn.Module):
    """Takes the tensors of a batch's inputs in order, and returns those of the output in order."""

    def __init__(self, module: nn.Module, example: Any) -> None:
        super().__init__()
        self.model, self._form = module, form_of(example)
        self.eval()

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(tensors(call(self.model, filled(self._form, inputs))))


def form_of(tree: Any) -> Any:
    """Return the tree without its data, for `filled`."""
    return map_tensors(lambda _: torch.empty(0), tree)


def open_example(network: Network, batch: Batch) -> Any:
    """Return inputs from which to export with an open batch axis, or None if the network has a fixed one."""
    if len(network.signature.batch_sizes) == 1:
        return None
    rows = torch.arange(network.signature.smallest_batch(OPEN_EXAMPLE_SIZE)) % batch.size
    if type(batch.inputs) is not dict or getattr(batch.inputs.get(MASK), "ndim", 0) != 2:
        return map_tensors(lambda each: each[rows.to(each.device)].contiguous(), batch.inputs)
    # A model may take a short cut if nothing is padded. The example is the same at every batch size.
    example = map_tensors(lambda each: each[(0 * rows).to(each.device)].contiguous(), batch.inputs)
    example[MASK][-1, max(example[MASK].shape[1] - 1, 1) :] = 0
    return example


def output_form(network: Network, batch: Batch, fixed_size: int | None) -> Any:
    """Return the form of the network's output, into which an exported file's outputs are put back."""
    small = head(batch, fixed_size or network.signature.smallest_batch(OPEN_EXAMPLE_SIZE))
    with torch.no_grad(), cudnn_off():
        return form_of(call(network.module.eval(), small.inputs))
