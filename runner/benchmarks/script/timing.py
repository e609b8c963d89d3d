"""Time the script's steps for the budget, with nothing else watched."""

import contextlib
import math
from dataclasses import dataclass, field, replace
from typing import Any

from runner.benchmarks.script import batches, in_force, warm_script
from runner.benchmarks.script.places import at
from runner.benchmarks.script.process import Launch, ScriptJob
from runner.benchmarks.script.warm_script import StepsChanged, WarmScript
from runner.formats import counted
from runner.kinds.script import SAMPLE_RATE, STEP_RATE
from runner.result import RunWarning, Samples, Section, stats, summary
from runner.runtime.hardware.contention import ProcessTreeMeter
from runner.runtime.hardware.gpu import Card
from runner.runtime.hardware.monitor import NVML_REMEDY, Monitor
from runner.script_hooks.protocol import Window
from runner.spec.script import LOADER_SETTINGS

NO_SAMPLES = "No single DataLoader counts the samples. For samples/s, pass benchmark.samples_per_step."
MOST_WINDOWS = 4
"""If compiling takes most of the budget, it is given again, up to this many times in all."""


@dataclass(frozen=True)
class TimedSteps:
    """The steps that followed the warm-up. Each list has an entry for each."""

    script: WarmScript
    seconds: list[float] = field(default_factory=list)
    compiled: list[bool] = field(default_factory=list)
    draws: list[batches.Draw] = field(default_factory=list)
    tail_seconds: float | None = None
    """If the script has ended: the time that it went on after its last step."""
    wait_share: float = 0.0
    """The share of the time that the host spent in loaders."""
    machine: Section = field(default_factory=Section)

    @property
    def counted(self) -> list[int]:
        """The steps that count: those that compiled nothing, unless compiling is what most steps do."""
        plain = [step for step, compiled in enumerate(self.compiled) if not compiled]
        return plain if 2 * len(plain) >= len(self.seconds) else list(range(len(self.seconds)))

    def first(self, steps: int) -> "TimedSteps":
        return replace(
            self, seconds=self.seconds[:steps], compiled=self.compiled[:steps], draws=self.draws[:steps]
        )


def measure(job: ScriptJob) -> TimedSteps:
    with warm_script.started(job, Launch(keeps_files=True), True, job.spec.warmup.seconds) as script:
        while True:
            try:
                return _time(script)
            except StepsChanged:
                script.warm_up(job.spec.warmup.seconds)


def _time(script: WarmScript) -> TimedSteps:
    spec, timed = script.job.spec, TimedSteps(script)
    budget_s, steps = spec.budget_s or math.inf, max(spec.benchmark.min_steps, stats.MIN_STEPS)
    waited_s = 0.0
    with contextlib.ExitStack() as stack:
        _monitor_gpu(script, stack, timed.machine)
        meter = ProcessTreeMeter(script.process.keeper.processes)
        for _ in range(MOST_WINDOWS):
            report = script.run(Window(steps, budget_s, describes=True), "timing the script")
            timed.seconds.extend(report.seconds)
            timed.compiled.extend(report.compiled)
            timed.draws.extend(report.draws)
            waited_s += report.wait_seconds
            plain = [s for s, compiled in zip(timed.seconds, timed.compiled, strict=True) if not compiled]
            if report.is_last or 2 * sum(plain) >= sum(timed.seconds):
                break
        lost = meter.read()
    if not timed.seconds:
        raise script.process.failure("The script ended with its warm-up. Give it more to do.")
    in_force.require(spec, script.facts, {})
    timed.machine.metrics |= {
        "script/cpu_wait_share": lost.wait_share,
        "script/cpu_steal_share": lost.steal_share,
    }
    timed.machine.warnings += [lost.warning("script")] if lost.is_notable else []
    tail_s = report.tail_seconds if report.is_last else None
    return replace(timed, tail_seconds=tail_s, wait_share=min(waited_s / sum(timed.seconds), 1.0))


