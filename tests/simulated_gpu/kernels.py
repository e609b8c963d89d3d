"""Replace each CUDA kernel by the CPU kernel, which works on the same memory."""

import contextlib
import functools
import warnings

import torch
from torch.utils._pytree import tree_leaves, tree_map, tree_map_only

from tests.simulated_gpu import arithmetic, graphs, rules

LAUNCHES_NOTHING = {
    "_efficientzerotensor",
    "_fused_sdp_choice",
    "empty",
    "empty_strided",
    "is_pinned",
    "is_set_to",
    "record_stream",
    "resize_",
    "set_",
}
"""PyTorch's own CUDA code for these needs only the runtime."""
COMPOSITE = {"aten::copy_", "aten::convolution"}
"""These have one kernel for all devices, which would go on to call CUDA or cuDNN."""
CPU = torch.device("cpu")

_libraries = []
"""A library's kernels last as long as it does."""


def replace(namespace):
    _libraries.append(library := torch.library.Library(namespace, "IMPL"))
    for full_name in {*torch._C._dispatch_get_registrations_for_dispatch_key("CUDA"), *COMPOSITE}:
        space, _, rest = full_name.partition("::")
        name, _, overload = rest.partition(".")
        if space == namespace and name not in LAUNCHES_NOTHING:
            operator = getattr(getattr(getattr(torch.ops, space), name), overload or "default")
            if not operator.is_view:
                with warnings.catch_warnings(action="ignore"):  # PyTorch warns of overriding a kernel.
                    library.impl(operator, _Kernel(operator, name), "CUDA", allow_override=True)
    if namespace == "aten":
        _switch_off_what_has_no_cpu_kernel()


def _switch_off_what_has_no_cpu_kernel():
    torch.cuda._sleep = lambda cycles: None
    torch.backends.cuda.enable_flash_sdp(False)
    torch.backends.cuda.enable_mem_efficient_sdp(False)
    torch.backends.cuda.enable_cudnn_sdp(False)
    # As on a host without CUPTI, the profiler sees no kernels.
    profile, on_host = torch.profiler.profile, [torch.profiler.ProfilerActivity.CPU]
    torch.profiler.profile = lambda activities=None, **options: profile(activities=on_host, **options)


def _on_host(value):
    """An argument as the CPU kernel takes it. A tensor on the card keeps its memory."""
    if isinstance(value, torch.device):
        return CPU
    if not isinstance(value, torch.Tensor):
        return None if isinstance(value, torch.Generator) else value
    if not value.is_cuda:
        return value.detach()
    if not value.numel():
        return torch.empty(value.shape, dtype=value.dtype)
    storage = value.untyped_storage()
    alias = torch._C._construct_storage_from_data_pointer(storage.data_ptr(), CPU, storage.nbytes())
    return torch.empty(0, dtype=value.dtype).set_(alias, value.storage_offset(), value.shape, value.stride())


def _tensors(tree):
    return [leaf for leaf in tree_leaves(tree) if isinstance(leaf, torch.Tensor)]


@contextlib.contextmanager
def _below_every_mode():
    """A real kernel is not seen by torch function modes, dispatch modes or autocast."""
    with (
        torch._C.DisableTorchFunction(),
        torch._C._DisableTorchDispatch(),
        torch._C._DisableAutocast(),
    ):
        yield


class _Kernel:
    def __init__(self, operator, name):
        self._operator, self._name = operator, name
        self._compute = arithmetic.on_cpu(operator, name)

    def __call__(self, *args, **kwargs):
        with _below_every_mode():
            rules.apply(self._operator, self._name, args, kwargs)
            return self._run(args, kwargs, graphs.capturing())

    def _run(self, args, kwargs, capturing):
        schema, given = self._operator._schema, _tensors((args, kwargs))
        with torch.inference_mode():
            host_args, host_kwargs = tree_map(_on_host, (args, kwargs))
            # The CPU kernel may resize an `out` tensor, so it gets one of its own.
            outs = [a.name for a in schema.arguments if a.is_out and torch.is_tensor(kwargs[a.name])]
            host_kwargs |= {name: host_kwargs[name].new_empty(0) for name in outs}
            for argument, value in zip(schema.arguments, host_args, strict=False) if capturing else ():
                for tensor in _tensors(value) if argument.is_write else ():
                    graphs.preserve(tensor)
            compute = functools.partial(self._compute, *host_args, **host_kwargs)
            result = compute()

        originals = dict(zip(map(id, _tensors((host_args, host_kwargs))), given, strict=True))
        own_outs = {id(host_kwargs[name]) for name in outs}
        device = next((tensor.device for tensor in given if tensor.is_cuda), "cuda")
        destinations = []

        def on_card(tensor):
            original = originals.get(id(tensor)) if schema.is_mutable else None
            if original is not None and id(tensor) not in own_outs:  # It was changed in place.
                destinations.append(None)
                return original
            if original is not None and original.shape != tensor.shape:
                original.resize_(tensor.shape)
            returned = torch.empty_like(tensor, device=device) if original is None else original
            with torch.inference_mode():
                destinations.append(_on_host(returned))
            return returned

        returned = tree_map_only(torch.Tensor, on_card, result)
        with torch.inference_mode():
            if capturing:
                for tensor in _tensors(destinations):
                    graphs.preserve(tensor)
                graphs.add(lambda: _store(compute(), destinations))
            _store(result, destinations)
        return returned


def _store(result, destinations):
    for tensor, destination in zip(_tensors(result), destinations, strict=True):
        if destination is not None:
            destination.copy_(tensor)
