"""`benchmark=loader`: time the input pipeline alone, without running a network."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import cache

from runner.benchmarks.harness.artifacts import artifact
from runner.benchmarks.harness.context import Context
from runner.benchmarks.harness.phase import Phase
from runner.benchmarks.loader import storage
from runner.benchmarks.loader.access import measure_access
from runner.benchmarks.loader.split import LoaderSplit
from runner.benchmarks.loader.stages import measure_stages
from runner.data.feed import Feed, FeedRequest
from runner.data.images.image_transform import ImageTransform
from runner.data.loaders.contact_sheet import contact_sheet
from runner.data.loaders.opened_split import OpenedSplit
from runner.data.loaders.synthetic import SyntheticFeed
from runner.data.opening import make_feed, open_split
from runner.data.sources import page_cache
from runner.data.sources.lmdb_source import locate
from runner.inputs import Preprocess
from runner.kinds.loader import LoaderSpec
from runner.result import Section, stats
from runner.spec.dataset import CustomDatasetSpec, LmdbSpec, StoredSpec, SyntheticSpec, TextSpec

CROP_MARGIN = 256 / 224
MAX_FIRST_BATCH_SHARE = 0.25
MIN_BATCHES = 4
"""The fewest batches in a pass through the loader. A single batch would time only the loader's start-up."""


def run(context: Context) -> Iterator[Section]:
    options, dataset, section = context.spec.benchmark, context.spec.dataset, Section()
    assert isinstance(options, LoaderSpec) and not isinstance(dataset, CustomDatasetSpec | TextSpec)
    requests = _requests(context, options, section)
    batches = _fewest_batches(dataset, options, requests["train"].threads)
    splits = [
        LoaderSplit(context, section, name, options.items, r.batch_size, batches)
        for name, r in requests.items()
    ]
    section.tables["loader_splits"] = []
    if isinstance(dataset, SyntheticSpec):
        for split in splits:
            _run_synthetic(split, requests[split.name], options)
    else:
        context.progress("opening the dataset", 0, None)
        feeds = _open(dataset, list(requests.values()))
        with Phase(context, "loader", section).monitor_contention():
            for split, (opened, cached) in zip(splits, feeds, strict=True):
                _run_stored(split, opened, cached, dataset.loader, options)
        section.metrics["loader/ram_mb"] = storage.memory_bytes() / 1e6
        section.notes.append(
            "loader: records are read once before they are timed, so every figure not marked cold is for a "
            f"warm page cache.{'' if options.cold else ' benchmark.cold=true adds reads from storage.'}"
        )
    for name, value in list(section.metrics.items()):
        if name.rpartition("/")[0] == "loader/train":
            section.metrics[name.replace("/train/", "/")] = value
    section.samples["loader"] = section.samples.pop("loader/train")
    section.scopes["loader"] = section.scopes["loader/train"]
    yield section


def _fewest_batches(dataset: StoredSpec | SyntheticSpec, options: LoaderSpec, threads: int) -> int:
    if isinstance(dataset, SyntheticSpec) or dataset.loader != "torch":
        return MIN_BATCHES
    # A DataLoader gives each worker whole batches, so fewer would leave workers idle.
    workers = threads if dataset.workers == "auto" else dataset.workers
    return max(MIN_BATCHES, 2 * max(workers, *_worker_counts(options, workers, threads)))


def _requests(context: Context, options: LoaderSpec, section: Section) -> dict[str, FeedRequest]:
    network = context.network(section)
    own = network.preprocess
    preprocess = own if options.input_size == "model" else _at_size(own, options.input_size)
    note = f"loader: images are {_shape(preprocess)}, and the headline figures are the training split's."
    if preprocess.size != own.size:
        note += f" For the model's own {_shape(own)}, pass benchmark.input_size=model."
    section.notes.append(note)
    train = context.request(network, context.batch_size("train", network), training=True)
    val = context.request(network, context.batch_size("test", network), training=False)
    return {"train": replace(train, preprocess=preprocess), "val": replace(val, preprocess=preprocess)}


def _at_size(own: Preprocess, size: tuple[int, int, int]) -> Preprocess:
    """Adapt the model's preprocessing to another input size. If it crops, use the usual 256/224 margin."""
    if size == own.size:
        return own
    margin = 1 if tuple(own.resize_to) == tuple(own.size[1:]) else CROP_MARGIN
    sized = replace(own, size=size, resize_to=(round(size[1] * margin), round(size[2] * margin)))
    transform = ImageTransform(sized)
    return replace(
        sized, mean=tuple(transform.by_channel(own.mean)), std=tuple(transform.by_channel(own.std))
    )


def _shape(preprocess: Preprocess) -> str:
    return "x".join(map(str, preprocess.size))


def _open(dataset: StoredSpec, requests: list[FeedRequest]) -> list[tuple[OpenedSplit, float | None]]:
    """Open each split. Return it with the share of it that was in the page cache before it was read here."""
    # Checking the page cache can itself load pages, so files that both splits use are checked only once.
    cached_share = cache(page_cache.cached_share)
    if isinstance(dataset, LmdbSpec):
        # Check before opening, because opening a database reads from it.
        shares = [cached_share(locate(dataset.path, dataset.split, r.training)[:1]) for r in requests]
        return [(open_split(dataset, r), share) for r, share in zip(requests, shares, strict=True)]
    opened = [open_split(dataset, request) for request in requests]
    return [(each, cached_share(tuple(storage.sampled_files(each.source)[0]))) for each in opened]


