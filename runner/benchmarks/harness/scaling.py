"""Measure how a step scales over ranks.

The step is timed in up to three modes: `synced` (all ranks, as in the main measurement), `no_sync` (all ranks
without communication; for training only) and `alone` (rank 0 while the others are idle).
"""

import contextlib
import platform
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from runner.benchmarks.harness import multi_rank
from runner.benchmarks.harness.phase import Phase, gc_frozen
from runner.inputs.batches import Batch
from runner.result import stats, summary
from runner.runtime.engines.base import Step
from runner.runtime.engines.pytorch.replica import Replica
from runner.runtime.engines.pytorch.steps import Training
from runner.runtime.measure import measure, repeated, rounds

ROUNDS = 20
BUDGET_S = 10.0
BLOCK_S = 0.1
SCOPE = "on a resident batch, in alternating blocks"


def report(phase: Phase, step: Step, batch: Batch, training: Training | None = None) -> None:
    """Record the scaling metrics and the table of ranks, and merge the ranks' sections.

    With a single rank this does nothing.
    """
    context, section, name = phase.context, phase.section, phase.name
    if (group := context.group).size == 1:
        return
    what = "instances" if context.spec.instances > 1 else "ranks"
    section.scopes[name] += f"; {group.size} {what} in total, timed by the slowest"
    phase.record(world_size=group.size)
    part = training.replica.why_not_alone if training and training.replica else None
    if part or phase.shortest_batches:
        cause = f"{part} cannot step on one rank alone" if part else "the lengths vary"
        section.notes.append(f"{name}: no scaling figures, since {cause}.")
        _tabulate_ranks(phase, batch, training, [None] * group.size)
        return
    replica = training.replica if training and isinstance(training.replica, Replica) else None
    context.progress(f"{name}: scaling", 0, None)
    ranks = group.gather(_alternate(phase, step, batch, replica))
    batches = group.gather(batch.size)
    synced = np.max([times["synced"] for times in ranks], axis=0)
    unsynced = np.array([times["no_sync" if replica else "synced"] for times in ranks])
    alone = np.array(ranks[0]["alone"])
    rank_medians = np.median(unsynced, axis=1)

    efficiency = (sum(batches) / synced / (group.size * batches[0] / alone)).tolist()
    interval = stats.median_interval(efficiency)
    section.metrics |= summary.with_interval(
        f"{name}/scaling_efficiency", float(np.median(efficiency)), interval
    )
    phase.record(
        rank_spread=float(1 - rank_medians.min() / rank_medians.max()),
        **{f"single_{phase.unit}_per_s": batches[0] / float(np.median(alone))},
    )
    section.scopes[f"{name}/scaling_efficiency"] = (
        f"against {group.size} times one rank alone at batch {batches[0]}, {SCOPE}"
    )
    section.scopes[f"{name}/single_{phase.unit}_per_s"] = f"rank 0 with the others idle, {SCOPE}"
    if replica:
        communication = synced - unsynced.max(axis=0)
        phase.record(
            communication_ms=1000 * float(np.median(communication)),
            communication_share=float(np.median(communication / synced)),
        )
        section.scopes[f"{name}/communication_ms"] = f"a step minus one without communication, {SCOPE}"
    _tabulate_ranks(phase, batch, training, (1000 * rank_medians).tolist())


def _tabulate_ranks(
    phase: Phase, batch: Batch, training: Training | None, own_step_ms: Sequence[float | None]
) -> None:
    """Record a row for each rank, and merge the ranks' sections."""
    context, section, group = phase.context, phase.section, phase.context.group
    location = {"host": platform.node(), "device": context.device.name, "batch_size": batch.size}
    memory = {"peak_memory_mb": section.metrics[f"{phase.name}/peak_memory_mb"]}
    for kind, held in training.held_tensors().items() if training else ():
        memory[f"{kind}_mb"] = sum(each.nbytes for each in held) / 1e6
    section.tables[f"{phase.name}_ranks"] = [
        {"rank": rank, **where, phase.unit: samples.total_items, "seconds": samples.total_seconds}
        | {"own_step_ms": own_step_ms[rank], **used}
        for rank, ((where, used), samples) in enumerate(
            zip(group.gather((location, memory)), phase.by_rank, strict=True)
        )
    ]
    multi_rank.merge_sections(group, section)


def _alternate(phase: Phase, step: Step, batch: Batch, replica: Replica | None) -> dict[str, list[float]]:
    """Time the modes in alternating order. Return this rank's seconds per step, by mode and round."""
    context, group = phase.context, phase.context.group
    modes = ["synced", "no_sync", "alone"] if replica else ["synced", "alone"]
    case_steps, clock = phase.steps_in(BLOCK_S), context.device.clock()
    times = defaultdict(list)
    with gc_frozen():
        for number in rounds(ROUNDS, min(BUDGET_S, context.spec.budget_s or BUDGET_S), group.now):
            for mode in modes[::-1] if number % 2 else modes:
                with replica.no_sync() if replica and mode != "synced" else contextlib.nullcontext():
                    group.barrier()
                    if mode != "alone" or group.rank == 0:
                        samples = measure(repeated(step, batch, 1, case_steps), clock)
                        times[mode].append(samples.total_seconds / case_steps)
    return dict(times)
