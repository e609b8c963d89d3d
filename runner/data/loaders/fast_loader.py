"""`dataset.loader=fast`: threads prefetch images, decoding them straight into reused batch buffers."""

import itertools
import math
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass

from runner.data.loaders.opened_split import OpenedSplit, pluralise
from runner.data.loaders.staging import Staging
from runner.data.order import Draw
from runner.inputs.batches import Batch

TASK_IMAGES = 8
"""The most images in one pool task: enough to amortise its overhead, few enough to balance the threads."""


@dataclass
class _PendingBatch:
    """A batch that is being loaded into one of the staging slots."""

    slot: int
    draws: list[Draw]
    tasks: list[Future[None]]
    sent: bool = False

    @property
    def ready(self) -> bool:
        return bool(self.tasks) and all(task.done() and not task.exception() for task in self.tasks)


class FastFeed:
    """The `Feed` for `dataset.loader=fast`: a thread pool decodes, and the device normalises."""

    def __init__(self, split: OpenedSplit) -> None:
        self.split = split
        self.records = len(split.source)
        self.labelled = split.targets.labelled
        threads = pluralise(split.workers, "thread", "threads") if split.workers else "no worker threads"
        self.description = split.describe(f"fast loader with {threads}")
        # If a batch has fewer images than there are threads, prefetch more batches to keep them all busy.
        self._prefetch = max(split.prefetch, math.ceil(split.workers / split.request.batch_size))
        self._slots = self._prefetch + 1
        # Pinning memory is slow, so allocate the buffers before anything is timed.
        self._free_staging = [self._new_staging()]

    def batches(self, images: int) -> Generator[Batch, None, None]:
        with self.staging() as staging, closing(self._filled_batches(staging, images)) as filled:
            for pending, following in filled:
                self._send(staging, pending)
                batch = staging.finish(pending.slot, pending.draws)
                if following and following.ready:
                    # Start the next copy now, so that it overlaps this batch's step even if the step
                    # synchronises with the device.
                    self._send(staging, following)
                yield batch

    def host_batches(self, images: int) -> Generator[int, None, None]:
        """Do the host's part of `batches`, without the copy to the device. Yield each batch's size."""
        with self.staging() as staging, closing(self._filled_batches(staging, images)) as filled:
            for pending, _ in filled:
                staging.collate(pending.slot, pending.draws)
                yield len(pending.draws)

    @contextmanager
    def staging(self) -> Iterator[Staging]:
        """Borrow staging buffers that no other pass over the data is using."""
        staging = self._free_staging.pop() if self._free_staging else self._new_staging()
        try:
            yield staging
        finally:
            for slot in range(self._slots):
                staging.transfer.wait_until_free(slot)
            self._free_staging.append(staging)

    def _new_staging(self) -> Staging:
        split = self.split
        return Staging(split.source, split.transform, split.targets, split.request, self._slots)

    def _send(self, staging: Staging, pending: _PendingBatch) -> None:
        if not pending.sent:
            staging.collate(pending.slot, pending.draws)
            staging.transfer.start(pending.slot, len(pending.draws))
            pending.sent = True

    def _filled_batches(
        self, staging: Staging, images: int
    ) -> Generator[tuple[_PendingBatch, _PendingBatch | None], None, None]:
        """Yield each batch once its slot is filled, together with the next batch, if one is queued."""
        workers = self.split.workers
        planned = zip(itertools.cycle(range(self._slots)), self.split.plan(images))
        pool = ThreadPoolExecutor(max(workers, 1), thread_name_prefix="loader")
        queue: deque[_PendingBatch] = deque()
        try:
            while True:
                for slot, draws in itertools.islice(planned, self._slots - len(queue) if workers else 1):
                    staging.transfer.wait_until_free(slot)
                    queue.append(_PendingBatch(slot, draws, self._submit(pool, staging, slot, draws)))
                if not queue:
                    return
                pending = queue.popleft()
                for task in pending.tasks:
                    task.result()
                yield pending, queue[0] if queue else None
        finally:
            pool.shutdown(cancel_futures=True)

    def _submit(
        self, pool: ThreadPoolExecutor, staging: Staging, slot: int, draws: list[Draw]
    ) -> list[Future[None]]:
        if not self.split.workers:
            staging.fill(slot, 0, draws)
            return []
        images_per_task = min(TASK_IMAGES, math.ceil(len(draws) / self.split.workers))
        rows = range(0, len(draws), images_per_task)
        return [pool.submit(staging.fill, slot, row, draws[row : row + images_per_task]) for row in rows]
