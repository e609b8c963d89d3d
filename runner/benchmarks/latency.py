"""`benchmark=latency`: one request at a time, each timed until its result is ready."""

import itertools
import statistics
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from runner.benchmarks.harness import accuracy_drop, arithmetic_types, detection, inference, output_checks
from runner.benchmarks.harness.context import Context
from runner.benchmarks.harness.phase import Phase
from runner.benchmarks.harness.spoiled_steps import time_unspoiled
from runner.benchmarks.harness.workload import TimedStep, Workload
from runner.data import lengths
from runner.data.lengths import Lengths
from runner.inputs.batches import Batch
from runner.kinds.latency import LatencySpec
from runner.result import Samples, Section, metrics, summary
from runner.runtime.engines.base import Step


@dataclass(frozen=True, kw_only=True)
class LatencyStep(TimedStep):
    """One request. Loading and a detector's NMS are timed separately, and left out of the main metric."""

    forward: Step

    def seconds(self, samples: Samples) -> float:
        return statistics.median(self._network_seconds(samples)[:: self._stride])

    def requests(self, samples: Samples) -> tuple[float, ...]:
        return tuple(self._network_seconds(samples)[self._stride - 1 :: self._stride])

    def block_plan(self, known: Lengths) -> tuple[Iterator[list[int]], int]:
        """A batch of the median length gives the median. Every other step is a random one, for the tail."""
        size = self.workload.batch_size
        records = itertools.cycle(known.records.tolist())
        median = known.median_batch(size)
        pairs = ((median, list(itertools.islice(records, size))) for _ in itertools.count())
        return itertools.chain.from_iterable(pairs), 2

    @property
    def _stride(self) -> int:
        return 2 if lengths.varying(self.workload.feed) else 1

    def _network_seconds(self, samples: Samples) -> list[float]:
        return detection.by_scope(samples, None)["network"].seconds

    def score(self, phase: Phase, images: int) -> None:
        accuracy_drop.report(phase, self.workload, self.forward, images)


def load(phase: Phase) -> Workload:
    context = phase.context
    network = context.network(phase.section, inference=True)
    batch_size = context.batch_size("single", network)
    return Workload(network, context.feed(network, batch_size, training=False, on_demand=True), batch_size)


def build_step(phase: Phase, workload: Workload, batch: Batch) -> LatencyStep:
    context, network = phase.context, workload.network
    forward = inference.prepare(phase, network, [batch])
    post = detection.post_processing(network)
    phase.warm_up(detection.followed_by(forward, post), [batch])
    clock = context.device.latency_clock()
    return LatencyStep(workload=workload, step=forward, post=post, clock=clock, forward=forward)


def run(context: Context) -> Iterator[Section]:
    assert isinstance(context.spec.benchmark, LatencySpec)
    iterations = context.spec.benchmark.iterations
    phase = Phase(context, "latency")
    network, feed, batch_size = workload = load(phase)
    batch = phase.first_batch(network, feed, batch_size)
    arithmetic_types.observe(phase, network, batch, training=False)
    timed = build_step(phase, workload, batch)
    output_checks.check_values(phase, timed.forward(batch))

    samples = time_unspoiled(phase, timed, iterations * batch_size, iterations * batch_size)

    section, stored = phase.section, workload.stored
    scopes = detection.by_scope(samples, samples if stored else None)
    _distribution(phase, scopes["network"])
    precision = context.engine.scope_suffix(inference=True)
    section.scopes["latency"] = f"network only, on input already on the device; {feed.description}{precision}"
    section.samples["latency"] = samples
    phase.check_timing(samples)
    phase.note_if_cut_short(len(samples.seconds), iterations, "requests")
    if len(scopes) > 1:
        for scope, part in scopes.items():
            section.metrics.update(_median_and_rate(phase, f"latency/{scope}_", part))
            section.scopes[f"latency/{scope}_{phase.frame_rate}"] = (
                f"{detection.SCOPES[scope]}, batch {batch_size}"
            )
    if post := detection.post_processing(network):
        detection.report_candidates(phase, network, post(timed.forward(batch)), stored)
    accuracy_drop.report(phase, workload, timed.forward)
    yield section


def _median_and_rate(phase: Phase, prefix: str, samples: Samples) -> dict[str, float]:
    median = summary.median_ms(f"{prefix}median_ms", samples)
    if phase.shortest_batches:  # The median request is then far from the mean one.
        return median | summary.rate(f"{prefix}{phase.frame_rate}", samples)
    inverse, rate = {"": "", "_low": "_high", "_high": "_low"}, phase.frame_rate
    return median | {
        f"{prefix}{rate}{inverse[name.removeprefix(f'{prefix}median_ms')]}": 1000 * samples.items[0] / value
        for name, value in median.items()
    }


def _distribution(phase: Phase, samples: Samples) -> None:
    times = 1000 * np.array(samples.seconds)
    phase.section.metrics.update(_median_and_rate(phase, "latency/", samples))
    phase.section.metrics |= summary.mean_ms("latency/mean_ms", samples)
    phase.record(
        min_ms=float(times.min()),
        max_ms=float(times.max()),
        iterations=len(times),
        batch_size=samples.items[0],
    )
    for name, rank in metrics.PERCENTILES.items():
        phase.section.metrics |= summary.percentile_ms(name, samples, rank)
    phase.note_if_too_few_for_percentiles(len(times))
