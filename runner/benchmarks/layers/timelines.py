"""Sources of stamps for a probe, and their conversion to seconds."""

import time
from collections.abc import Callable
from typing import Any, Protocol

from runner.benchmarks.layers.probe import Span


class Timeline(Protocol):
    """Makes a probe's stamps, and converts them to seconds after the pass."""

    @property
    def stamp(self) -> Callable[[], Any]: ...

    def resolve(self, spans: list[Span]) -> list[Span]:
        """Return the spans of one finished pass, in seconds from its start."""

    def reset(self) -> None:
        """Forget the stamps so far."""


class HostTimeline:
    """Stamps with the host's clock, for a device whose work is finished when a call returns."""

    def __init__(self, now: Callable[[], float] = time.perf_counter) -> None:
        self.stamp = now

    def resolve(self, spans: list[Span]) -> list[Span]:
        return [Span(key, start - spans[0].start, end - spans[0].start) for key, start, end in spans]

    def reset(self) -> None:
        pass


class EventTimeline:
    """Stamps with CUDA events from a pool. They are read after the pass, so no layer has to synchronise."""

    def __init__(self, new_event: Callable[[], Any], stream: Any) -> None:
        self._new_event = new_event
        self._stream = stream  # Looking up the current stream would cost more than recording.
        self._pool: list[Any] = []
        self._used = 0

    def stamp(self) -> Any:
        if self._used == len(self._pool):
            self._pool.append(self._new_event())
        event = self._pool[self._used]
        self._used += 1
        event.record(self._stream)
        return event

    def resolve(self, spans: list[Span]) -> list[Span]:
        # Spans are consecutive, so each one's end is the next one's start.
        ends = [spans[0].start.elapsed_time(span.end) / 1000 for span in spans]
        return [
            Span(span.key, start, end) for span, start, end in zip(spans, [0.0, *ends], ends, strict=False)
        ]

    def reset(self) -> None:
        self._used = 0