def _run_synthetic(split: LoaderSplit, request: FeedRequest, options: LoaderSpec) -> None:
    feed = SyntheticFeed(request)
    rate = _time_whole_loader(split, feed, f"repeating one batch of {_shape(request.preprocess)}")
    split.record(records=0)
    split.add_row("splits", records=0, batch_size=split.batch_size, images_per_s=rate)
    message = "synthetic data reads, decodes and copies nothing, so its rate says nothing of real input."
    split.warn("synthetic", message, "Pass dataset=folder, list, lmdb or voc.")
    if options.visualize:
        _visualize(split, feed, ImageTransform(request.preprocess), request)


def _run_stored(
    split: LoaderSplit, opened: OpenedSplit, cached: float | None, loader: str, options: LoaderSpec
) -> None:
    request, source = opened.request, opened.source
    cells = storage.describe(split, source, cached)
    feed = make_feed(opened, loader)
    split.warm_page_cache(opened, request.training, split.images)
    crop = "random crop and mirror" if request.training else "centre crop"
    if opened.transform.crop == tuple(request.preprocess.resize_to) and request.preprocess.fit == "warp":
        crop = "random mirror" if request.training else "no crop"
    work = (
        f"from an idle loader to normalised {_shape(request.preprocess)} batches of {split.batch_size} on "
        f"the device ({crop}), warm page cache"
    )
    cells |= {"batch_size": split.batch_size, "images_per_s": _time_whole_loader(split, feed, work)}
    split.record(workers=opened.workers)
    if options.visualize:
        _visualize(split, feed, opened.transform, request)
    measure_stages(split, feed)
    _time_worker_counts(split, opened, loader, options)
    measure_access(split, opened, options.cold)
    if options.cold:
        cells["cold_images_per_s"] = _time_cold(split, opened, feed)
    split.add_row("splits", **cells)


def _time_whole_loader(split: LoaderSplit, feed: Feed, work: str) -> float:
    split.warm_up(feed)
    samples = split.time_feed("whole loader", feed, split.images)
    split.section.samples[f"loader/{split.name}"] = samples
    split.section.scopes[f"loader/{split.name}"] = f"{work}; {feed.description}"
    split.record(
        images_per_s=samples.rate,
        images=samples.total_items,
        seconds=samples.total_seconds,
        batch_size=split.batch_size,
        first_batch_seconds=samples.seconds[0],
    )
    if interval := stats.rate_interval(samples.seconds, samples.items):
        split.record(images_per_s_low=interval[0], images_per_s_high=interval[1])
    if (
        feed.records
        and samples.seconds[0] > max(MAX_FIRST_BATCH_SHARE, 2 / len(samples.seconds)) * samples.total_seconds
    ):
        message = (
            f"the first batch took {samples.seconds[0] / samples.total_seconds:.0%} of the {split.name} pass."
        )
        split.warn("short_pass", message, "For the steady rate, raise benchmark.items.")
    return samples.rate


def _worker_counts(options: LoaderSpec, workers: int, threads: int) -> list[int]:
    if options.workers != "auto":
        return sorted(set(options.workers))
    most = max(workers, threads, 2)
    return sorted({2**power for power in range(most.bit_length())} | {most, workers})


def _time_worker_counts(split: LoaderSplit, opened: OpenedSplit, loader: str, options: LoaderSpec) -> None:
    first = None
    for workers in _worker_counts(options, opened.workers, opened.request.threads):
        feed = make_feed(replace(opened, workers=workers), loader)
        split.warm_up(feed)
        rate = split.time_feed(f"{workers} workers", feed, split.images).rate
        first = first or rate
        split.add_row("workers", workers=workers, images_per_s=rate, speedup=rate / first)
        split.record(**{f"by_workers/{workers}/images_per_s": rate})
    split.section.scopes[f"loader/{split.name}/by_workers"] = "the headline pass with other worker counts"


def _time_cold(split: LoaderSplit, opened: OpenedSplit, feed: Feed) -> float | None:
    images = min(split.images, len(opened.source))
    indices = split.record_indices(opened, opened.request.training, images)
    if not storage.make_cold(split, opened.source, indices):
        return None
    rate = split.time_feed("whole loader, cold", feed, images).rate
    split.record(cold_images_per_s=rate)
    scope = "the headline pass, each record at most once, after evicting them from the page cache"
    for prefix in ("loader", f"loader/{split.name}"):
        split.section.scopes[f"{prefix}/cold_images_per_s"] = scope
    return rate


def _visualize(split: LoaderSplit, feed: Feed, transform: ImageTransform, request: FeedRequest) -> None:
    name = f"batch_{split.name}.png"
    with closing(feed.batches(split.batch_size)) as batches:
        batch = next(batches)
        sheet = contact_sheet(batch, transform, feed.labelled, request.task.names)
    with artifact(split.section, split.context.folder, name) as file:
        sheet.save(file)
