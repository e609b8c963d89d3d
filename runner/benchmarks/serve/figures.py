"""The figures of a run under load, and their intervals, which come from replaying its service times."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from runner.benchmarks.harness.phase import Phase
from runner.benchmarks.serve.queueing import LOADS, RAMP_UP, Batching, Queue
from runner.benchmarks.serve.server import LoadRun
from runner.benchmarks.serve.service_times import ServiceTimes
from runner.formats import number
from runner.kinds.serve import CURVE, MAX_RATE
from runner.result import drift, quantiles, stats, summary

RANKS = {"median": 50, "p90": 90, "p95": 95, "p99": 99}
SEEDS = 3
LEAST_RUNS, MOST_RUNS = 20, 200
CURVE_LOADS = (0.05, 0.15, 0.3, 0.4, 0.5, 0.6, 0.7, 0.78, 0.85, 0.9, 0.95)
LATE_SHARE, LEAST_LATE_S = 0.1, 0.001
"""The generator is late if its p99 lag is over this share of the requests' p99 latency, and this long."""
REFUTING = 1.1
"""A real p99 refutes the replay if it is this many times that of every simulated run of its length."""


@dataclass(frozen=True)
class Replay:
    """What the measured service times predict."""

    times: ServiceTimes
    batching: Batching
    requests: int
    """The length of a simulated run that stands for the long run."""
    drift_allowance: float

    @cached_property
    def queue(self) -> Queue:
        return self.times.queue(self.batching)

    @cached_property
    def spread(self) -> float:
        """The factor by which another run's service times may differ, at 95% confidence."""
        return math.exp(math.hypot(drift.BLOCK_SPREAD * (self.times.margin or 0), self.drift_allowance))

    def highest_rate(self, limit_s: float) -> float:
        return float(
            np.mean([self.queue.highest_rate(limit_s, self.requests, seed) for seed in range(SEEDS)])
        )

    def interval_of_highest(self, value: float, limit_s: float) -> tuple[float, float]:
        """A slower machine loses more than its share of the rate, and the tail rests on few batches."""
        requests = self.requests // 3
        middle, low, high = (
            self.queue.slowed(factor).highest_rate(limit_s, requests)
            for factor in (1, self.spread, 1 / self.spread)
        )
        others = (self.times.without_block(block).queue(self.batching) for block in range(stats.BLOCKS))
        left_out = [each.highest_rate(limit_s, requests) for each in others]
        sampling = (
            quantiles.student_t(stats.BLOCKS - 1, 0.975) * math.sqrt(stats.BLOCKS - 1) * np.std(left_out)
        )
        down, up = (math.hypot(end - middle, sampling, middle - value) for end in (low, high))
        return max(value - down, 0.0), min(value + up, self.queue.saturated_rate * self.spread)

    def runs_like(self, run: LoadRun, factor: float) -> np.ndarray:
        """Return the percentiles of simulated runs of the same rate and length, one run in each row."""
        length, queue = min(len(run.arrivals), self.requests), self.queue.slowed(factor)
        count = int(np.clip(self.requests // length, LEAST_RUNS, MOST_RUNS))
        return np.array(
            [queue.percentiles(run.rate, length, list(RANKS.values()), seed) for seed in range(count)]
        )

    def is_refuted_by(self, run: LoadRun) -> bool:
        real = np.percentile(run.latencies, 99, method="lower")
        slower = math.exp(max(self.times.margin or 0, math.log(REFUTING) / 2))
        return bool(real > REFUTING * self.runs_like(run, slower)[:, -1].max())


def has_backlog(run: LoadRun, queue: Queue) -> bool:
    return run.rate >= queue.saturated_rate or not np.isfinite(run.latencies).all()


def record_run(phase: Phase, run: LoadRun, replay: Replay, limit_s: float | None) -> None:
    batches = run.batches[int(RAMP_UP * len(run.batches)) :]
    seconds, sizes = np.array([(each.seconds, each.size) for each in batches]).T
    lags = np.array([each.start - each.ready for each in batches])
    phase.record(
        offered_requests_per_s=run.rate,
        requests=len(run.latencies),
        service_ms=1000 * float(seconds.mean()),
        mean_batch=float(sizes.mean()),
        dispatch_lag_ms=1000 * float(lags.mean()),
    )
    if has_backlog(run, replay.queue):
        rate = float(sizes.sum() / (max(each.done for each in batches) - batches[0].ready))
        phase.record(requests_per_s=min(rate, run.rate))
        cause = "some requests were still waiting at the end"
        if run.rate >= (most := replay.queue.saturated_rate):
            cause = f"{number(run.rate)} requests/s arrive, and full batches carry {number(most)}"
        message = f"the backlog grows: {cause}. Latency would depend on the run's length, so it is left out."
        phase.warn("backlog_grows", message, "Lower benchmark.rate, or pass benchmark.rate=max.")
        return
    # Every request was answered, and the schedule has exactly its rate.
    busy = (
        sum(each.seconds for each in run.batches) * run.rate / len(run.arrivals) / replay.batching.instances
    )
    phase.record(requests_per_s=run.rate, queue_ms=1000 * float(run.waits.mean()), busy_share=min(busy, 1.0))
    if limit_s:
        phase.record(late_share=float(np.mean(run.latencies > limit_s)))
    _record_percentiles(phase, run, replay)
    if (lag := np.percentile(lags, 99)) > max(LATE_SHARE * np.percentile(run.latencies, 99), LEAST_LATE_S):
        message = (
            f"the generator fell behind: 1% of the batches began over {number(1000 * float(lag))} ms after "
            "they were due. That counts in their latency."
        )
        phase.warn("generator_late", message, "Run it when the machine is quiet, or with fewer threads.")


def _record_percentiles(phase: Phase, run: LoadRun, replay: Replay) -> None:
    """Late requests come in bursts, so an interval is the range of simulated runs, faster and slower."""
    latencies, ranks = run.latencies, list(RANKS.values())
    long_run = replay.queue.percentiles(run.rate, replay.requests, ranks)
    lows = np.percentile(replay.runs_like(run, 1 / replay.spread), 10, axis=0)
    highs = np.percentile(replay.runs_like(run, replay.spread), 90, axis=0)
    for at, (name, rank) in enumerate(RANKS.items()):
        if len(latencies) < (needed := 100 // (100 - rank)):
            phase.note(f"serve: {name} needs {needed} requests. Raise budget_s.")
            continue
        value = float(np.percentile(latencies, rank))
        ends = [1000 * float(each) for each in (value, long_run[at], lows[at], highs[at])]
        is_bounded = len(replay.times.under_load) >= stats.values_to_bound(rank) / replay.batching.max_batch
        interval = (min(ends), max(ends)) if is_bounded else None
        phase.section.metrics |= summary.with_interval(f"serve/{name}_ms", 1000 * value, interval)


def record_highest(phase: Phase, run: LoadRun, replay: Replay, value: float, limit_s: float) -> None:
    limit = f"{1000 * limit_s:g} ms"
    if not value:
        lightest = LOADS[-1] * replay.queue.saturated_rate
        least = 1000 * float(replay.queue.percentiles(lightest, replay.requests, [99])[0])
        message = (
            f"no rate keeps p99 within {limit}. At {number(lightest)} requests/s it is {number(least)} ms."
        )
        phase.warn("limit_not_met", message, "Raise benchmark.limit_ms, or try tune.")
    elif replay.is_refuted_by(run):
        message = "real requests were later than their service times explain, so there is no highest rate."
        phase.warn("not_confirmed", message, "Run it when the machine is quiet, or raise budget_s.")
    else:
        interval = replay.interval_of_highest(value, limit_s)
        phase.section.metrics |= summary.with_interval(MAX_RATE, value, interval)
        phase.section.scopes[MAX_RATE] = (
            f"with p99 within {limit}; from {len(replay.times.batches):,} service times, replayed through a "
            f"queue, and confirmed under real load at {number(run.rate)} requests/s"
        )


def record_curve(phase: Phase, runs: list[LoadRun], replay: Replay) -> None:
    queue, rows = replay.queue, []
    for load in CURVE_LOADS:
        rate = load * queue.saturated_rate
        seeds = [queue.percentiles(rate, replay.requests, [50, 99], seed) for seed in range(SEEDS)]
        rows.append(_point("predicted", rate, np.mean(seeds, axis=0)))
    for run in runs:
        if len(run.latencies) >= 100 and not has_backlog(run, queue):
            rows.append(_point("measured", run.rate, np.percentile(run.latencies, [50, 99])))
    phase.section.tables[CURVE] = rows


def _point(source: str, rate: float, seconds: np.ndarray) -> dict[str, object]:
    median, p99 = (1000 * seconds).tolist()
    return {"source": source, "requests_per_s": rate, "median_ms": median, "p99_ms": p99}
