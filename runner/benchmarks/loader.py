"""`benchmark=loader`: the input pipeline with no network behind it."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import cache

from runner import stats
from runner.benchmarks import loader_storage
from runner.benchmarks.context import Context
from runner.benchmarks.loader_access import measure_access
from runner.benchmarks.loader_split import Split
from runner.benchmarks.loader_stages import measure_stages
from runner.data import pages
from runner.data.contact_sheet import contact_sheet
from runner.data.feed import Feed, Request
from runner.data.lmdb_source import locate
from runner.data.opening import load, open_stored
from runner.data.recipe import Recipe
from runner.data.stored import Stored
from runner.data.synthetic import SyntheticFeed
from runner.inputs import Preprocess
from runner.result import Section
from runner.spec.dataset import LmdbSpec, StoredSpec, SyntheticSpec
from runner.spec.loader import LoaderSpec

CROP_MARGIN = 256 / 224
START_SHARE = 0.25
MIN_BATCHES = 4
"""A pass through the loader covers this many at least: one batch alone would time only its start."""


def run(context: Context) -> Iterator[Section]:
    options, dataset, section = context.spec.benchmark, context.spec.dataset, Section()
    assert isinstance(options, LoaderSpec)
    requests = _requests(context, options, section)
    batches = _fewest_batches(dataset, options, requests["train"].threads)
    splits = [
        Split(context, section, name, options.items, r.batch_size, batches) for name, r in requests.items()
    ]
    section.tables["loader_splits"] = []
    if isinstance(dataset, SyntheticSpec):
        for split in splits:
            _synthetic(split, requests[split.name], options)
    else:
        context.progress("opening the dataset", 0, None)
        for split, (stored, cached) in zip(splits, _open(dataset, list(requests.values())), strict=True):
            _stored(split, stored, cached, dataset.loader, options)
        section.metrics["loader/ram_mb"] = loader_storage.memory_bytes() / 1e6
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


def _requests(context: Context, options: LoaderSpec, section: Section) -> dict[str, Request]:
    network = context.network(section)
    own = network.preprocess
    preprocess = own if options.input_size == "model" else _at_size(own, options.input_size)
    note = f"loader: images are {_shape(preprocess)}, and the headline figures are the training split's."
    if preprocess.size != own.size:
        note += f" For the model's own {_shape(own)}, pass benchmark.input_size=model."
    section.notes.append(note)
    train = context.request(network, context.batch_size("train"), training=True)
    val = context.request(network, context.batch_size("test"), training=False)
    return {"train": replace(train, preprocess=preprocess), "val": replace(val, preprocess=preprocess)}


def _at_size(own: Preprocess, size: tuple[int, int, int]) -> Preprocess:
    """The model's preprocessing for another size. If it crops, the crop keeps the customary margin."""
    if size == own.size:
        return own
    margin = 1 if tuple(own.resize_to) == tuple(own.size[1:]) else CROP_MARGIN
    sized = replace(own, size=size, resize_to=(round(size[1] * margin), round(size[2] * margin)))
    recipe = Recipe(sized)
    return replace(sized, mean=tuple(recipe.by_channel(own.mean)), std=tuple(recipe.by_channel(own.std)))


def _shape(preprocess: Preprocess) -> str:
    return "x".join(map(str, preprocess.size))


def _open(dataset: StoredSpec, requests: list[Request]) -> list[tuple[Stored, float | None]]:
    """Each split, with the share of it that was in the page cache before anything here read it."""
    cached_share = cache(pages.cached_share)  # Looking can load pages, so shared files get one look.
    if isinstance(dataset, LmdbSpec):
        # Opening a database reads from it.
        shares = [cached_share(locate(dataset.path, dataset.split, r.training)[:1]) for r in requests]
        return [(open_stored(dataset, r), share) for r, share in zip(requests, shares, strict=True)]
    opened = [open_stored(dataset, request) for request in requests]
    return [(each, cached_share(tuple(loader_storage.sampled_files(each.source)[0]))) for each in opened]


def _synthetic(split: Split, request: Request, options: LoaderSpec) -> None:
    feed = SyntheticFeed(request)
    rate = _headline(split, feed, f"handing over one batch of {_shape(request.preprocess)} again and again")
    split.record(records=0)
    split.row("splits", records=0, batch_size=split.batch_size, images_per_s=rate)
    message = "synthetic data reads, decodes and copies nothing, so its rate says nothing of real input."
    split.warn("synthetic", message, "Pass dataset=folder, list, lmdb or voc.")
    if options.visualize:
        _visualize(split, feed, Recipe(request.preprocess), request)


def _stored(split: Split, stored: Stored, cached: float | None, loader: str, options: LoaderSpec) -> None:
    request, source = stored.request, stored.source
    cells = loader_storage.describe(split, source, cached)
    feed = load(stored, loader)
    split.cache(stored, request.training, split.images)
    crop = "random crop and mirror" if request.training else "centre crop"
    if stored.recipe.crop == tuple(request.preprocess.resize_to) and request.preprocess.fit == "warp":
        crop = "random mirror" if request.training else "no crop"
    work = (
        f"from an idle loader to normalised {_shape(request.preprocess)} batches of {split.batch_size} on "
        f"the device ({crop}), warm page cache"
    )
    cells |= {"batch_size": split.batch_size, "images_per_s": _headline(split, feed, work)}
    split.record(workers=stored.workers)
    if options.visualize:
        _visualize(split, feed, stored.recipe, request)
    measure_stages(split, feed)
    _scaling(split, stored, loader, options)
    measure_access(split, stored, options.cold)
    if options.cold:
        cells["cold_images_per_s"] = _cold(split, stored, feed)
    split.row("splits", **cells)


def _headline(split: Split, feed: Feed, work: str) -> float:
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
        and samples.seconds[0] > max(START_SHARE, 2 / len(samples.seconds)) * samples.total_seconds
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


def _scaling(split: Split, stored: Stored, loader: str, options: LoaderSpec) -> None:
    first = None
    for workers in _worker_counts(options, stored.workers, stored.request.threads):
        feed = load(replace(stored, workers=workers), loader)
        split.warm_up(feed)
        rate = split.time_feed(f"{workers} workers", feed, split.images).rate
        first = first or rate
        split.row("workers", workers=workers, images_per_s=rate, speedup=rate / first)
        split.record(**{f"by_workers/{workers}/images_per_s": rate})
    split.section.scopes[f"loader/{split.name}/by_workers"] = "the headline pass with other worker counts"


def _cold(split: Split, stored: Stored, feed: Feed) -> float | None:
    images = min(split.images, len(stored.source))
    if not loader_storage.make_cold(
        split, stored.source, split.order(stored, stored.request.training, images)
    ):
        return None
    rate = split.time_feed("whole loader, cold", feed, images).rate
    split.record(cold_images_per_s=rate)
    scope = "the headline pass, each record at most once, after evicting them from the page cache"
    for prefix in ("loader", f"loader/{split.name}"):
        split.section.scopes[f"{prefix}/cold_images_per_s"] = scope
    return rate


def _visualize(split: Split, feed: Feed, recipe: Recipe, request: Request) -> None:
    name = f"batch_{split.name}.png"
    with closing(feed.batches(split.batch_size)) as batches:
        contact_sheet(next(batches), recipe, feed.labelled, request.task.names).save(
            split.context.folder / name
        )
    split.section.artifacts.append(name)
