"""Break down the time to load one image, by running the loader's stages one after another in one thread."""

from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from runner.benchmarks.loader.split import LoaderSplit
from runner.data.loaders.fast_loader import FastFeed
from runner.data.order import Draw
from runner.runtime.clocks import Clock, HostClock
from runner.runtime.devices import Device
from runner.runtime.measure import rounds, time_once

if TYPE_CHECKING:
    from runner.data.loaders.torch_loader import TorchLoaderFeed

FAST_STAGES = {
    "read": "the record's bytes",
    "decode": "to uint8 pixels",
    "augment": "resize, crop, mirror",
    "collate": "targets; images are in place",
    "copy": "uint8 to the GPU",
    "normalise": "on the device",
}
TORCH_STAGES = {
    "read": "the record's bytes",
    "decode": "to a PIL image",
    "augment": "resize, crop, mirror, normalise",
    "collate": "stack; pin for a GPU",
    "copy": "float32 to the GPU",
}


class _StageTimer:
    """Runs a stage's work when called, and adds the time to that stage's total."""

    def __init__(self, device: Device) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self.on_gpu = device.is_gpu
        self._device_clock = device.latency_clock()

    def __call__(self, stage: str, work: Callable[..., Any], *arguments: Any) -> Any:
        clock: Clock = self._device_clock if stage in ("copy", "normalise") else HostClock()
        results = []
        self.seconds[stage] += time_once(lambda: results.append(work(*arguments)), clock)
        return results[0]


def measure_stages(split: LoaderSplit, feed: "FastFeed | TorchLoaderFeed") -> None:
    context, opened = split.context, feed.split
    context.progress(f"loader, {split.name}: stages", 0, None)

    def run_batch(draws: list[Draw], timer: _StageTimer) -> None:
        if isinstance(feed, FastFeed):
            _fast_batch(feed, draws, timer)
        else:
            _torch_batch(feed, draws, timer)

    run_batch(next(opened.plan(1)), _StageTimer(context.device))
    timer, done = _StageTimer(context.device), 0
    for _, draws in zip(rounds(split.items, context.spec.budget_s), opened.plan(split.items), strict=False):
        run_batch(draws, timer)
        done += len(draws)
    split.note_if_cut_short(done, split.items)
    total = sum(timer.seconds.values())
    for stage, includes in (FAST_STAGES if isinstance(feed, FastFeed) else TORCH_STAGES).items():
        if stage in timer.seconds:
            sample_ms, share = 1000 * timer.seconds[stage] / done, timer.seconds[stage] / total
            split.add_row("stages", stage=stage, sample_ms=sample_ms, share=share, includes=includes)
            split.record(**{f"stages/{stage}_ms": sample_ms})
        else:
            split.add_row(
                "stages", stage=stage, sample_ms=None, share=None, includes="none: the device is the CPU"
            )
    split.section.scopes[f"loader/{split.name}/stages"] = (
        f"for one image, over {done:,}, with the stages run in turn and none overlapping; warm page cache"
    )


def _fast_batch(feed: FastFeed, draws: list[Draw], timer: _StageTimer) -> None:
    with feed.staging() as staging:
        for row, draw in enumerate(draws):
            record = timer("read", feed.split.source.read, draw.record)
            decoded = timer("decode", staging.decode, record, draw)
            timer("augment", staging.augment, *decoded, draw, 0, row)
        timer("collate", staging.collate, 0, draws)
        if timer.on_gpu:
            timer("copy", staging.transfer.start, 0, len(draws))
        timer("normalise", staging.finish, 0, draws)


def _torch_batch(feed: "TorchLoaderFeed", draws: list[Draw], timer: _StageTimer) -> None:
    from runner.data.loaders.torch_loader import Sample

    samples = []
    for draw in draws:
        record = timer("read", feed.split.source.read, draw.record)
        decoded = timer("decode", feed.dataset.decode, record, draw)
        samples.append(Sample(timer("augment", feed.dataset.augment, *decoded, draw), record.label, draw))
    tensors = timer("collate", feed.dataset.collate, samples)
    if timer.on_gpu:
        pinned = timer("collate", lambda: {name: tensor.pin_memory() for name, tensor in tensors.items()})
        timer("copy", feed.finish, pinned, draws)
