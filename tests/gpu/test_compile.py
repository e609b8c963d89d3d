"""Each mode of torch.compile, shown by its kernels, its launches and its search."""

import pytest
import torch
from torch._dynamo.utils import counters
from torch._inductor.utils import fresh_cache

from runner.runtime.engines.pytorch.steps import inference
from tests.gpu.support import activity, batch_of, tiny

pytestmark = [pytest.mark.gpu, pytest.mark.real_gpu("Triton")]


@pytest.mark.parametrize(
    ("mode", "generated", "graphed", "tuned"),
    [
        ("false", False, False, False),
        ("default", True, False, False),
        ("reduce-overhead", True, True, False),
        ("max-autotune", True, True, True),
        ("max-autotune-no-cudagraphs", True, False, True),
    ],
)
def test_each_mode_does_what_it_says_and_no_more(mode, generated, graphed, tuned):
    network, spec, device = tiny(f"compile={mode}")
    step, batch = inference(network, spec, device), batch_of(4)
    before = counters["inductor"]["select_algorithm_autotune"]
    with fresh_cache():  # A cached choice of kernel would spare the search.
        for _ in range(spec.warmup.iterations):
            step(batch)
        ran = activity(lambda: step(batch))
        torch.testing.assert_close(step(batch), network.module(batch.inputs), atol=1e-5, rtol=1e-4)
    assert ran.kernels
    assert any(name.startswith("triton") for name in ran.kernels) == generated, ran.kernels
    assert bool(ran.graph_launches) == graphed
    assert (counters["inductor"]["select_algorithm_autotune"] > before) == tuned
