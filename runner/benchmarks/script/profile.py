"""Run the timed steps again, in a process of their own, to find where their time goes."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

from runner.benchmarks.script import (
    batches,
    findings,
    gpu_use,
    hotspots,
    parts,
    sampling,
    spans,
    timeline,
    warm_script,
)
from runner.benchmarks.script.places import row_of
from runner.benchmarks.script.spans import TimeSpan
from runner.benchmarks.script.timing import TimedSteps
from runner.result import Section
from runner.script_hooks.frames import Frame
from runner.script_hooks.protocol import Window

NOT_DIVIDED = "The time is not divided into parts, because {}."
LARGEST_ERROR = 0.15
"""No shares are given if one that rests on the samples could have a larger standard error."""
CACHED_SHARE = 0.1
"""If the loaders' share is halved in the second run, and falls by this much, a cache has changed the work."""
SLOWEST = 2.0
"""The profiled steps may take this many times as long as the timed ones did, before they are cut short."""


@dataclass(frozen=True)
class Explained:
    """What the profile adds to the result."""

    section: Section
    spans: list[TimeSpan] | None = None
    period: int | None = None
    """The steps after which the script's work repeats. The shares are of a whole number of these."""


def explain(timed: TimedSteps) -> Explained:
    job, steps = timed.script.job, len(timed.seconds)
    with (
        warm_script.again(timed.script, times_calls=True) as script,
        sampling.sampling(script.pid, script.process.exchange) as sampled,
    ):
        report = script.run(
            Window(steps, most_seconds=SLOWEST * sum(timed.seconds) + 1), "profiling the script"
        )
    assert report.calls
    every = spans.read(report.calls, is_training=script.facts["step"] != "forward")
    if reason := sampled.problem or _why_not_divided(every, len(report.seconds), steps):
        return Explained(Section(notes=[NOT_DIVIDED.format(reason)]))
    wait_share = report.wait_seconds / sum(report.seconds)
    if wait_share < min(timed.wait_share - CACHED_SHARE, timed.wait_share / 2):
        return Explained(_of_cached_data(timed.wait_share, wait_share))
    period = spans.whole_period(every, steps, batches.steps_per_epoch(timed.draws, timed.script.facts))
    counted = set(timed.first(steps - steps % (period or 1)).counted)
    kept = [each for each in every if each.step in counted]
    gpu = gpu_use.trace(timed) if "gpu" in script.facts else gpu_use.GpuUse()
    samples = parts.samples(sampled.main, kept)
    shares = parts.shares(kept, samples, {(each.file, each.line) for each in gpu.waits})
    lines = hotspots.find(samples, sampled.loaders)
    facts, idle = timed.script.facts, gpu.section.metrics.get("script/gpu_idle_share")
    profile = findings.Profile(
        shares, lines, kept, facts, batches.training_loader(timed.draws, facts), idle, gpu.waits
    )

    section = Section({f"script/{part}_share": share for part, share in shares.items()})
    section.tables = {"hotspots": hotspots.rows(lines), "findings": findings.rows(profile)}
    section.add(gpu.section)
    timeline.save(timeline.events(every, sampled, script.pid), section, job.folder, timeline.FILE)
    if gpu.events:
        timeline.save(gpu.events, section, job.folder, timeline.GPU_FILE)
    return Explained(section, every, period)


def _of_cached_data(timed_share: float, profiled_share: float) -> Section:
    note = NOT_DIVIDED.format(f"in the second run the loaders took only {profiled_share:.0%} of it")
    finding = (
        f"The loaders take {timed_share:.0%} of the time, and far less once their data has been read before."
    )
    change = "Keep the data on a faster disk, or read it in larger pieces or with more workers."
    row = {"share": timed_share, "finding": finding, "change": change, "place": None}
    return Section(tables={"findings": [row]}, notes=[note])


def _why_not_divided(found: list[TimeSpan], profiled: int, timed: int) -> str | None:
    if profiled < timed:
        return f"under the profiler the script got through only {profiled:,} of its {timed:,} timed steps"
    if not any(each.call for each in found):
        return "the steps are not on the script's main thread"
    between = [each for each in found if not each.call]
    share = sum(each.seconds for each in between) / sum(each.seconds for each in found)
    samples = max(sampling.RATE_HZ * sum(each.end - each.start for each in between), 1)
    is_too_short = share * 0.5 / math.sqrt(samples) > LARGEST_ERROR
    return f"{found[-1].end:.2g} s of steps gave the profiler too few samples" if is_too_short else None


def compiler_tables(facts: dict[str, Any]) -> Section:
    compiler = facts["compiler"]
    again = Counter((Frame(*line), cause) for line, cause in compiler["recompilations"])
    tables = {
        "graph_breaks": [row_of(Frame(*line)) | {"cause": cause} for line, cause in compiler["graph_breaks"]],
        "recompilations": [row_of(line) | {"cause": cause, "times": n} for (line, cause), n in again.items()],
    }
    return Section(tables={name: rows for name, rows in tables.items() if rows})
