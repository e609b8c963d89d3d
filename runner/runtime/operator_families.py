"""The ATen operators that are not products, grouped by how their cost is counted.

Operators are looked up by their whole `family` name, never by a part of it. One that is in no group has an
unknown FLOP count.
"""

import functools
import re

_PREFIXES = re.compile(r"^(_|native_|cudnn_|miopen_|mkldnn_|fused_|linalg_|new_|safe_)+")
_SUFFIXES = re.compile(
    r"(_|_?[123]d|_backward|_dense|_data|_forward|_like|_with_indices|_with_noise|_aa|_exact|_legit"
    r"|_no_training|_no_update|_with_update|_functional|_impl|_index)+$"
)


@functools.cache
def family(name: str) -> str:
    """Strip the backend, dimension and direction: `_upsample_bilinear2d_aa` is `upsample_bilinear`."""
    return _SUFFIXES.sub("", _PREFIXES.sub("", name))


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


NO_TRAFFIC = _names(
    "empty empty_strided empty_permuted unsafe_view resize resize_as set record_stream record_function_enter "
    "record_function_enter_new record_function_exit sym_size sym_stride sym_numel sym_storage_offset "
    "is_same_size is_pinned is_contiguous is_set_to is_coalesced unsafe_split unsafe_split_with_sizes"
)
WRITTEN_ONLY = _names(
    "zero zeros efficientzerotensor ones full fill arange linspace eye rand randn randint randperm random "
    "bernoulli normal uniform scalar_tensor"
)
GATHERS = _names("index index_select gather embedding")
"""Whole names. These read only as much as they write."""
NO_ARITHMETIC = _names(
    "copy to_copy lift_fresh_copy clone cat stack constant_pad_nd reflection_pad replication_pad repeat "
    "repeat_interleave roll flip pixel_shuffle pixel_unshuffle channel_shuffle upsample_nearest max_unpool "
    "im2col col2im scatter scatter_add slice_scatter select_scatter masked_scatter index_put index_add "
    "index_copy index_fill unsafe embedding slice select diagonal unfold as_strided as_strided_scatter tril "
    "triu local_scalar sort topk nll_loss"
)
WINDOWED_POOLS = _names("max_pool avg_pool fractional_max_pool")
REDUCTIONS = _names("sum mean amax amin max min argmax argmin any all var var_mean std std_mean cumsum prod")
PER_ELEMENT = {
    **dict.fromkeys(
        _names(
            "adaptive_avg_pool adaptive_max_pool dropout relu prelu_kernel rrelu leaky_relu hardtanh "
            "hardswish hardsigmoid hardshrink threshold elu celu gelu silu mish sigmoid log_sigmoid glu "
            "masked_fill"
        )
        | WINDOWED_POOLS
        | REDUCTIONS,
        1,
    ),
    "vector_norm": 2,
    **dict.fromkeys(_names("mse_loss smooth_l1_loss huber_loss soft_margin_loss"), 3),
    **dict.fromkeys(_names("softmax log_softmax masked_softmax rms_norm"), 4),
    **dict.fromkeys(_names("batch_norm layer_norm group_norm"), 5),
    # A weighted sum of n values takes n multiplications and n - 1 additions.
    "upsample_linear": 3,
    "upsample_bilinear": 7,
    "upsample_trilinear": 15,
    "upsample_bicubic": 31,
}
"""FLOPs for each element of the operator's largest tensor."""
NORMS = _names("batch_norm layer_norm group_norm rms_norm")
NORM_BACKWARD = 8
