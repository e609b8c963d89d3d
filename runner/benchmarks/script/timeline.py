"""Write the profiled steps as a trace that Perfetto opens."""

import gzip
import itertools
import json
from pathlib import Path
from typing import Any

from runner.benchmarks.harness.artifacts import artifact
from runner.benchmarks.script.spans import TimeSpan
from runner.result import Section

FILE, GPU_FILE = "timeline.json.gz", "gpu_timeline.json.gz"
Event = dict[str, Any]


def events(spans: list[TimeSpan], sampled: list[Event], pid: int) -> list[Event]:
    """Return a track of steps with their parts, then the stacks of the script and of its loaders' workers."""
    found = [_name(0, "steps")]
    for step, group in itertools.groupby(spans, lambda each: each.step):
        own = list(group)
        found.append(_slice(f"step {step + 1}", own[0].start, own[-1].end))
        for part, run in itertools.groupby(own, lambda each: each.part):
            same = list(run)
            found += [_slice(part, same[0].start, same[-1].end)] if part else []
    pids = dict.fromkeys(each["pid"] for each in sampled)
    found += [_name(each, "script" if each == pid else "loader worker") for each in pids]
    return found + [each | {"tid": each["pid"]} for each in sampled]


def _name(pid: int, name: str) -> Event:
    return {"ph": "M", "name": "process_name", "pid": pid or 1, "tid": pid or 1, "args": {"name": name}}


def _slice(name: str, start: float, end: float) -> Event:
    first, last = round(1e6 * start), round(1e6 * end)
    return {"ph": "X", "name": name, "pid": 1, "tid": 1, "ts": first, "dur": last - first}


def save(trace: list[Event], section: Section, folder: Path, name: str) -> None:
    with artifact(section, folder, name) as path:
        path.write_bytes(gzip.compress(json.dumps({"traceEvents": trace}).encode(), compresslevel=3))
