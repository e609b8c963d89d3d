"""What Runner relies on in PyTorch's CUDA allocator, profiler and error messages."""

import json
import subprocess
import sys

import pytest
import torch
from torch import nn, profiler
from torch.nn import functional

from runner.benchmarks.layers import kernels
from runner.runtime.cost import CostCounter
from runner.runtime.devices import CudaDevice
from runner.runtime.devices.allocator import AllocatorCounts
from tests.support import child_environ

pytestmark = pytest.mark.gpu
GPU = CudaDevice(torch.device("cuda", 0))


def allocator_counts(work):
    torch.zeros(1, device="cuda")  # There are no statistics until CUDA has started.
    before = GPU.allocator_counts()
    work()
    return GPU.allocator_counts().since(before)


def test_the_allocator_counts_driver_allocations_releases_and_failures():
    def allocate(size):
        torch.empty(size, dtype=torch.uint8, device="cuda")

    def fail():
        with pytest.raises(torch.OutOfMemoryError):
            allocate(2**45)

    assert allocator_counts(torch.cuda.empty_cache) == AllocatorCounts(cache_releases=1)
    size = torch.cuda.memory_reserved() + 2**26  # No cached block can hold it.
    assert allocator_counts(lambda: allocate(size)) == AllocatorCounts(driver_allocations=1)
    assert allocator_counts(lambda: allocate(size)) == AllocatorCounts()
    assert allocator_counts(fail) == AllocatorCounts(failures=1)


@pytest.mark.real_gpu("cuDNN")
def test_autotuning_empties_the_allocators_cache():
    images, weight = torch.randn(2, 5, 43, 43, device="cuda"), torch.randn(7, 5, 3, 3, device="cuda")
    with torch.backends.cudnn.flags(enabled=True, benchmark=True):
        first, again = (allocator_counts(lambda: functional.conv2d(images, weight)) for _ in range(2))
    assert first.cache_releases > 0 == again.cache_releases


@pytest.mark.real_gpu("cuDNN")
def test_cudnns_recurrent_layers_have_the_expected_operator_names():
    layer, macs = nn.LSTM(4, 6).cuda(), 5 * 4 * 6 * (4 + 6)
    with CostCounter() as counter:
        layer(torch.randn(5, 1, 4, device="cuda"))[0].sum().backward()
    assert counter.total.macs == 3 * macs


@pytest.mark.real_gpu("timing")
def test_sleep_keeps_the_gpu_busy_and_not_the_host():
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    torch.cuda._sleep(1)
    start.record()
    torch.cuda._sleep(200_000_000)
    end.record()
    assert not end.query()
    end.synchronize()
    assert start.elapsed_time(end) > 40


@pytest.mark.real_gpu("CUPTI")
def test_a_trace_links_each_kernel_to_its_launch(tmp_path):
    x = torch.ones(8, device="cuda")
    with profiler.profile(activities=[profiler.ProfilerActivity.CPU, profiler.ProfilerActivity.CUDA]) as run:
        x.sin()
        torch.cuda.synchronize()
    run.export_chrome_trace(str(tmp_path / "trace.json"))
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    (kernel,) = [event for event in events if event.get("cat") in kernels.ON_DEVICE]
    launches = [event["args"].get("correlation") for event in events if event.get("cat") in kernels.LAUNCHES]
    assert kernel["args"]["correlation"] in launches and kernel["dur"] > 0


def test_a_hidden_gpu_is_recognised_by_its_message():
    program = "from runner.runtime.devices import availability as a; assert a.why_no_gpu() == a.NO_DEVICE"
    subprocess.run([sys.executable, "-c", program], env=child_environ(CUDA_VISIBLE_DEVICES=""), check=True)
