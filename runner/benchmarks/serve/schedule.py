"""Which load a run offers, and for how long: at a given rate, at the predicted highest, or without end."""

import itertools
import math
from collections.abc import Callable
from functools import partial

import numpy as np

from runner.benchmarks.harness.phase import Phase, gc_frozen
from runner.benchmarks.serve import figures
from runner.benchmarks.serve.figures import Replay
from runner.benchmarks.serve.server import LoadRun, Server
from runner.benchmarks.serve.service_times import ServiceTimes
from runner.errors import Unsupported
from runner.kinds.serve import MAX_RATE, ServeSpec
from runner.result import drift, summary

UNLIMITED_BUDGET_S = 60.0
CALIBRATING = 0.1
LOAD_SHARES, RETRY_SHARES = (0.2, 0.6), (0.3, 0.3)
"""Of the budget: for load at the predicted rate, and for more of it while the prediction keeps moving."""
SETTLED = 1.1
FIRST_LOAD, LIGHT_LOAD = 0.6, 0.2
"""The least shares of the saturated rate to offer, at first and later. Less would give few service times."""
LEAST_BATCHES = 20
SIMULATED_PER_S, LEAST_SIMULATED, MOST_SIMULATED = 1500, 12_000, 90_000
Recorder = Callable[[], object]
"""Works out the figures, once the clock has stopped."""


def measure(phase: Phase, server: Server, asked: ServeSpec) -> Recorder:
    context, budget_s = phase.context, phase.context.spec.budget_s or UNLIMITED_BUDGET_S
    limit_s = asked.limit_ms and asked.limit_ms / 1000
    if asked.rate == "max" and not limit_s:
        return _saturated(phase, server, budget_s)
    context.progress("serve: measuring service times", 0, None)
    with gc_frozen():
        extremes = server.at_the_extremes()
        calibration = list(
            itertools.chain(*server.back_to_back(server.calibration_sizes, CALIBRATING * budget_s))
        )
    batch_s, runs = max(each.seconds for each in (*calibration, *extremes)), list[LoadRun]()
    earlier = len(phase.section.warnings)
    simulated = int(np.clip(SIMULATED_PER_S * budget_s, LEAST_SIMULATED, MOST_SIMULATED))

    def replay() -> Replay:
        loaded = [each for run in runs for each in run.batches]
        allowance = drift.of_one_run({"device": context.device.torch.type})
        return Replay(
            ServiceTimes(calibration, loaded, server.requests.all_lengths, extremes),
            server.batching,
            simulated,
            allowance,
        )

    def offer(rate: float, share: float) -> None:
        server.served = 0
        del phase.section.warnings[earlier:]  # Only the last stretch's apply to the figures of its requests.
        with phase.timed_region(lambda: server.served):
            runs.append(server.under_load(rate, share * budget_s, batch_s))

    def record(highest: float | None) -> None:
        final = replay()
        figures.record_run(phase, runs[-1], final, limit_s)
        if len(final.times.batches) < LEAST_BATCHES:
            message = f"fewer than {LEAST_BATCHES} batches were served, which is too few to predict from."
            phase.warn("not_confirmed" if highest is not None else "few_samples", message, "Raise budget_s.")
            return
        figures.record_curve(phase, runs, final)
        if limit_s and highest is not None:
            figures.record_highest(phase, runs[-1], final, highest, limit_s)

    if asked.rate != "max":
        if asked.rate * budget_s < 1:
            raise Unsupported(
                f"At benchmark.rate={asked.rate:g}, no request arrives in {budget_s:g} s. Raise budget_s."
            )
        offer(asked.rate, 1 - CALIBRATING)
        return partial(record, None)
    assert limit_s

    def predict() -> tuple[float, float]:
        """Return the highest rate, and the rate to offer next."""
        known = replay()
        highest = (
            known.highest_rate(limit_s)
            if len(runs) > 1
            else known.queue.highest_rate(limit_s, simulated // 3)
        )
        return highest, max(highest, (LIGHT_LOAD if runs else FIRST_LOAD) * known.queue.saturated_rate)

    highest, rate = server.agreed(predict)
    for share in (*LOAD_SHARES, *RETRY_SHARES):
        offer(rate, share)
        highest, rate = server.agreed(predict)
        is_settled = len(runs) >= len(LOAD_SHARES) and abs(math.log(rate / runs[-1].rate)) < math.log(SETTLED)
        if is_settled and not server.agreed(lambda: replay().is_refuted_by(runs[-1])):
            break
    return partial(record, highest)


def _saturated(phase: Phase, server: Server, budget_s: float) -> Recorder:
    """With no limit on latency, the queue is never empty."""
    phase.context.progress("serve: full batches, back to back", 0, None)
    extremes, server.served = server.at_the_extremes(), 0
    with phase.timed_region(lambda: server.served):
        by_instance = server.back_to_back([server.batching.max_batch], budget_s)

    def record() -> None:
        batches = sorted(itertools.chain(*by_instance), key=lambda each: each.ready)
        rate = sum(len(own) * own[0].size / (own[-1].done - own[0].ready) for own in by_instance)
        times = ServiceTimes([], batches, server.requests.all_lengths, extremes)
        if extremes:  # Take out the luck of which lengths were drawn.
            rate *= float(
                np.mean([each.seconds for each in batches]) / times.queue(server.batching).service[-1].mean()
            )
        allowance = drift.of_one_run({"device": phase.context.device.torch.type})
        spread = times.margin is not None and math.exp(
            math.hypot(drift.BLOCK_SPREAD * times.margin, allowance)
        )
        phase.section.metrics |= summary.with_interval(
            MAX_RATE, rate, (rate / spread, rate * spread) if spread else None
        )
        phase.section.scopes[MAX_RATE] = f"with no limit on latency; {phase.section.scopes['serve']}"
        phase.record(
            requests_per_s=rate,
            requests=len(batches) * batches[0].size,
            mean_batch=batches[0].size,
            service_ms=1000 * float(np.mean([each.seconds for each in batches])),
        )
        phase.note(
            "serve: at this rate the queue never empties. For a rate with a latency, pass benchmark.limit_ms."
        )

    return record
