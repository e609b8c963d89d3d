"""The CUDA copy's ordering, on fake streams that run their work as late as their events allow."""

import contextlib
from collections import deque

import pytest
import torch

from runner.data.images.normalise import Normaliser
from runner.data.loaders import staging
from runner.data.loaders.transfer import CudaTransfer
from tests.data.support import dataset, drain, feed, plain, tree


class Stream:
    def __init__(self, device=None, eager=False):
        self.queue, self.queued, self.done, self.eager = deque(), 0, 0, eager

    def put(self, work):
        self.queue.append(work)
        self.queued += 1
        if self.eager:
            self.run(self.queued)

    def run(self, until):
        while self.done < until:
            self.done += 1
            self.queue.popleft()()

    def wait_event(self, event):
        stream, position = event.stream, event.position
        self.put(lambda: stream.run(position))


class Event:
    stream, position = Stream(), 0

    def record(self, stream):
        self.stream, self.position = stream, stream.queued

    def synchronize(self):
        self.stream.run(self.position)


class Cuda:
    Event = Event

    def __init__(self, eager_copies):
        self.compute = self.current = Stream()
        self.side = Stream(eager=eager_copies)
        cuda = self

        class DeviceTensor(torch.Tensor):
            def copy_(self, source, non_blocking=False):
                assert non_blocking and cuda.current is cuda.side
                cuda.current.put(lambda: torch.Tensor.copy_(self, source))

        self.allocate = lambda like, device: torch.zeros_like(like).as_subclass(DeviceTensor)

    def Stream(self, device):
        return self.side

    def current_stream(self, device):
        return self.current

    @contextlib.contextmanager
    def stream(self, stream):
        self.current = stream
        yield
        self.current = self.compute


def through_fake_cuda(spec, monkeypatch, eager_copies):
    """The pixels that the device's kernels would have read."""
    cuda, seen = Cuda(eager_copies), []

    def normalise(self, pixels, windows):
        cuda.compute.put(lambda: seen.append(pixels.as_subclass(torch.Tensor).clone()))
        return pixels

    with monkeypatch.context() as patch:
        patch.setattr(staging, "transfer_for", lambda host, to: CudaTransfer(host, to, cuda, cuda.allocate))
        patch.setattr(Normaliser, "__call__", normalise)
        for _ in feed(spec, plain(16, 20), training=True).batches(50):
            pass
    cuda.compute.run(cuda.compute.queued)
    return torch.cat(seen).permute(0, 3, 1, 2).float()


@pytest.mark.parametrize("eager_copies", [False, True])
@pytest.mark.parametrize(("workers", "prefetch"), [(0, 1), (2, 1), (2, 4)])
def test_no_buffer_is_reused_too_early(tmp_path, monkeypatch, eager_copies, workers, prefetch):
    spec = dataset("folder", tree(tmp_path), workers=workers, prefetch=prefetch)
    expected = drain(feed(spec, plain(16, 20), training=True), 50)[0]
    assert torch.equal(through_fake_cuda(spec, monkeypatch, eager_copies), expected)


@pytest.mark.parametrize(
    ("owner", "wait", "eager"), [(Event, "synchronize", False), (Stream, "wait_event", True)]
)
def test_the_fake_shows_a_missing_wait(tmp_path, monkeypatch, owner, wait, eager):
    spec = dataset("folder", tree(tmp_path), workers=0)
    expected = drain(feed(spec, plain(16, 20), training=True), 50)[0]
    monkeypatch.setattr(owner, wait, lambda *_: None)
    assert not torch.equal(through_fake_cuda(spec, monkeypatch, eager), expected)


@pytest.mark.gpu
@pytest.mark.parametrize("loader", ["fast", "torch"])
@pytest.mark.parametrize("last", [False, True])
def test_a_busy_gpu_gets_the_batches_that_the_cpu_does(tmp_path, loader, last):
    spec = dataset("folder", tree(tmp_path), loader=loader)
    preprocess = plain(16, 20, mean=(9.0, 8.0, 7.0), std=(2.0, 3.0, 4.0))
    expected, labels, _ = drain(feed(spec, preprocess, training=True), 202)
    kept = []
    for batch in feed(spec, preprocess, training=True, last=last, device="cuda:0").batches(202):
        torch.cuda._sleep(20_000_000)  # Lets the host run ahead of the device.
        kept.append((batch.inputs.clone(), batch.target))
    torch.testing.assert_close(torch.cat([images for images, _ in kept]).cpu(), expected)
    assert torch.cat([target for _, target in kept]).tolist() == labels


@pytest.mark.gpu
def test_host_batches_are_pinned(tmp_path, monkeypatch):
    hosts = []
    monkeypatch.setattr(staging, "transfer_for", lambda host, device: hosts.extend(host))
    feed(dataset("folder", tree(tmp_path)), device="cuda:0")
    assert hosts and all(tensor.is_pinned() for buffers in hosts for tensor in buffers.values())
