"""What more ranks bought: the same step together, without communication, and on one rank alone."""

import contextlib
import platform
from collections import defaultdict

import numpy as np

from runner import stats, summary
from runner.benchmarks import together
from runner.benchmarks.phase import Phase, undisturbed
from runner.execution.replica import Replica
from runner.execution.steps import Step
from runner.inputs import Batch
from runner.measure import measure, repeated, rounds

ROUNDS = 20
BUDGET_S = 10.0
BLOCK_S = 0.1
SCOPE = "on a resident batch, in blocks that alternate"


def report(phase: Phase, step: Step, batch: Batch, replica: Replica | None = None) -> None:
    """Does nothing on a single device."""
    context, section, name = phase.context, phase.section, phase.name
    if (group := context.group).size == 1:
        return
    section.scopes[name] += f"; {group.size} ranks in total, by the slowest"
    phase.record(world_size=group.size)
    if replica and not replica.can_be_silent:
        section.notes.append(
            f"{name}: no scaling figures, since SyncBatchNorm cannot step on one rank alone."
        )
        together.pool(group, section)
        return
    context.progress(f"{name}: scaling", 0, None)
    ranks = group.gather(_alternate(phase, step, batch, replica))
    batches = group.gather(len(batch.images))
    joint = np.max([times["joint"] for times in ranks], axis=0)
    free = np.array([times["silent" if replica else "joint"] for times in ranks])
    alone = np.array(ranks[0]["alone"])
    own = np.median(free, axis=1)

    efficiency = (sum(batches) / joint / (group.size * batches[0] / alone)).tolist()
    interval = stats.median_interval(efficiency)
    section.metrics |= summary.with_interval(
        f"{name}/scaling_efficiency", float(np.median(efficiency)), interval
    )
    phase.record(
        rank_spread=float(1 - own.min() / own.max()),
        single_images_per_s=batches[0] / float(np.median(alone)),
    )
    section.scopes[f"{name}/scaling_efficiency"] = (
        f"against {group.size} times one rank alone at batch {batches[0]}, {SCOPE}"
    )
    section.scopes[f"{name}/single_images_per_s"] = f"rank 0 with the others idle, {SCOPE}"
    if replica:
        lost = joint - free.max(axis=0)
        phase.record(
            communication_ms=1000 * float(np.median(lost)), communication_share=float(np.median(lost / joint))
        )
        section.scopes[f"{name}/communication_ms"] = f"a step, less one that exchanges nothing, {SCOPE}"
    place = {"host": platform.node(), "device": context.device.name}
    peak = {"peak_memory_mb": section.metrics[f"{name}/peak_memory_mb"]}
    section.tables[f"{name}_ranks"] = [
        {"rank": rank, **where, "batch_size": batches[rank], "images": samples.total_items}
        | {"seconds": samples.total_seconds, "own_step_ms": 1000 * float(own[rank]), **memory}
        for rank, ((where, memory), samples) in enumerate(
            zip(group.gather((place, peak)), phase.by_rank, strict=True)
        )
    ]
    together.pool(group, section)


def _alternate(phase: Phase, step: Step, batch: Batch, replica: Replica | None) -> dict[str, list[float]]:
    """This rank's seconds a step in each round, by mode."""
    context, group = phase.context, phase.context.group
    modes = ["joint", "silent", "alone"] if replica else ["joint", "alone"]
    case_steps, clock = phase.steps_in(BLOCK_S), context.device.clock()
    times = defaultdict(list)
    with undisturbed():
        for number in rounds(ROUNDS, min(BUDGET_S, context.spec.budget_s or BUDGET_S), group.now):
            for mode in modes[::-1] if number % 2 else modes:
                with replica.silent() if replica and mode != "joint" else contextlib.nullcontext():
                    group.largest(0)
                    if mode != "alone" or group.seat.rank == 0:
                        samples = measure(repeated(step, batch, 1, case_steps), clock)
                        times[mode].append(samples.total_seconds / case_steps)
    return dict(times)
