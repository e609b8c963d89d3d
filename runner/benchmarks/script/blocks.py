"""Keep a script warm, and time a block of its steps on request, for `ab`, `tune` and a sweep's ranking."""

import contextlib
import statistics
import time
from dataclasses import dataclass, replace
from typing import Self

from runner.benchmarks.harness.block_timer import GPU_BLOCK_S
from runner.benchmarks.script import batches, in_force, interpreter, timing, warm_script
from runner.benchmarks.script.process import Launch, ScriptJob
from runner.benchmarks.script.warm_script import StepsChanged
from runner.errors import InputError, WrongFigure
from runner.kinds.script import SAMPLE_RATE, STEP_RATE
from runner.result import Section
from runner.runtime.hardware.contention import MIN_LOST_S, ProcessTreeMeter
from runner.runtime.hardware.kernel_time import KernelTimeMeter
from runner.script_hooks.protocol import Window

LOADER_BLOCK_S = 0.5
"""A read in a loader's worker goes on while it is suspended, which matters less in a long block."""
MOST_COMPILING_BLOCKS = 16
TURNED = (
    "The script began with forward passes, which were taken for its steps, and has now turned to {0}. "
    "Pass benchmark.step={1}."
)


@dataclass(frozen=True)
class TimedBlock:
    """A block's mean time for each rate that it measures, in seconds for a step or for a sample."""

    seconds: dict[str, float]
    steps: int
    contended_share: float
    kernel_share: float

    @property
    def step_seconds(self) -> float:
        return self.seconds[STEP_RATE]


class ScriptBlocks:
    """A script that ends is started again."""

    def __init__(self, job: ScriptJob) -> None:
        self._stack = contextlib.ExitStack()
        launch = Launch(reuses_imports=interpreter.can_run(job.spec.benchmark.words))
        self._script = self._stack.enter_context(warm_script.started(job, launch, observes=True))
        self._macs_by_type = self._script.macs_by_type
        self._draws = list(self._script.warmup_draws)
        self._has_samples = self._samples_per_step() is not None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    @property
    def steps_done(self) -> int:
        return len(self._script.warmup)

    @property
    def step_seconds(self) -> float:
        return min(self._script.warmup)

    @property
    def least_block_s(self) -> float:
        facts = self._script.facts
        if any(each["workers"] and each["is_used"] for each in facts["loaders"]):
            return LOADER_BLOCK_S
        return GPU_BLOCK_S if "gpu" in facts else 0.0

    def describe(self) -> Section:
        section = timing.described(replace(self._script, macs_by_type=self._macs_by_type), self._draws)
        if self._has_samples and (size := self._samples_per_step()):
            section.metrics["script/samples_per_step"] = size
        return section

    def block(self, steps: int, first_step: int) -> TimedBlock:
        """Time this many steps. Each start of the script leaves `first_step` steps untimed."""
        try:
            for _ in range(MOST_COMPILING_BLOCKS):
                if block := self._block(steps, first_step):
                    return block
        except StepsChanged:
            kind = self._script.facts["step"]
            raise InputError(
                TURNED.format("another model" if kind == "forward" else "training", kind)
            ) from None
        raise WrongFigure(
            "The script compiles in every step, or ends with its warm-up, so no step could be timed."
        )

    def _block(self, steps: int, first_step: int) -> TimedBlock | None:
        if self._script.has_ended:
            self._stack.close()
            job, launch = self._script.job, self._script.launch
            self._script = self._stack.enter_context(warm_script.started(job, launch, observes=False))
            self._draws = list(self._script.warmup_draws)
        script = self._script
        script.skip_to(first_step)
        kernel = KernelTimeMeter(script.process.keeper.processes)
        meter, began = ProcessTreeMeter(script.process.keeper.processes), time.perf_counter()
        report = script.run(Window(steps), "alternating")
        wall_s, lost, kernel_share = time.perf_counter() - began, meter.read(), kernel.share()
        if report.facts:
            in_force.require(script.job.spec, report.facts, {})
        self._draws += report.draws
        seconds = [
            each for each, compiled in zip(report.seconds, report.compiled, strict=True) if not compiled
        ]
        if not seconds:
            return None
        by_metric = {STEP_RATE: statistics.fmean(seconds)}
        if self._has_samples:
            if not (size := self._samples_per_step()):
                raise WrongFigure("The script's loader has stopped saying how many samples a step has.")
            by_metric = {SAMPLE_RATE: by_metric[STEP_RATE] / size} | by_metric
        is_notable = lost.waited_s + lost.stolen_s > MIN_LOST_S
        return TimedBlock(by_metric, len(seconds), lost.share_of(wall_s) if is_notable else 0.0, kernel_share)

    def _samples_per_step(self) -> float | None:
        return batches.samples_per_step(self._draws, self._script.facts, self._script.job.spec.benchmark)
