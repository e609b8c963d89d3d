"""The FLOP counter against worked examples."""

import pytest
import torch
from torch import nn
from torch.nn import functional

from runner.runtime.cost import CostCounter
from runner.runtime.roofline import Ceilings

ones = torch.ones


def counted(function, *arguments):
    with torch.no_grad(), CostCounter() as counter:
        function(*arguments)
    return counter


PRODUCTS = {
    "linear": (functional.linear, [(2, 7, 3), (5, 3), (5,)], 2 * 7 * 3 * 5),
    "matmul with broadcasting": (torch.matmul, [(4, 2, 3), (3, 5)], 4 * 2 * 3 * 5),
    "bmm": (torch.bmm, [(4, 2, 3), (4, 3, 5)], 4 * 2 * 3 * 5),
    "addbmm": (torch.addbmm, [(2, 5), (4, 2, 3), (4, 3, 5)], 4 * 2 * 3 * 5),
    "addr": (torch.addr, [(2, 5), (2,), (5,)], 10),
    "mv": (torch.mv, [(5, 3), (3,)], 15),
    "vdot": (torch.vdot, [(6,), (6,)], 6),
    "einsum": (lambda a, b: torch.einsum("bij,bkj->bik", a, b), [(2, 3, 4), (2, 5, 4)], 2 * 3 * 4 * 5),
    "bilinear": (functional.bilinear, [(2, 64), (2, 32), (100, 64, 32)], 2 * 100 * (64 * 32 + 32)),
    "conv1d": (functional.conv1d, [(1, 2, 10), (4, 2, 3)], 8 * 4 * 2 * 3),
    "grouped conv2d": (
        lambda x, w: functional.conv2d(x, w, groups=2),
        [(1, 4, 5, 5), (6, 2, 3, 3)],
        9 * 6 * 18,
    ),
    "conv3d": (functional.conv3d, [(1, 2, 4, 4, 4), (3, 2, 2, 2, 2)], 27 * 3 * 16),
    "transposed": (functional.conv_transpose2d, [(1, 2, 4, 4), (2, 3, 2, 2)], 32 * 3 * 4),
    "attention": (functional.scaled_dot_product_attention, [(1, 2, 6, 8)] * 3, 2 * 2 * 6 * 6 * 8),
}


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.bfloat16, torch.float16])
@pytest.mark.parametrize("name", PRODUCTS)
def test_products(name, dtype):
    function, shapes, macs = PRODUCTS[name]
    counter = counted(function, *(ones(shape, dtype=dtype) for shape in shapes))
    assert (counter.total.macs, counter.unknown) == (macs, set()) and counter.total.flops >= 2 * macs


def test_integer_and_complex_products():
    assert (
        counted(torch._int_mm, ones(32, 8, dtype=torch.int8), ones(8, 16, dtype=torch.int8)).total.macs
        == 4096
    )
    assert counted(torch.mm, *[ones(3, 3, dtype=torch.complex64)] * 2).total.flops == 8 * 27


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")
def test_a_traced_module_counts_as_the_eager_one():
    module, images = nn.Conv2d(3, 16, 3, padding=1), ones(1, 3, 8, 8)
    assert counted(torch.jit.trace(module, images), images).total.macs == 64 * 27 * 16


@pytest.mark.parametrize(
    ("function", "shape", "flops"),
    [
        (nn.Upsample(scale_factor=2, mode="trilinear"), (1, 2, 8, 8, 8), 8192 * 15),
        (nn.Upsample(scale_factor=0.5, mode="bilinear"), (1, 1, 8, 8), 16 * 7),
        (nn.Upsample(scale_factor=2), (1, 1, 8, 8), 0),
        (nn.MaxPool2d(2), (1, 1, 8, 8), 64),
        (nn.BatchNorm2d(1).eval(), (1, 1, 8, 8), 128),
        (nn.LayerNorm(8), (8, 8), 5 * 64),
        (nn.Softmax(1), (8, 8), 4 * 64),
        (nn.GELU(), (8, 8), 64),
        (lambda x: x.copysign(x), (8, 8), 64),  # Its name contains "copy".
        (torch.triu, (8, 8), 0),
    ],
)
def test_other_operators(function, shape, flops):
    counter = counted(function, ones(shape))
    assert (counter.total.flops, counter.unknown) == (flops, set())


@pytest.mark.parametrize(
    ("function", "name"),
    [
        (lambda x: torch.linalg.solve_triangular(x, x, upper=True), "linalg_solve_triangular"),
        (torch.linalg.matrix_exp, "linalg_matrix_exp"),
        (torch.fft.rfft, "_fft_r2c"),
        (lambda x: x.to_sparse() @ x, "mm"),
    ],
)
def test_what_cannot_be_counted_is_named_and_gets_no_roofline_verdict(function, name):
    counter = counted(function, torch.eye(4))
    columns = Ceilings("fp32", 100.0, 10.0, "a test", "2026-01-01").columns("forward", counter.total, 1.0)
    assert name in counter.unknown and name in counter.caveats()[0]
    assert [columns[f"forward_{key}"] for key in ("gflop_per_s", "roof_share", "bound")] == [None] * 3


def test_a_grouped_product_counts_each_row_once_in_both_passes():
    rows, weights = (
        torch.ones(*shape, dtype=torch.bfloat16, requires_grad=True) for shape in ((32, 8), (4, 8, 16))
    )
    ends = torch.tensor([8, 16, 24, 32], dtype=torch.int32)

    @torch.enable_grad()
    def both_passes():
        output = torch.nn.functional.grouped_mm(rows, weights, offs=ends)
        output.backward(torch.ones_like(output))

    assert counted(both_passes).total.macs == 3 * 32 * 8 * 16


def test_only_an_uncounted_product_withholds_the_count():
    counter = CostCounter()
    counter.unknown = {"linear_dynamic", "_thnn_fused_lstm_cell", "_cudnn_rnn_flatten_weight", "cummax"}
    assert counter.unknown_products() == ["linear_dynamic"]
