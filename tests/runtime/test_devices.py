"""Both kinds of device keep to the same contract, and nothing else asks which kind it has."""

import re

import pytest
import torch

from runner.runtime import devices
from runner.runtime.measure import time_once
from tests.support import ROOT, run_spec


@pytest.fixture(params=["cpu", pytest.param("0", marks=pytest.mark.gpu)])
def device(request):
    return devices.select(run_spec(f"gpu={request.param}"))


def test_both_clocks_time_the_work_on_the_device(device):
    tensor = torch.ones(256, 256, device=device.torch)
    assert all(
        time_once(lambda: tensor @ tensor, clock) > 0 for clock in (device.clock(), device.latency_clock())
    )


def test_the_peak_covers_a_tensor_that_was_freed(device):
    device.reset_peak_memory()
    torch.ones(5_000_000, device=device.torch)
    assert device.peak_memory()["peak_memory_mb"] >= 20


def test_its_flags_agree_with_what_it_offers(device):
    torch.ones(8, device=device.torch)
    assert (device.allocator_counts().driver_allocations > 0) == device.has_caching_allocator
    assert (device.event_source() is not None) == device.is_asynchronous
    assert (device.card_memory() is not None) == device.is_gpu == (device.torch.type == "cuda")


def test_no_source_branches_on_cuda():
    sources = {file: file.read_text("utf-8") for file in (ROOT / "runner").rglob("*.py")}
    assert [name for name, text in sources.items() if re.search(r"\bis_cuda\b", text)] == []
