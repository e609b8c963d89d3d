"""What a CUDA kernel does beside its arithmetic: refuse CPU tensors, make the host wait, and autotune."""

import torch
from torch.utils._pytree import tree_leaves

SYNCHRONISING = {
    "_local_scalar_dense",
    "_unique",
    "_unique2",
    "bincount",
    "equal",
    "masked_select",
    "nms",
    "nonzero",
    "repeat_interleave",
    "unique_consecutive",
    "unique_dim",
}
"""Operators whose result, or its shape, the host must read."""
INDEXING = {"index", "_index_put_impl_"}

_autotuned = set()


def on_card(value):
    return isinstance(value, torch.Tensor) and value.is_cuda


def apply(operator, name, args, kwargs):
    if name == "copy_":
        destination, source, non_blocking = (*args, False)[:3]
        if on_card(destination) != on_card(source) and not non_blocking:
            _synchronise()
        return
    if name in INDEXING:
        _read_indices(name, args)
        args = args[:1] + args[2:]
    _require_one_device(operator, name, tree_leaves((args, kwargs)))
    if name in SYNCHRONISING:
        _synchronise()
    if name in ("convolution", "convolution_backward"):
        _autotune(name, args)


def _synchronise():
    """Through PyTorch, so that `set_sync_debug_mode` reports it and a graph capture fails on it."""
    torch.cuda.current_stream().synchronize()


def _read_indices(name, args):
    """A mask must be counted, and indices on the host must be copied."""
    fills_with_number = name != "index" and not on_card(args[2]) and not args[2].dim()
    for index in args[1]:
        if index is not None and (not index.is_cuda or (index.dtype == torch.bool and not fills_with_number)):
            _synchronise()


def _require_one_device(operator, name, values):
    takes_numbers = torch.Tag.pointwise in operator.tags or name in INDEXING or "fill" in name
    devices = {
        value.device
        for value in values
        if isinstance(value, torch.Tensor)
        and (value.is_cuda or not (value.shape == (0,) or (takes_numbers and not value.dim())))
    }
    if len(devices) > 1:
        found = " and ".join(sorted(map(str, devices)))
        raise RuntimeError(f"Expected all tensors to be on the same device, but {operator} got {found}")


def _autotune(name, args):
    """cuDNN chooses a plan for each new shape. If it tried several, PyTorch empties the allocator's cache."""
    cudnn = torch.backends.cudnn
    key = repr((name, [(a.shape, a.dtype) if isinstance(a, torch.Tensor) else a for a in args]))
    if cudnn.enabled and key not in _autotuned:
        _autotuned.add(key)
        if cudnn.benchmark and not torch.cuda.is_current_stream_capturing():
            torch.cuda.empty_cache()
