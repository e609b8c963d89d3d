"""Each cuDNN flag, shown by what runs."""

import pytest
import torch
from torch.nn import functional

from runner.runtime.engines.pytorch.steps import Training
from tests.gpu.support import DEVICE, activity, batch_of, in_force, tiny

pytestmark = [pytest.mark.gpu, pytest.mark.real_gpu("cuDNN")]

SHAPES = [(3, 16, 3), (3, 32, 7), (16, 16, 1), (16, 32, 5), (64, 64, 3)]
"""Channels in and out, and the kernel's side."""


@pytest.mark.parametrize("enabled", [True, False])
def test_cudnn_is_used_only_when_enabled(enabled):
    training = Training(*tiny(f"cudnn.enabled={enabled}", "cudnn.benchmark=false", "+model.args.norm=true"))
    batch = batch_of(4)
    operators = activity(lambda: training.step(batch)).operators
    assert "aten::convolution_backward" in operators
    assert ("aten::cudnn_convolution" in operators) == any("cudnn" in name for name in operators) == enabled


# cuDNN's choice for a shape lasts as long as the process, so each case has a shape of its own.
@pytest.mark.parametrize(("benchmark", "side"), [(True, 37), (False, 41)])
def test_only_benchmark_tries_several_algorithms_on_a_new_shape(benchmark, side):
    in_force(f"cudnn.benchmark={benchmark}")
    images, weight = torch.randn(8, 24, side, side, device=DEVICE), torch.randn(40, 24, 3, 3, device=DEVICE)
    functional.conv2d(images[:1], weight)  # Loads the library.
    first, later = (len(activity(lambda: functional.conv2d(images, weight)).kernels) for _ in range(2))
    assert later > 0
    assert (first > 2 * later) == benchmark, (first, later)


def varies(inputs, outputs, kernel):
    """Whether a convolution's gradients differ in any bit from one pass to the next."""
    images = torch.randn(32, inputs, 57, 57, device=DEVICE, requires_grad=True)
    weight = torch.randn(outputs, inputs, kernel, kernel, device=DEVICE, requires_grad=True)
    output = functional.conv2d(images, weight, stride=2)
    seed = torch.randn_like(output)
    first, *others = (
        torch.autograd.grad(output, (images, weight), seed, retain_graph=True) for _ in range(8)
    )
    return not all(all(map(torch.equal, first, other)) for other in others)


def test_only_deterministic_gives_the_same_gradients_every_time():
    torch.backends.cudnn.benchmark = torch.backends.cudnn.deterministic = False
    if not (unsteady := [shape for shape in SHAPES if varies(*shape)]):
        pytest.skip("on this card cuDNN is deterministic for these shapes anyway")
    for deterministic in (True, False):
        in_force(f"cudnn.deterministic={deterministic}", "cudnn.benchmark=false")
        assert any(varies(*shape) for shape in unsteady) != deterministic
