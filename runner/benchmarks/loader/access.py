"""Time reading records: sequentially and at random, one at a time and from a thread pool."""

import itertools
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from runner.benchmarks.loader.split import LoaderSplit
from runner.benchmarks.loader.storage import make_cold
from runner.data.loaders.opened_split import OpenedSplit
from runner.data.sources.source import Source
from runner.formats import counted
from runner.runtime.clocks import HostClock
from runner.runtime.measure import Case

IN_FLIGHT = 256
"""How many asynchronous reads are submitted before their results are awaited."""

SCOPE = (
    "fetching records into memory, with no decoding. sync: one at a time; async: all submitted to "
    "{threads}, then awaited. submit_ms and complete_ms are for all the records together"
)


def measure_access(split: LoaderSplit, opened: OpenedSplit, cold: bool) -> None:
    threads = max(opened.workers, 1)
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(lambda _: opened.source.read(0).label, range(4 * threads)))  # Starts the threads.
        for shuffled, asynchronous in itertools.product((False, True), repeat=2):
            readers = pool if asynchronous else None
            split.warm_page_cache(opened, shuffled, split.items)
            _measure(split, opened, shuffled, readers, "warm", split.items)
            once_each = min(split.items, len(opened.source))
            if cold and make_cold(split, opened.source, split.record_indices(opened, shuffled, once_each)):
                _measure(split, opened, shuffled, readers, "cold", once_each)
    split.section.scopes[f"loader/{split.name}/access"] = SCOPE.format(threads=counted(threads, "thread"))


def _measure(
    split: LoaderSplit,
    opened: OpenedSplit,
    shuffled: bool,
    pool: ThreadPoolExecutor | None,
    cache: str,
    count: int,
) -> None:
    access = f"{'random' if shuffled else 'sequential'} {'async' if pool else 'sync'}"
    sizes: list[int] = []
    case = _case(opened.source, split.record_indices(opened, shuffled, count), pool, sizes)
    samples = split.time(f"{access} reads", case, HostClock(), count)
    seconds = samples.total_seconds
    figures = {
        "sample_ms": 1000 / samples.rate,
        "images_per_s": samples.rate,
        "mb_per_s": sum(sizes) / 1e6 / seconds,
    }
    waits = {"submit_ms": 1000 * sum(samples.wait_seconds), "complete_ms": 1000 * seconds}
    split.add_row(
        "access", access=access, cache=cache, **figures, **(waits if pool else dict.fromkeys(waits))
    )
    prefix = f"access/{access.replace(' ', '_')}{'_cold' if cache == 'cold' else ''}"
    split.record(**{f"{prefix}/{key}": value for key, value in (figures | (waits if pool else {})).items()})


def _case(source: Source, indices: Iterator[int], pool: ThreadPoolExecutor | None, sizes: list[int]) -> Case:
    def read(index: int) -> int:
        return source.read(index).stored_bytes

    if pool is None:
        return Case(lambda index: sizes.append(read(index)), ((index, 1) for index in indices))

    def submitted() -> Iterator[tuple[list[Future[int]], int]]:
        while reads := [pool.submit(read, index) for index in itertools.islice(indices, IN_FLIGHT)]:
            yield reads, len(reads)

    return Case(lambda reads: sizes.extend(each.result() for each in reads), submitted(), fetched=True)
