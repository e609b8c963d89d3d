"""Keep the machine busy at times."""

import contextlib
import multiprocessing
import random
import time
from collections.abc import Iterator

BUSY_PROCESSES = 4
SPELL_S = (3, 8)


def _busy_at_times(seed: int) -> None:
    generator = random.Random(seed)
    while True:
        time.sleep(generator.uniform(*SPELL_S))
        until = time.monotonic() + generator.uniform(*SPELL_S)
        while time.monotonic() < until:
            pass


@contextlib.contextmanager
def load(seed: int) -> Iterator[None]:
    """Run processes that come and go together, every 3 to 8 s."""
    others = [multiprocessing.Process(target=_busy_at_times, args=[seed]) for _ in range(BUSY_PROCESSES)]
    try:
        for process in others:
            process.start()
        yield
    finally:
        for process in others:
            process.kill()
