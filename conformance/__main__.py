"""Check every architecture, each in a process of its own. A later start goes on where this one stopped."""

import argparse
import contextlib
import gc
import json
import logging
import multiprocessing
import os
import random
import re
import signal
import sys
from collections import Counter
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any
from unittest import mock

import psutil
import torch

from conformance import architectures, checks, outcomes, runs
from conformance.outcomes import FAULTS, Outcome, Verdict
from runner.workers.child import main as child

WALL_LIMIT_S = 3600
"""For a group of checks that hangs. The usual limit is on CPU time, which other work does not affect."""
POLL_S = 1.0
GROUPS: dict[str, tuple[str, ...]] = {
    "models": ("inference", "training", "preprocessing", "generation", "memory")
}
GROUPS["exports"] = tuple(name for name in checks.CHECKS if name not in GROUPS["models"])
RUNNING_SHARE = 0.8


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only the architectures that this regex finds")
    parser.add_argument("--group", choices=GROUPS, action="append", help="only these checks")
    parser.add_argument("--again", action="store_true", help="run the architectures that have results, too")
    parser.add_argument("--counts", action="store_true", help="only print the counts so far")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--cpu-limit", type=float, default=300, help="seconds for one group of checks")
    parser.add_argument("--folder", type=Path, default=Path("outputs/conformance"))
    options = parser.parse_args()
    names = [name for name in architectures.names() if re.search(options.pattern, name)]
    random.Random(0).shuffle(names)  # So that a part of the run is a fair sample.
    files = {
        options.folder / group / f"{name}.json": (name, group)
        for group in options.group or GROUPS
        for name in names
    }
    if not options.counts:
        _share_set_up()
        pending = {file: job for file, job in files.items() if options.again or not file.exists()}
        run(pending, options.jobs, options.cpu_limit)
    found = {file: [Outcome(*row) for row in json.loads(file.read_text())] for file in files if file.exists()}
    print(
        f"{len(found):,} of {len(files):,} groups of checks have run. Their results are in {options.folder}."
    )
    return _report([each for rows in found.values() for each in rows])


def run(pending: dict[Path, tuple[str, str]], jobs: int, cpu_limit_s: float) -> None:
    running: dict[Any, tuple[Any, Path]] = {}
    waiting, too_slow = list(reversed(pending)), set()
    while waiting or running:
        while waiting and len(running) < jobs:
            file = waiting.pop()
            process = multiprocessing.get_context("fork").Process(target=_check, args=(*pending[file], file))
            process.start()
            running[process.sentinel] = process, file
        for sentinel in wait(list(running), POLL_S):
            process, file = running.pop(sentinel)
            process.join()
            name = pending[file][0]
            if file in too_slow:
                _save(file, [Outcome(name, "", "all", "too slow", f"over {cpu_limit_s:g} s of CPU time")])
            elif process.exitcode:
                verdict: Verdict = "too slow" if process.exitcode == -signal.SIGALRM else "traceback"
                _save(file, [Outcome(name, "", "all", verdict, f"its process ended with {process.exitcode}")])
            print(f"{len(waiting) + len(running):,} to go, after {name}", flush=True)
        too_slow |= {file for process, file in running.values() if _kill_if_over(process.pid, cpu_limit_s)}


def _kill_if_over(pid: int, cpu_limit_s: float) -> bool:
    """An export runs in a child of the process, so children count too, whether running or ended."""
    seconds, family = 0.0, [process := psutil.Process(pid), *process.children(recursive=True)]
    for each in family:
        with contextlib.suppress(psutil.NoSuchProcess):
            times = each.cpu_times()
            seconds += times.user + times.system + times.children_user + times.children_system
    if seconds <= cpu_limit_s:
        return False
    for each in family:
        with contextlib.suppress(psutil.NoSuchProcess):
            each.kill()
    return True


def _share_set_up() -> None:
    """Do once what each process would otherwise take seconds to do."""
    import onnxscript  # noqa: F401
    import transformers.generation.utils  # noqa: F401

    import runner.benchmarks.memory  # noqa: F401

    for group in ("transformers", "timm", "torchvision"):
        for benchmark in runs.BENCHMARKS:
            runs.defaults(group, benchmark)
    torch.set_num_threads(1)
    torch.onnx.export(torch.nn.ReLU().eval(), (torch.ones(1),), verbose=False)
    child.prepare_for_forking()
    # Each phase collects garbage, which takes long unless all that has been imported stays frozen.
    gc.collect()
    gc.freeze()
    mock.patch.object(gc, "unfreeze").start()


def _check(name: str, group: str, file: Path) -> None:
    signal.alarm(WALL_LIMIT_S)
    logging.disable()
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    found = outcomes.of_architecture(name, GROUPS[group])
    _save(file, [each for each in found if each.check in GROUPS[group]])


def _save(file: Path, found: list[Outcome]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    (draft := file.with_suffix(".draft")).write_text(json.dumps(found, indent=1))
    draft.replace(file)


def _report(found: list[Outcome]) -> int:
    for each in (faults := [each for each in found if each.verdict in FAULTS]):
        print(f"{each.verdict}: {each.architecture}, {each.task}, {each.check}: {each.cause}")
    for check in (*checks.CHECKS, "all"):
        if counts := Counter(each.verdict for each in found if each.check == check):
            print(f"{check}: {', '.join(f'{count:,} {verdict}' for verdict, count in counts.most_common())}")
    tried = {each.architecture for each in found if each.check in ("inference", "all")}
    ran = {
        each.architecture
        for each in found
        if each.check == "inference" and each.verdict in ("right", "no oracle")
    }
    print(f"{len(ran):,} of {len(tried):,} architectures run.")
    return int(bool(faults) or len(ran) < RUNNING_SHARE * len(tried))


if __name__ == "__main__":
    sys.exit(main())
