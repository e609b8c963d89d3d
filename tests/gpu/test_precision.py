"""Each precision, shown by its types and by its error against float64."""

import copy
from dataclasses import replace

import pytest
import torch
from torch import nn

from runner.inputs.batches import Batch
from runner.runtime import torch_flags
from runner.runtime.engines.pytorch.steps import Training, inference
from tests.gpu.support import DEVICE, batch_of, tiny

pytestmark = pytest.mark.gpu

TYPES = {"fp32": torch.float32, "tf32": torch.float32, "fp16": torch.float16, "bf16": torch.bfloat16}
ERRORS = {"fp32": (0, 5e-5), "tf32": (5e-5, 1.5e-3), "fp16": (5e-5, 1.5e-3), "bf16": (1.5e-3, 2e-2)}
"""TF32 and fp16 both keep 10 bits of the fraction, and bf16 keeps 7."""
LAYERS = {"convolution": lambda: nn.Conv2d(256, 256, 3), "linear": lambda: nn.Linear(256, 256)}


@pytest.fixture(params=TYPES)
def precision(request):
    if request.param in ("tf32", "bf16") and torch.cuda.get_device_capability() < (8, 0):
        pytest.skip(f"this card has no {request.param}")
    return request.param


@pytest.mark.parametrize("layer", LAYERS)
def test_inference_has_the_type_and_the_error_of_its_precision(precision, layer):
    torch_flags.allow_tf32(precision != "tf32")  # The run must undo this.
    network, spec, device = tiny(f"precision={precision}", "cudnn.benchmark=false")
    module, images = LAYERS[layer]().to(DEVICE), torch.randn(8, 256, 16, 256, device=DEVICE)
    exact = copy.deepcopy(module).double()(images.double())
    output = inference(replace(network, module=module), spec, device)(Batch.of_images(images, images))
    least, most = ERRORS[precision]
    assert output.dtype == TYPES[precision]
    assert least < ((output - exact.detach()).norm() / exact.norm()).item() < most


def test_training_computes_in_its_precision_and_keeps_float32_weights(precision):
    network, spec, device = tiny(f"precision={precision}")
    convolution, seen = network.module[0], []

    def watch(module, arguments, output):
        seen.append(output.dtype)
        output.register_hook(lambda gradient: seen.append(gradient.dtype))

    convolution.register_forward_hook(watch)
    Training(network, spec, device).step(batch_of(4))
    assert seen == [TYPES[precision]] * 2
    assert convolution.weight.dtype == convolution.weight.grad.dtype == torch.float32


def test_a_training_step_never_makes_the_host_wait(precision):
    training, batch = Training(*tiny(f"precision={precision}")), batch_of(4)
    training.step(batch)
    mark = training.start_counting()
    torch.cuda.set_sync_debug_mode("error")
    try:
        training.step(batch)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert training.totals_since(mark)[1] > 0


@pytest.mark.parametrize("graphs", [False, True])
def test_fp16_steps_that_overflow_are_counted_and_change_no_weight(graphs):
    network, spec, device = tiny("precision=fp16", f"cuda_graphs={graphs}")
    training, batch = Training(network, spec, device), batch_of(4)
    training.step(batch)
    mark, weights = training.start_counting(), copy.deepcopy(network.module.state_dict())
    for _ in range(3):
        training.step(batch._replace(inputs=1e9 * batch.inputs))
    steps, _, skipped = training.totals_since(mark)
    assert (steps, skipped) == (3, 3)
    torch.testing.assert_close(network.module.state_dict(), weights, atol=0, rtol=0)
