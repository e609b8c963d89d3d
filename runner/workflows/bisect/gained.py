"""Find the layers, or a script's functions, that gained the time in one step of the history.

Both commits are profiled in turn, several times. Each round gives every row's change, free of the machine's
drift, and a row is named only if the rounds agree on it.
"""

import statistics
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from omegaconf import OmegaConf

from runner import kinds, scratch
from runner.analysis.compare import explain
from runner.analysis.compare.verdicts import ALPHA, Estimate
from runner.config.conflicts import conflict
from runner.config.locations import CONF
from runner.config.plan import Job
from runner.kinds.layers import LayersSpec
from runner.result import Result, Row, Section
from runner.spec.run import RunSpec
from runner.spec.script import ScriptRunSpec
from runner.workers.messages import Measure
from runner.workflows.ab.session import Session
from runner.workflows.assemble import assemble, now
from runner.workflows.bisect.timer import raise_if_interrupted

LEAST_ROUNDS, MOST_ROUNDS = 3, 12
LAYERS_S, SCRIPT_S = 1.0, 4.0
LEAST_SHARE, ENOUGH_SHARE = 0.2, 0.6
"""Of the step: what a row must have gained to be named, and what the named ones must explain to stop."""
Times = dict[str, float]
"""The milliseconds of each row."""


def find(
    jobs: tuple[Job, Job],
    phase: str,
    ratio: float,
    on_gpu: bool,
    session: Session,
    has_time: Callable[[], bool],
) -> Section:
    """`ratio` is the step's, from paired timing. Return the table `contributions`, or a note."""
    if not (specs := list(filter(None, (_profiling(job.spec, phase, on_gpu) for job in jobs)))):
        return Section()
    what = "function" if isinstance(specs[0], ScriptRunSpec) else "layer"
    rounds: list[tuple[Times, Times]] = []
    rows: list[Row] = []
    while len(rounds) < MOST_ROUNDS and has_time() and sum(row["share"] for row in rows) < ENOUGH_SHARE:
        order = (0, 1) if len(rounds) % 2 else (1, 0)
        results = {side: _profile(replace(jobs[side], spec=specs[side]), session) for side in order}
        before, after = (_times(results[side], phase) for side in (0, 1))
        if not (before and after):
            errors = (each.error for each in results.values())
            cause = next(filter(None, errors), "Its profile is empty.").partition("\n")[0]
            return Section(notes=[f"The time could not be divided by {what}. {cause}"])
        scale = (
            ratio * sum(before.values()) / sum(after.values())
            if what == "function"
            else _drift(before, after)
        )
        rounds.append((before, {name: scale * each for name, each in after.items()}))
        rows = contributions(rounds, ratio) if len(rounds) >= LEAST_ROUNDS else []
    if len(rounds) < LEAST_ROUNDS:
        return Section(notes=[f"The budget left no time to find the {what}s that gained the time."])
    if not rows:
        return Section(notes=[f"No single {what} stands out, in {len(rounds)} profiles of each commit."])
    return Section(tables={"contributions": [{"kind": what} | row for row in rows]})


def _profiling(spec: RunSpec, phase: str, on_gpu: bool) -> RunSpec | None:
    if isinstance(spec, ScriptRunSpec):
        profiled = spec.benchmark.model_copy(update={"profile": True})
        return spec.model_copy(update={"benchmark": profiled, "budget_s": SCRIPT_S})
    if phase == "layers":
        return spec.model_copy(update={"budget_s": LAYERS_S})
    if phase not in ("train", "test", "latency") or not (use := kinds.named(phase).fitted_batch):
        return None
    settings = OmegaConf.merge(OmegaConf.load(CONF / "benchmark/layers.yaml"), {"backward": phase == "train"})
    layers = LayersSpec.model_validate({**settings, "mode": "train" if phase == "train" else "eval"})
    batch = spec.batch(use(spec.benchmark) or "single", on_gpu) // spec.smallest_batch(phase)
    changes = {"benchmark": layers, "budget_s": LAYERS_S, "batch_size": max(batch, 1), "accumulate": 1}
    return None if conflict(changed := spec.model_copy(update=changes)) else changed


def _profile(job: Job, session: Session) -> Result:
    label = f"profiling {job.spec.ref}"
    with scratch.folder() as folder:
        report = session.launchers[0].run(
            Measure(job.spec, folder), job.environ, job.spec.timeout_s, lambda _: session.line.show(label)
        )
    raise_if_interrupted(report.ending)
    return assemble(job, None, now(), [report])


def _times(result: Result, phase: str) -> Times:
    if result.kind != "script":
        return explain.row_times(result, backward=phase in ("train", "layers"))
    times: Times = defaultdict(float)
    for row in result.tables.get("hotspots", []):
        # Lines move between commits. A script's top level does many things, which its code tells apart.
        place = (
            f"{row['file']}: {row['code']}"
            if row["function"] == "<module>"
            else f"{row['function']} in {row['file']}"
        )
        times[place] += row["share"] * result.metrics["script/step_ms"]
    return times


def _drift(before: Times, after: Times) -> float:
    """Most layers have not changed, so their median ratio is the machine's. Of two, take the lesser."""
    ratios = [before[name] / after[name] for name in before if before[name] and after.get(name)]
    return statistics.median_high(ratios) if ratios else 1.0


def contributions(rounds: list[tuple[Times, Times]], ratio: float) -> list[Row]:
    """Return the rows that have clearly moved the way that the step has, the largest first."""
    total = statistics.fmean(sum(before.values()) for before, _ in rounds)
    # Each round is brought to the mean speed of them all.
    scales = [total / sum(before.values()) for before, _ in rounds]
    gain, large = total * (ratio - 1), {}
    for name in {name for both in rounds for side in both for name in side}:
        a, b = (
            [scale * both[side].get(name, 0.0) for scale, both in zip(scales, rounds, strict=True)]
            for side in (0, 1)
        )
        change = Estimate.of_mean([later - earlier for earlier, later in zip(a, b, strict=True)])
        if change.value / gain >= LEAST_SHARE:
            large[name] = statistics.fmean(a), change
    rows = [
        {
            "name": name,
            "a_ms": before,
            "b_ms": before + change.value,
            "change_ms": change.value,
            "change_ms_low": change.value - change.half_width(),
            "change_ms_high": change.value + change.half_width(),
            "share": change.value / gain,
        }
        for name, (before, change) in large.items()
        if abs(change.value) > change.half_width(ALPHA / (2 * len(large)))
    ]
    return sorted(rows, key=lambda row: -row["share"])
