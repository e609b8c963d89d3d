import contextlib
import copy
from types import SimpleNamespace

import pytest
import torch
from torch.nn import functional

from runner import models
from runner.inputs.batches import Batch
from runner.runtime.devices import CpuDevice
from runner.runtime.engines.pytorch import cuda_graphs
from runner.runtime.engines.pytorch.steps import Training, inference
from tests.support import TINY, run_spec

CPU = CpuDevice()


def batch(size=4, value=None):
    images = torch.randn(size, 3, 16, 16) if value is None else torch.full((size, 3, 16, 16), value)
    return Batch.of_images(images, torch.arange(size) % 4)


@pytest.mark.parametrize("fused", ["false", "true"])
def test_a_step_is_a_textbook_sgd_step(fused):
    spec = run_spec(*TINY, f"fused_optimizer={fused}")
    network, data = models.build(spec.model), batch()
    twin = copy.deepcopy(network.module)
    training = Training(network, spec, CPU)
    optimizer = torch.optim.SGD(twin.parameters(), 0.01, momentum=0.9, weight_decay=5e-4)
    total, start = 0.0, training.start_counting()
    for _ in range(3):
        training.step(data)
        optimizer.zero_grad()
        (loss := functional.cross_entropy(twin(data.inputs), data.target)).backward()
        optimizer.step()
        total += loss.item()
    torch.testing.assert_close(network.module.state_dict(), twin.state_dict())
    assert training.totals_since(start) == (3, pytest.approx(total), 0)


@pytest.mark.parametrize("fused", ["false", "auto"])
def test_fp16_counts_the_steps_that_it_skips_and_recovers(fused):
    spec = run_spec(*TINY, "precision=fp16", f"fused_optimizer={fused}")
    network = models.build(spec.model)
    training, before = Training(network, spec, CPU), copy.deepcopy(network.module.state_dict())
    for _ in range(3):
        training.step(batch(value=1e6))
    assert training.skipped_steps() == 3
    torch.testing.assert_close(network.module.state_dict(), before)
    training.step(batch())
    assert training.skipped_steps() == 3
    after = network.module.state_dict()
    assert all(0 < (after[name] - before[name]).abs().max() < 0.1 for name in before)


@pytest.mark.parametrize(("precision", "dtype"), [("fp32", torch.float32), ("bf16", torch.bfloat16)])
def test_inference_runs_in_the_precision_asked_and_without_autograd(precision, dtype):
    spec = run_spec(*TINY, f"precision={precision}")
    network = models.build(spec.model)
    output = inference(network, spec, CPU)(batch())
    assert (output.dtype, output.requires_grad, network.module.training) == (dtype, False, False)


def test_channels_last_reaches_the_weights_and_spares_3d_ones():
    module = torch.nn.ModuleList([torch.nn.Conv2d(3, 4, 3), torch.nn.Conv3d(3, 4, 3)])
    CpuDevice(channels_last=True).place(module)
    assert module[0].weight.is_contiguous(memory_format=torch.channels_last)
    assert module[1].weight.is_contiguous()


@pytest.mark.slow
def test_a_graph_is_captured_once_a_shape_and_replayed_on_the_new_input(monkeypatch):
    capturing, python_calls = [], []

    @contextlib.contextmanager
    def capture(graph, **options):
        capturing.append(graph)
        yield
        capturing.pop()

    def step(data):
        python_calls.append(len(data.inputs))
        total = torch.zeros(())
        if capturing:  # Nothing runs during capture; the work on these very tensors is kept for later.
            capturing[0].replay = lambda: total.copy_(data.inputs.mean() + data.target.sum())
        return total

    stream = SimpleNamespace(wait_stream=lambda other: None)
    monkeypatch.setattr(torch.cuda, "Stream", lambda: stream)
    monkeypatch.setattr(torch.cuda, "current_stream", lambda: stream)
    monkeypatch.setattr(torch.cuda, "stream", contextlib.nullcontext)
    monkeypatch.setattr(torch.cuda, "CUDAGraph", SimpleNamespace)
    monkeypatch.setattr(torch.cuda, "graph", capture)
    monkeypatch.setattr(torch.cuda, "reset_peak_memory_stats", lambda: None)
    graphed, first = cuda_graphs.GraphedStep(step), batch(4, 1.0)
    outputs = [graphed(data).item() for data in (first, batch(4, 2.0), batch(2, 3.0), first)]
    assert outputs == [7, 8, 4, 7]
    assert python_calls == [4] * 4 + [2] * 4
    assert first.inputs.mean() == 1
