"""What a step on the card is observed to run, and the clock that times it."""

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from runner.benchmarks.harness import counting
from runner.benchmarks.harness.context import Context
from runner.runtime.clocks import EventClock
from tests.gpu import toys
from tests.gpu.support import GPU, activity, batch_of, in_force, tiny, toy
from tests.support import TINY, measured

pytestmark = pytest.mark.gpu


@pytest.mark.parametrize("precision", ["fp32", "tf32", "fp16"])
def test_every_product_has_the_type_of_its_precision(tmp_path, precision):
    if precision == "tf32" and not in_force()[1].has_tf32:
        pytest.skip("this card has no tf32")
    found = measured(
        tmp_path, GPU, *TINY, "benchmark.images=256", "benchmark.iterations=2", f"precision={precision}"
    )
    assert [found.metrics[f"{phase}/arithmetic_share/{precision}"] for phase in ("train", "test")] == [1, 1]


@pytest.mark.parametrize(
    "name", ["HalfWithCudnn", pytest.param("Recurrent", marks=pytest.mark.real_gpu("cuDNN"))]
)
def test_the_type_is_that_of_the_path_that_cudnn_takes(tmp_path, name):
    found = measured(tmp_path, *toy(name), "benchmark.images=256", "benchmark.iterations=2", "precision=bf16")
    with torch.autocast("cuda", torch.bfloat16):
        output = getattr(toys, name)().cuda()(torch.randn(2, 3, 16, 16, device="cuda"))
    ran = {torch.float16: "fp16", torch.bfloat16: "bf16"}[output.dtype]
    assert [found.metrics.get(f"{phase}/arithmetic_share/{ran}") for phase in ("train", "test")] == [1, 1]
    assert found.environment["precision"] == ran


def test_observing_leaves_cudnn_no_plan_for_a_convolution():
    network, spec, device = tiny()
    seen = []

    class Watcher(TorchDispatchMode):
        def __torch_dispatch__(self, func, types, args=(), kwargs=None):
            if "convolution" in str(func):
                seen.append(torch.backends.cudnn.enabled)
            return func(*args, **(kwargs or {}))

    with Watcher():
        counting.count(Context(spec, device, None), network, batch_of(2), training=True)
    assert seen == [False, False] and torch.backends.cudnn.enabled


def test_time_that_the_events_miss_is_timed_by_the_host(tmp_path, monkeypatch):
    monkeypatch.setattr(
        EventClock, "stop", lambda self, stop=EventClock.stop: [lap / 10 for lap in stop(self)]
    )
    found = measured(tmp_path, GPU, *TINY, "benchmark=test", "batch_size=8", "benchmark.images=4000")
    assert found.metrics["test/seconds"] > 0.5 * found.metrics["test/wall_seconds"]
    assert any("another CUDA stream" in note for note in found.notes)


@pytest.mark.real_gpu("cuDNN")
def test_attention_does_not_use_cudnn_when_it_is_off():
    in_force("cudnn.enabled=false")
    x = torch.randn(2, 8, 512, 64, device="cuda", dtype=torch.float16)
    found = activity(lambda: torch.nn.functional.scaled_dot_product_attention(x, x, x))
    in_force()
    assert found.kernels and not [name for name in (*found.operators, *found.kernels) if "cudnn" in name]


@pytest.mark.real_gpu("cuDNN")
def test_the_largest_batch_stops_at_a_kernels_limit(workers):
    result = workers.result(*toy("ManyHeads"), "model.input_size=[2,4,8]", "benchmark=test", "batch_size=max")
    assert result.status == "ok" and result.metrics["test/batch_size"] > 65_535 / 1.1
