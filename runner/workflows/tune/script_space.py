"""What `tune` tries on a script, which follows from a short profile of it as it is written."""

import math
from collections.abc import Collection
from dataclasses import replace

from runner.config.plan import Job
from runner.result import Section, flattened
from runner.runtime.hardware.host import cpu_has, usable_cores
from runner.spec.script import ScriptRunSpec
from runner.workflows.tune.space import Space
from runner.workflows.tune.trial import Changes

SURVEY_SHARE, LONGEST_SURVEY_S = 0.03, 10.0
WAITING_SHARE = 0.03
"""The loader's settings are tried if data takes this share of the time, or if its share is not known."""
PERIOD_SHARE = 0.015
"""Each pair of processes covers an evaluation if that takes no more than this share of the budget."""
NOT_COVERED = (
    "The script evaluates or saves every {:,} steps, which a pair of processes had no time for. "
    "The speed-ups are of the steps before that. To include it, raise --budget."
)


def survey_job(job: Job, budget_s: float) -> Job:
    seconds = min(SURVEY_SHARE * budget_s, LONGEST_SURVEY_S)
    return replace(job, spec=job.spec.model_copy(update={"budget_s": seconds}))


def settled(job: Job, survey: Section, budget_s: float) -> tuple[Job, list[str]]:
    """Return the job with its kind of step, and with enough steps to a pair for a whole period."""
    spec, period = job.spec, int(survey.metrics.get("script/period_steps", 0))
    assert isinstance(spec, ScriptRunSpec)
    fits = _fits(period, survey, budget_s)
    steps = max(spec.benchmark.min_steps, period if fits else 0)
    benchmark = spec.benchmark.model_copy(update={"step": survey.model["step"], "min_steps": steps})
    notes = [NOT_COVERED.format(period)] if steps < period else []
    return replace(job, spec=spec.model_copy(update={"benchmark": benchmark})), notes


def two_epochs(survey: Section, budget_s: float) -> int:
    """Return their steps, or 0 if the budget has no time to check a setting over so many.

    Persistent workers miss what a script changes in its dataset between epochs, which only a second shows.
    """
    epoch = int(survey.metrics.get("script/epoch_steps", 0))
    return 2 * epoch if _fits(epoch, survey, budget_s) else 0


def _fits(steps: int, survey: Section, budget_s: float) -> bool:
    return steps * survey.metrics["script/step_ms"] / 1000 <= PERIOD_SHARE * budget_s


def space(job: Job, survey: Section, fixed: Collection[str], may_persist: bool) -> Space:
    environment, model = survey.environment, survey.model
    on_gpu = "gpu" in environment
    moves = [*_loader_moves(survey, on_gpu, may_persist), *_precisions(survey, on_gpu)]
    if model.get("has_convolutions") and not environment["channels_last"]:
        moves.append({"channels_last": True})
    if model.get("can_fuse") and not environment["fused_optimizer"]:
        moves.append({"fused_optimizer": True})
    if on_gpu and model.get("has_convolutions") and not environment["cudnn"]["benchmark"]:
        moves.append({"cudnn.benchmark": True})
    cores = usable_cores() // environment.get("world_size", 1)
    counts = {cores, cores // 2, cores // 4} - {0, environment.get("threads")}
    moves += [{"threads": count} for count in sorted(counts, reverse=True) if not on_gpu]
    moves.sort(key=lambda move: -_share_at_stake(move, survey))
    modes = [True, "reduce-overhead"] if on_gpu else [True]
    compiling: list[Changes] = [{"compile": mode} for mode in modes if not environment.get("compile")]
    start = flattened(job.spec.model_dump(mode="json")) | {"batch_size": 1}
    quick, compiling = (
        [move for move in each if move.keys().isdisjoint(fixed)] for each in (moves, compiling)
    )
    return Space(start, quick, compiling, batch_is_free=False)


def _share_at_stake(move: Changes, survey: Section) -> float:
    """Return the share of the time that a move acts on, so that a short budget goes where most can be won."""
    parts = ["forward", "backward", "evaluation"]
    if any(key.startswith("benchmark.") for key in move):
        parts = ["data"]
    elif "fused_optimizer" in move:
        parts = ["optimizer"]
    return sum(survey.metrics.get(f"script/{part}_share", 0.0) for part in parts)


def _loader_moves(survey: Section, on_gpu: bool, may_persist: bool) -> list[Changes]:
    if not (loader := survey.environment.get("loader")):
        return []
    moves: list[Changes] = [{"benchmark.pin_memory": True}] if on_gpu and not loader["pin_memory"] else []
    if may_persist and loader["workers"] and not loader["persistent_workers"]:
        moves.append({"benchmark.persistent_workers": True})
    if survey.model["is_stream"]:
        return moves

    def with_workers(count: int) -> Changes:
        persists = {"benchmark.persistent_workers": count > 0} if may_persist or not count else {}
        return {"benchmark.workers": count, **persists}

    cores = usable_cores()
    if survey.metrics.get("script/data_share", math.inf) > WAITING_SHARE:
        # On a CPU a worker gains nothing until the model's threads leave it a core.
        shares = [] if on_gpu or cores == 1 else sorted({max(cores // 4, 1), cores // 2})
        moves += [with_workers(count) | {"threads": cores - count} for count in shares]
        moves += map(with_workers, sorted({min(cores, 8), min(2 * cores, 16)} - {loader["workers"]}))
    return moves + ([with_workers(0)] if loader["workers"] and not on_gpu else [])


def _precisions(survey: Section, on_gpu: bool) -> list[Changes]:
    """fp16 is left out, since training in it needs a GradScaler."""
    names = ["tf32", "bf16"] if on_gpu else ["bf16"] if cpu_has("bf16") else ["fp32"]
    used = survey.environment.get("precision")
    return [{"precision": name} for name in names if used and name != used]
