"""The built-in networks on a GPU: in a CUDA graph, and with the CPU's boxes."""

import pytest
import torch

from runner.inputs.batches import Batch
from runner.runtime.engines.pytorch import cuda_graphs
from runner.runtime.engines.pytorch.cuda_graphs import GraphedStep
from tests.models.builders import BUILT_IN, DETECTORS, images, small_network, target

pytestmark = pytest.mark.gpu


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_cuda_graph_captures_the_loss_and_its_gradients(name, monkeypatch):
    monkeypatch.setattr(cuda_graphs, "WARMUP_STEPS", 1)
    net = small_network(name)
    module = net.module.cuda().train()

    def step(batch):
        module.zero_grad()
        loss = net.loss(module, batch.inputs, batch.target)
        loss.backward()
        return loss.detach(), torch.cat([p.grad.flatten() for p in module.parameters() if p.grad is not None])

    first = Batch.of_images(images(net, 1).cuda(), target(net, 1, "cuda"))
    graphed = GraphedStep(step)
    graphed(first)
    moved = first.target._replace(boxes=first.target.boxes / 2) if name in DETECTORS else first.target + 2
    second = Batch.of_images(first.inputs.flip(3), moved)
    outcomes = []
    for run in (graphed, step):
        torch.manual_seed(0)  # For dropout.
        outcomes.append(run(second))
    for replayed, eager in zip(*outcomes, strict=True):
        assert (replayed - eager).norm() < 0.02 * eager.norm()


@pytest.mark.parametrize("name", DETECTORS)
def test_post_processing_equals_the_cpus(name):
    net = small_network(name)
    with torch.no_grad():
        blobs = net.module.eval()(images(net, 2))
    # Untrained scores lie within rounding of each other, so their order would be arbitrary.
    for key, blob in blobs.items():
        if key.endswith("conf_flatten"):
            blobs[key] = torch.randperm(blob.numel()).view_as(blob) / blob.numel()
        elif key == "conv22":
            blobs[key] = torch.randn_like(blob)
    expected = net.detect(blobs)
    net.module.cuda()
    found = net.detect({key: blob.cuda() for key, blob in blobs.items()})
    assert all(part.is_cuda for part in found)
    torch.testing.assert_close([part.cpu() for part in found[:3]], list(expected[:3]), atol=1e-4, rtol=0)
    torch.testing.assert_close(found.candidates.cpu(), expected.candidates, atol=2, rtol=0)
