"""On a GPU: its idle share, and the lines that make the host wait for it."""

import itertools
import json
from dataclasses import dataclass, field
from typing import Any

from runner.benchmarks.layers.kernels import busy_seconds
from runner.benchmarks.script import warm_script
from runner.benchmarks.script.places import row_of
from runner.benchmarks.script.timing import TimedSteps
from runner.formats import counted
from runner.result import Section
from runner.script_hooks import protocol
from runner.script_hooks.frames import Frame
from runner.script_hooks.protocol import Window

TRACED_S, LEAST_STEPS, MOST_STEPS = 1.0, 3, 50
NO_KERNELS = (
    "PyTorch's profiler saw no kernels, as when CUPTI is missing or in use, so there is no idle share."
)


@dataclass
class GpuUse:
    """What a few steps under PyTorch's profiler have shown."""

    section: Section = field(default_factory=Section)
    waits: dict[Frame, float] = field(default_factory=dict)
    """By line, the number of waits in a step."""
    events: list[dict[str, Any]] = field(default_factory=list)


def trace(timed: TimedSteps) -> GpuUse:
    """Run the first of the timed steps again. The profiler slows the host, so their time is the timed one."""
    short = sum(total <= TRACED_S for total in itertools.accumulate(timed.seconds))
    steps = min(max(short, LEAST_STEPS), MOST_STEPS, len(timed.seconds))
    with warm_script.again(timed.script) as script:
        report = script.run(Window(steps, watch="gpu"), "tracing the GPU")
        text = (script.process.exchange / protocol.KERNELS).read_text(encoding="utf-8", errors="replace")
    steps, found = len(report.seconds), GpuUse(events=json.loads(text)["traceEvents"])
    if not steps:
        return found
    found.waits = {Frame(*line): count / steps for line, count in report.watched["waits"]}
    ranked = sorted(found.waits.items(), key=lambda item: -item[1])
    found.section.tables = (
        {"host_waits": [row_of(line) | {"per_step": n} for line, n in ranked]} if ranked else {}
    )
    if not any(timed.compiled[:steps]):
        found.section.add(idle_share(found.events, timed.seconds[:steps]))
    return found


def idle_share(events: list[dict[str, Any]], step_seconds: list[float]) -> Section:
    if not (busy_s := sum(seconds for _, seconds in busy_seconds(events))):
        return Section(notes=[NO_KERNELS])
    name, scope = (
        "script/gpu_idle_share",
        f"no kernel or copy ran; in the first {counted(len(step_seconds), 'step')}",
    )
    return Section({name: max(1 - busy_s / sum(step_seconds), 0.0)}, {name: scope})
