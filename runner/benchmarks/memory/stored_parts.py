"""The plain tensors in which any kind of tensor keeps its data."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from runner.errors import Unsupported


def stored_parts(tensor: Any) -> Iterator[Tensor]:
    if hasattr(tensor, "__tensor_flatten__"):  # Such as a weight that torchao has quantized.
        for name in tensor.__tensor_flatten__()[0]:
            yield from stored_parts(getattr(tensor, name))
    elif tensor.layout == torch.strided:
        yield tensor
    elif tensor.layout == torch.sparse_coo:
        yield from (tensor._indices(), tensor._values())
    elif tensor.layout in (torch.sparse_csr, torch.sparse_bsr):
        yield from (tensor.crow_indices(), tensor.col_indices(), tensor.values())
    elif tensor.layout in (torch.sparse_csc, torch.sparse_bsc):
        yield from (tensor.ccol_indices(), tensor.row_indices(), tensor.values())
    else:
        raise Unsupported(
            f"PyTorch hides the size of a tensor in the layout {tensor.layout}. "
            "For the peak memory of the whole process, use benchmark=train or benchmark=test."
        )
