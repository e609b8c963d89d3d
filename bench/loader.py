"""Compare the fast loader with a DataLoader using PIL and torchvision, and measure it on large datasets.

Run `python -m bench.loader [PHOTOS]`. The exit status is 1 if a target is missed.
"""

import argparse
import io
import itertools
import multiprocessing
import os
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import lmdb
import psutil
import torch
from PIL import Image
from torch.utils.data import DataLoader, Dataset
from torchvision import transforms

from bench.common import SHARED, alternating, ratio_of, row
from runner.data.feed import FeedRequest
from runner.data.loaders.fast_loader import FastFeed
from runner.data.opening import open_split
from runner.data.sources.datum import encoded_datum
from runner.data.sources.folders import read_tree
from runner.data.sources.packing import Packing, pack
from runner.data.sources.source import Source
from runner.inputs import Preprocess, Task
from runner.runtime.clocks import HostClock
from runner.runtime.measure import Case, measure, time_once
from runner.spec.dataset import FolderSpec, LmdbSpec, StoredSpec

BATCH = 32
MEAN, STD = (123.675, 116.28, 103.53), (58.395, 57.12, 57.375)
PREPROCESS = Preprocess((3, 224, 224), "short_side", (256, 256), MEAN, STD)
MEMORY_SLACK_MB = 5
OPEN_LIMIT_S = 2


