"""The CPU function that does each CUDA kernel's arithmetic. For most, it is the same operator."""

import torch
from torch.utils._pytree import tree_map_only

aten = torch.ops.aten

TENSOR_CORE_OPERATORS = {"convolution", "convolution_backward", "mm", "addmm", "bmm"}


def _softmax(operator):
    """Only the CUDA kernel can give float32 from a half-precision input."""
    return lambda x, dim, to_float: operator(x.float() if to_float else x, dim, False)


def _softmax_backward(operator):
    return lambda gradient, y, dim, dtype: operator(gradient, y, dim, y.dtype).to(dtype)


def _batch_norm(*args):
    return *aten.native_batch_norm(*args), torch.empty(0, dtype=torch.uint8)


def _batch_norm_backward(x, gradient, weight, mean, variance, saved_mean, saved_variance, epsilon, reserve):
    statistics = mean, variance, saved_mean, saved_variance
    return aten.native_batch_norm_backward(gradient, x, weight, *statistics, True, epsilon, [True] * 3)


SUBSTITUTES = {
    aten._softmax.default: _softmax(aten._softmax),
    aten._log_softmax.default: _softmax(aten._log_softmax),
    aten._softmax_backward_data.default: _softmax_backward(aten._softmax_backward_data),
    aten._log_softmax_backward_data.default: _softmax_backward(aten._log_softmax_backward_data),
    aten.cudnn_batch_norm.default: _batch_norm,
    aten.cudnn_batch_norm_backward.default: _batch_norm_backward,
    aten.remainder.Tensor: aten.remainder,  # It is handed a number in place of its second tensor.
}


def _cast(tree, dtype):
    return tree_map_only(torch.Tensor, lambda tensor: tensor.to(dtype), tree)


def _uses_tf32(name):
    backend = torch.backends.cudnn.conv if name.startswith("convolution") else torch.backends.cuda.matmul
    return backend.fp32_precision == "tf32"


def _as_tf32(tensor):
    """Rounded to 10 bits of fraction, where float32 has 23."""
    dropped = 23 - 10
    bits = tensor.view(torch.int32) + (1 << (dropped - 1))
    return bits.bitwise_and_(-1 << dropped).view(torch.float32)


def on_cpu(operator, name):
    if name not in TENSOR_CORE_OPERATORS or operator._schema.is_mutable:
        return SUBSTITUTES.get(operator, operator)

    def as_on_tensor_cores(*args, **kwargs):
        """They round the inputs, and add up in float32. A CPU is also much faster that way."""
        dtype = args[0].dtype
        if dtype in (torch.float16, torch.bfloat16):
            return _cast(operator(*_cast(args, torch.float32), **kwargs), dtype)
        if dtype == torch.float32 and _uses_tf32(name):
            args = tree_map_only(torch.Tensor, _as_tf32, args)
        return operator(*args, **kwargs)

    return as_on_tensor_cores
