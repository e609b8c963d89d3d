"""Check that ten times the jobs or layers cost at most twelve times as much, and time `resume`'s file check.

Each measurement runs in a fresh process, under a cap on its memory and its time.
"""

import contextlib
import io
import multiprocessing
import os
import random
import resource
import subprocess
import sys
import time
import uuid
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from bench.common import alternating, command, exit_status, parser, ratio_of, row, scratch, workload
from runner.analysis import standings
from runner.config import compose
from runner.reporting import sweep_table
from runner.reporting.terminal import Terminal
from runner.result import Result, Sweep, accuracy, store
from runner.workflows.resuming import fingerprint

MEMORY_CAP_GB, TIME_CAP_S = 6, 600
MOST_GROWTH = 12
JOBS, LAYERS = 5000, 10_000
CLASSES, FILES_IN_A_CLASS = 1000, 1300
SET_IMAGES = 50_000
TRIVIAL = workload("trivial", "[3,8,8]")


def capped(measure: Callable[..., float], *arguments: object) -> float:
    limit = (MEMORY_CAP_GB * 10**9,) * 2
    with multiprocessing.get_context("fork").Pool(
        1, resource.setrlimit, (resource.RLIMIT_DATA, limit)
    ) as pool:
        return pool.apply_async(measure, arguments).get(TIME_CAP_S)


def plan_seconds(jobs: int) -> float:
    """All that comes before a sweep's first job."""
    began = time.perf_counter()
    plan = compose.plan(["-m", *TRIVIAL, "benchmark=test", f"seed=range({jobs})"])
    assert plan and len(set(fingerprint.job_keys(plan.jobs))) == jobs and fingerprint.conditions(plan)
    return time.perf_counter() - began


def scored_job(like: Result, sweep: Sweep, number: int) -> Result:
    """Return a job that the budget has cut short, at its own number of images."""
    draw = random.Random(number)
    reached = draw.randrange(SET_IMAGES // 2, SET_IMAGES)
    scored = ("1102" * SET_IMAGES)[:reached].ljust(SET_IMAGES, accuracy.NOT_REACHED)
    speeds = {name: value * (1 + number / JOBS) for name, value in like.metrics.items() if "_per_s" in name}
    metrics = like.metrics | speeds | {"test/scored_images": reached, "test/set_images": SET_IMAGES}
    metrics |= {name: accuracy.top_k(scored, name).value for name in accuracy.TOP_RANKS}
    name, config = f"seed={number}", like.config | {"seed": number}
    own = replace(
        like, id=uuid.uuid4().hex, name=name, sweep=sweep, config=config, swept={"seed": str(number)}
    )
    return replace(own, metrics=metrics, scored={"test": scored})


def table_seconds(jobs: int) -> float:
    """The ranking, the terminal's table and findings, and the CSV file."""
    like, sweep = store.load(Path("like/result.json")), Sweep("0", "a sweep", ".", jobs)
    results = [scored_job(like, sweep, number) for number in range(jobs)]
    began = time.perf_counter()
    rankings = standings.of_sweep(results, [])
    results = standings.settled(results, rankings, [])
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        Terminal().comparison(sweep, results, rankings)
    store.as_csv(sweep_table.rows(results, rankings))
    assert printed.getvalue().count("only 2") >= jobs
    return time.perf_counter() - began


def layers_seconds(gpu: str, layers: int) -> float:
    """The command's time from the job's start, which leaves out the imports that any size pays alike."""
    model = workload("residual_blocks", "[4,8,8]", layers=layers)
    command(
        *model, "benchmark=layers", "benchmark.iterations=10", "budget_s=null", gpu, "hydra.run.dir=layers"
    )
    ended, result = time.time(), store.load(Path("layers/result.json"))
    assert len(result.tables["layers"]) >= layers
    return ended - datetime.fromisoformat(result.started).timestamp()


def growth(subject: str, measure: Callable[[int], float], size: int, rounds: int) -> bool:
    found = alternating({str(each): partial(capped, measure, each) for each in (size, size // 10)}, rounds)
    ratio, text = ratio_of(*found.values())
    seconds = sorted(found[str(size)])[rounds // 2]
    target = f"at most {MOST_GROWTH}x"
    return row(
        f"{subject}, over a tenth of them", f"{text}: {seconds:.1f} s", "", target, ratio <= MOST_GROWTH
    )


def file_check(rounds: int) -> None:
    for label in range(CLASSES):
        (folder := Path(f"images/n{label}")).mkdir(parents=True)
        for number in range(FILES_IN_A_CLASS):
            os.mknod(f"{folder}/n{label}_{number}.JPEG")
    plan = compose.plan(["-m", *TRIVIAL, "dataset=folder", "dataset.path=images", "seed=1,2"])
    assert plan

    def seconds(work: Callable[[], object]) -> float:
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    find = partial(subprocess.run, ["find", "images", "-printf", "%p %s %T@"], stdout=subprocess.DEVNULL)
    sides = {
        "runner": partial(seconds, partial(fingerprint.conditions, plan)),
        "find": partial(seconds, find),
    }
    found = alternating(sides, rounds)
    ours, theirs = (sorted(each)[rounds // 2] for each in found.values())
    subject = f"`resume`'s check of {CLASSES * FILES_IN_A_CLASS:,} files, over `find`'s"
    row(subject, f"{ratio_of(*found.values())[1]}: {ours:.1f} s", f"`find` {theirs:.1f} s")


def main() -> int:
    options = parser(__doc__)
    options.add_argument("--rounds", type=int, default=3)
    gpu, rounds = f"gpu={options.parse_args().gpu}", options.parse_args().rounds
    with scratch():
        command(*TRIVIAL, "benchmark=test", "benchmark.images=800", gpu, "hydra.run.dir=like")
        met = [
            growth(f"The plan of {JOBS:,} jobs", plan_seconds, JOBS, rounds),
            growth(f"The table of {JOBS:,} jobs with accuracy", table_seconds, JOBS, rounds),
            growth(f"`layers` on {LAYERS:,} layers", partial(layers_seconds, gpu), LAYERS, rounds),
        ]
        file_check(rounds)
    return exit_status(met)


if __name__ == "__main__":
    sys.exit(main())
