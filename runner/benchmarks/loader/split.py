"""The timing and recording that all the loader benchmark's measurements share."""

import itertools
import math
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

from runner.benchmarks.harness.context import Context
from runner.data.feed import Feed
from runner.data.loaders.opened_split import OpenedSplit
from runner.data.order import draws
from runner.result import RunWarning, Samples, Section
from runner.result.warning_codes import WarningCode
from runner.runtime.clocks import Clock, HostClock
from runner.runtime.measure import Case, measure

CUT_SHORT = "loader: budget_s ended some passes early, so their figures are for the images reached."


@dataclass(frozen=True)
class LoaderSplit:
    """Times passes over one split, `train` or `val`, and records the results under that split's name."""

    context: Context
    section: Section
    name: str
    items: int
    batch_size: int
    min_batches: int

    @property
    def images(self) -> int:
        """The images in a pass through the whole loader: `items` in full batches, `min_batches` at least."""
        return self.batch_size * max(math.ceil(self.items / self.batch_size), self.min_batches)

    def record(self, **metrics: float) -> None:
        self.section.metrics.update({f"loader/{self.name}/{key}": value for key, value in metrics.items()})

    def add_row(self, table: str, **cells: object) -> None:
        self.section.tables.setdefault(f"loader_{table}", []).append({"split": self.name, **cells})

    def warn(self, code: WarningCode, message: str, remedy: str) -> None:
        if (caution := RunWarning(code, f"loader: {message}", remedy, "loader")) not in self.section.warnings:
            self.section.warnings.append(caution)

    def time(self, what: str, case: Case, clock: Clock, planned: int) -> Samples:
        context, label = self.context, f"loader, {self.name}: {what}"
        context.progress(label, 0, planned)
        samples = measure(case, clock, context.spec.budget_s, lambda n: context.progress(label, n, planned))
        self.note_if_cut_short(samples.total_items, planned)
        return samples

    def note_if_cut_short(self, done: int, planned: int) -> None:
        if done < planned and CUT_SHORT not in self.section.notes:
            self.section.notes.append(CUT_SHORT)

    def time_feed(self, what: str, feed: Feed, images: int) -> Samples:
        """Time a feed from an idle loader until its last batch is on the device, as train and test use it."""
        with closing(feed.batches(images)) as batches:
            case = Case(lambda _: None, ((batch, batch.size) for batch in batches))
            return self.time(what, case, self.context.device.clock(), images)

    def warm_up(self, feed: Feed) -> None:
        with closing(feed.batches(self.batch_size)) as batches:
            next(batches)

    def warm_page_cache(self, opened: OpenedSplit, shuffled: bool, count: int) -> None:
        """Read the records that a pass will read, so that no result depends on the order of the passes."""
        self.context.progress(f"loader, {self.name}: filling the page cache", 0, None)
        indices = self.record_indices(opened, shuffled, min(count, len(opened.source)))
        measure(Case(opened.source.read, ((i, 1) for i in indices)), HostClock(), self.context.spec.budget_s)

    def record_indices(self, opened: OpenedSplit, shuffled: bool, count: int) -> Iterator[int]:
        stream = draws(len(opened.source), shuffled, opened.request.seed)
        first = next(stream)  # Shuffles the whole set now, before any clock starts.
        return (draw.record for draw in itertools.islice(itertools.chain([first], stream), count))