class Stock(Dataset[tuple[torch.Tensor, int]]):
    """The baseline: a typical torchvision pipeline over the same bytes, without Runner's loaders."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._transform = transforms.Compose(
            [
                transforms.Resize(256),
                transforms.RandomCrop(224),
                transforms.RandomHorizontalFlip(),
                transforms.ToTensor(),
                transforms.Normalize([value / 255 for value in MEAN], [value / 255 for value in STD]),
            ]
        )

    def __getitem__(self, index: int) -> tuple[torch.Tensor, int]:
        file, label, _ = self._source.read(index)
        assert isinstance(file, bytes)
        return self._transform(Image.open(io.BytesIO(file)).convert("RGB")), label


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.loader", description=__doc__)
    parser.add_argument("photos", type=Path, nargs="?", default=SHARED / "imagenet")
    parser.add_argument("--workers", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--images", type=int, default=1024, help="in each timed pass")
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--records", type=int, default=50_000, help="memory is compared with a tenth of this")
    parser.add_argument("--keys", type=int, default=1_281_167, help="records in the database that is opened")
    arguments = parser.parse_args()
    workers, photos = arguments.workers, arguments.photos.absolute()
    if not photos.is_dir():
        row("Loader throughput", "skipped: name a folder of photos")
        return 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
        pack(
            read_tree(photos, ""), folder / "256", Packing(256, False, 90, None, workers), False, lambda: None
        )
        small = _database(folder / "256", workers)
        full = FolderSpec(
            kind="folder", path=photos, split="auto", loader="fast", workers=workers, prefetch=2
        )
        print(
            f"{workers} workers on each side, batch {BATCH}, training transforms, torch {torch.__version__}"
        )
        met = [
            throughput("LMDB of 256-pixel JPEGs", small, 3, arguments.images, arguments.rounds),
            throughput("full-size photos", full, 2, arguments.images, arguments.rounds),
            memory(folder, small, arguments.records),
            opening(folder, arguments.keys),
        ]
    return 0 if all(met) else 1


def throughput(title: str, spec: StoredSpec, target: float, images: int, rounds: int) -> bool:
    feed = _feed(spec)
    stock = DataLoader(
        Stock(feed.split.source),
        BATCH,
        sampler=[index % feed.records for index in range(images)],
        num_workers=feed.split.workers,
        multiprocessing_context="fork",
        persistent_workers=True,  # Leave the start of its processes out of the time.
    )
    sides: dict[str, Callable[[], Iterable[int]]] = {
        "DataLoader": lambda: (len(labels) for _, labels in stock),
        "fast, ready to copy": lambda: feed.host_batches(images),
        "fast, normalised on the CPU": lambda: (batch.size for batch in feed.batches(images)),
    }
    timers = {name: partial(_rate, side) for name, side in sides.items()}
    alternating(timers, 1)
    theirs, ready, normalised = alternating(timers, rounds).values()
    ratio, text = ratio_of(ready, theirs)
    figures = f"{text}; {ratio_of(normalised, theirs)[0]:.2f}x if also normalised on the CPU"
    peer = f"DataLoader {statistics.median(theirs):.0f} images/s"
    return row(f"Loader throughput: {title}", figures, peer, f"{target}x", ratio >= target)


def memory(folder: Path, photos: LmdbSpec, records: int) -> bool:
    source = _feed(photos).split.source
    files = [source.read(index).image for index in range(len(source))]
    values = [encoded_datum(file, 0) for file in files if isinstance(file, bytes)]
    own = []
    for count in (records // 10, records):
        spec = _database(_fill(folder / f"memory{count}", values, count), photos.workers)
        private, resident = _in_new_process(_epoch_memory, spec)
        print(f"  {count:9,} records: {private:.1f} MB of its own, {resident:.1f} MB with mapped pages")
        own.append(private)
    subject, figures = (
        f"Loader's own memory over {records // 10:,} and {records:,} records",
        "{:.1f} and {:.1f} MB",
    )
    return row(
        subject, figures.format(*own), "", f"within {MEMORY_SLACK_MB} MB", own[1] - own[0] <= MEMORY_SLACK_MB
    )


def opening(folder: Path, records: int) -> bool:
    file = io.BytesIO()
    Image.new("RGB", (1, 1)).save(file, "PNG")
    spec = _database(_fill(folder / "keys", [encoded_datum(file.getvalue(), 0)], records), 1)
    first, later = (_in_new_process(_seconds_to_first_batch, spec) for _ in range(2))
    figures = f"{later:.2f} s; {first:.2f} s the first time"
    return row(
        f"Opening an LMDB of {records:,} records",
        figures,
        "",
        f"under {OPEN_LIMIT_S} s",
        later < OPEN_LIMIT_S,
    )


def _rate(sizes: Callable[[], Iterable[int]]) -> float:
    return measure(Case(lambda _: None, _started_on_demand(sizes)), HostClock()).rate


def _started_on_demand(sizes: Callable[[], Iterable[int]]) -> Iterator[tuple[None, int]]:
    for size in sizes():
        yield None, size


def _epoch_memory(spec: LmdbSpec) -> tuple[float, float]:
    process = psutil.Process()
    before = process.memory_info()
    feed = _feed(spec)
    private = resident = 0
    for _ in feed.batches(feed.records):
        now = process.memory_info()
        private = max(private, now.rss - now.shared - (before.rss - before.shared))
        resident = max(resident, now.rss - before.rss)
    return private / 1e6, resident / 1e6


def _seconds_to_first_batch(spec: LmdbSpec) -> float:
    return time_once(lambda: list(_feed(spec).batches(BATCH)), HostClock())


def _in_new_process(work: Callable[[LmdbSpec], Any], spec: LmdbSpec) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, spec).result()


def _feed(spec: StoredSpec) -> FastFeed:
    request = FeedRequest(
        True, PREPROCESS, Task("classification", 1000), BATCH, torch.device("cpu"), False, 0, 1
    )
    return FastFeed(open_split(spec, request))


def _database(path: Path, workers: Any) -> LmdbSpec:
    keys = {"split": "auto", "loader": "fast", "prefetch": 2, "mean_file": None, "mean_values": None}
    return LmdbSpec.model_validate({"kind": "lmdb", "path": path, "workers": workers, **keys})


def _fill(path: Path, values: list[bytes], records: int) -> Path:
    entries = zip(
        (b"%08d_n01440764/n01440764_10026.JPEG" % n for n in range(records)), itertools.cycle(values)
    )
    with lmdb.open(str(path), map_size=2**36, lock=False, sync=False) as database:
        while chunk := list(itertools.islice(entries, 5000)):
            with database.begin(write=True) as transaction:
                transaction.cursor().putmulti(chunk, append=True)
    return path


if __name__ == "__main__":
    sys.exit(main())
