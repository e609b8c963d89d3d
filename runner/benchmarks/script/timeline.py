"""Write the profiled steps as a trace that Perfetto opens."""

import gzip
import itertools
import json
import operator
from pathlib import Path
from typing import Any

from runner.benchmarks.harness.artifacts import artifact
from runner.benchmarks.script.sampling import Sampled, Stay
from runner.benchmarks.script.spans import TimeSpan
from runner.result import Section
from runner.script_hooks.frames import HOOKS, Frame

FILE, GPU_FILE = "timeline.json.gz", "gpu_timeline.json.gz"
STEPS_TRACK = 1
Event = dict[str, Any]


def events(spans: list[TimeSpan], sampled: Sampled, pid: int) -> list[Event]:
    """Return a track of steps with their parts, then the stacks of the script and of its loaders' workers."""
    found = [_name(STEPS_TRACK, "steps")]
    for step, group in itertools.groupby(spans, lambda each: each.step):
        own = list(group)
        found.append(_slice(STEPS_TRACK, f"step {step + 1}", own[0].start, own[-1].end))
        for part, run in itertools.groupby(own, lambda each: each.part):
            same = list(run)
            found += [_slice(STEPS_TRACK, part, same[0].start, same[-1].end)] if part else []
    for process, stays in {pid: sampled.main, **sampled.by_worker}.items():
        found.append(_name(process, "script" if process == pid else "loader worker"))
        found += _calls(process, _during(stays, spans[-1].end))
    return found


def _during(stays: list[Stay], last_s: float) -> list[Stay]:
    """Leave out Runner's own frames, and what comes before the first step or after the last."""
    return [
        Stay(tuple(f for f in stack if not f.file.startswith(HOOKS)), max(start, 0), min(end, last_s))
        for stack, start, end in stays
        if end > 0 and start < last_s
    ]


def _calls(process: int, stays: list[Stay]) -> list[Event]:
    """Return a slice for each time that a frame stayed at one line, with a caller before its callees."""
    found: list[Event] = []
    frames: tuple[Frame, ...] = ()
    slices: list[Event] = []
    for stack, start, end in stays:
        shared = len(list(itertools.takewhile(bool, map(operator.eq, frames, stack))))
        new = [
            _slice(process, each.function, start, end) | {"args": {"file": each.file, "line": each.line}}
            for each in stack[shared:]
        ]
        frames, slices = stack, slices[:shared] + new
        found += new
        for each in slices:
            each["dur"] = round(1e6 * end) - each["ts"]
    return found


def _name(track: int, name: str) -> Event:
    return {"ph": "M", "name": "process_name", "pid": track, "tid": track, "args": {"name": name}}


def _slice(track: int, name: str, start: float, end: float) -> Event:
    first, last = round(1e6 * start), round(1e6 * end)
    return {"ph": "X", "name": name, "pid": track, "tid": track, "ts": first, "dur": last - first}


def save(trace: list[Event], section: Section, folder: Path, name: str) -> None:
    with artifact(section, folder, name) as path:
        path.write_bytes(gzip.compress(json.dumps({"traceEvents": trace}).encode(), compresslevel=3))