def _monitor_gpu(script: WarmScript, stack: contextlib.ExitStack, section: Section) -> None:
    if not (gpu := script.facts.get("gpu")):
        return
    try:
        card = Card(gpu["uuid"])
    except Exception as error:  # Not all of pynvml's errors are an NVMLError.
        message = f"NVML cannot read this GPU ({error}), so its ECC mode and clocks are not recorded."
        section.warnings.append(RunWarning("no_nvml", message, NVML_REMEDY))
        return
    section.environment["gpu"] = gpu | card.describe()
    monitor = Monitor(card)
    stack.callback(lambda: section.add(monitor.findings("script", None)))
    stack.enter_context(monitor)


def described(script: WarmScript, draws: batches.Draws) -> Section:
    """Return what the script ran, and with which settings."""
    spec, facts = script.job.spec, script.facts
    section = in_force.describe(spec, facts, script.macs_by_type, script.process.environ)
    section.scopes["script"] = _scope(facts)
    section.model |= {"step_size": size} if (size := batches.step_size(facts, spec.benchmark)) else {}
    if loader := batches.training_loader(draws, facts):
        section.environment["loader"] = {key: loader[key] for key in LOADER_SETTINGS}
        section.environment["loader"]["pin_memory"] &= "gpu" in facts  # PyTorch ignores it without one.
        if (rows := batches.input_rows(facts)) and loader["batch_size"]:
            section.model["rows_per_sample"] = rows / loader["batch_size"]
        accumulated = round(min(batches.batches_per_step(draws) or 0, facts["backward_passes"]))
        section.environment |= {"accumulate": accumulated} if accumulated > 1 else {}
        section.model["is_stream"] = loader["is_iterable"]
    return section


def _scope(facts: dict[str, Any]) -> str:
    if facts["step"] == "optimizer":
        lead = next((each for each in facts["optimizers"] if each["is_lead"]), {"name": "the optimizer"})
        end = f"update by {lead['name']}"
    elif facts["step"] == "forward":
        lead = next((each for each in facts["models"] if each["is_lead"]), {"name": "the model"})
        end = f"call of {lead['name']}{at(lead.get('line'))}"
    else:
        end = "backward pass"
    return f"from one {end} to the next; the mean, with all that the script does in between"


def figures(timed: TimedSteps) -> Section:
    script, counted_steps = timed.script, timed.counted
    seconds = [timed.seconds[step] for step in counted_steps]
    samples = Samples(seconds, [1] * len(seconds), [], sum(timed.seconds))
    section = described(script, timed.draws)
    section.add(timed.machine)
    section.samples["script"] = samples
    section.metrics |= summary.rate(STEP_RATE, samples) | summary.mean_ms("script/step_ms", samples)
    section.metrics |= summary.median_ms("script/median_step_ms", samples)
    section.metrics |= {
        "script/steps": len(seconds),
        "script/seconds": samples.total_seconds,
        "script/startup_seconds": script.startup_s,
        "script/warmup_iterations": len(script.warmup),
    }
    if size := batches.samples_per_step(timed.draws, script.facts, script.job.spec.benchmark):
        section.metrics |= {name: size * value for name, value in summary.rate(SAMPLE_RATE, samples).items()}
        section.metrics["script/samples_per_step"] = size
    else:
        section.notes.append(NO_SAMPLES)
    if left_out := len(timed.seconds) - len(seconds):
        lost = sum(timed.seconds) - samples.total_seconds
        section.notes.append(
            f"Left out, as they compiled: {counted(left_out, 'step')} of {lost:.3g} s in all."
        )
    if skipped := script.facts["skipped_updates"]:
        section.metrics["script/skipped_steps"] = skipped
    # Evaluation and checkpoints make some steps long, which is no noise here.
    warnings = summary.timing_warnings("script", samples, "gpu" in script.facts)
    section.warnings += [each for each in warnings if each.code != "noisy"]
    return section
