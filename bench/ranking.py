"""Check a sweep's ranking against known costs, on a machine that is busy at times, and measure its cost."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

from bench.common import alternating, command, exit_status, parser, row, scratch, workload
from bench.other_work import load
from runner.result import Result, store

DEPTHS = (20, 10, 30, 15, 40, 24)


def ranked(*arguments: str) -> tuple[dict[str, Any], list[Result]]:
    """Run a sweep. Return its ranking, and its results in the sweep's order."""
    folder = Path(tempfile.mkdtemp(dir="."))
    command("-m", *arguments, f"hydra.sweep.dir={folder}")
    (ranking,) = json.loads((folder / "summary.json").read_bytes())["rankings"]
    return ranking, [store.load(file) for file in store.find(folder)]


def stacks(gpu: str, depths: str) -> list[str]:
    return [f"gpu={gpu}", "benchmark=test", "batch_size=1", *workload("stack", "[32,56,56]", depth=depths)]


def known_costs(gpu: str, sweeps: int) -> bool:
    errors: dict[str, list[float]] = {"paired": [], "own": []}
    for seed in range(sweeps):
        with load(seed):
            ranking, results = ranked(*stacks(gpu, ",".join(map(str, DEPTHS))), "budget_s=3")
        rates = [result.metrics["test/first_pass_images_per_s"] for result in results]
        speeds = {
            "paired": [job["speed"] for job in ranking["jobs"]],
            "own": [each / rates[0] for each in rates],
        }
        for name, found in speeds.items():
            errors[name].append(max(abs(s * d / DEPTHS[0] - 1) for s, d in zip(found, DEPTHS, strict=True)))
        print(
            f"  {errors['paired'][-1]:.1%} against {errors['own'][-1]:.1%}. {ranking['method']}",
            *ranking["notes"],
        )
    ours, own = (f"{min(found):.0%} to {max(found):.0%}" for found in errors.values())
    subject = f"The worst speed's error in each of {sweeps} sweeps of six jobs, beside four busy processes"
    return row(subject, ours, f"their first passes {own}", "10% at most", max(errors["paired"]) <= 0.1)


def identical_jobs(gpu: str, sweeps: int) -> bool:
    winners = 0
    for seed in range(sweeps):
        with load(seed):
            ranking, _ = ranked(*stacks(gpu, "20"), "budget_s=1", "seed=range(6)")
        winners += len(ranking["fastest"]) == 1
        print(
            " ",
            *(f"{job['speed']:.2f}" for job in ranking["jobs"]),
            f"{len(ranking['fastest'])} fastest",
            flush=True,
        )
    subject = f"Sole winners in {sweeps} sweeps of six identical jobs, under that load"
    return row(subject, str(winners), "", "1 in 20 at most", winners <= sweeps / 20)


def quiet_runs(gpu: str) -> bool:
    _, results = ranked(*stacks(gpu, "20"), "budget_s=1", "seed=range(20)", "ranking=false")
    warnings = [warning for result in results for warning in result.warnings]
    print(*(f"  {each.code}: {each.message}\n" for each in warnings), sep="", end="")
    return row("Warnings in 20 quiet runs", str(len(warnings)), "", "none", not warnings)


def added_time(gpu: str) -> bool:
    sweep = ["-m", f"gpu={gpu}", "model=caffenet", "benchmark=test", "channels_last=false,true"]
    ratio = command(*sweep, "ranking=true")[0] / command(*sweep, "ranking=false")[0]
    subject = "A CaffeNet sweep at the default budget, with ranking over without"
    return row(subject, f"{ratio:.2f}x", "", "1.33x at most", ratio <= 4 / 3)


def further_job(gpu: str) -> bool:
    def each(ranking: str) -> float:
        sweep = ["-m", f"gpu={gpu}", "benchmark=train", *workload("trivial", "[2]"), f"ranking={ranking}"]
        many, few = (command(*sweep, f"seed=range({jobs})")[0] for jobs in (32, 2))
        return (many - few) / 30

    times = alternating({name: partial(each, name) for name in ("true", "false")}, 3)
    ours, unranked = map(statistics.median, times.values())
    return row(
        "A further trivial job",
        f"{ours:.2f} s",
        f"without ranking {unranked:.2f} s",
        "0.8 s at most",
        ours <= 0.8,
    )


def large_sweep(gpu: str) -> bool:
    folder, began = Path("large"), time.monotonic()
    jobs = [
        f"gpu={gpu}",
        "benchmark=train",
        *workload("trivial", "[2]"),
        "seed=range(250)",
        "batch_size=1,2,4,8",
    ]
    arguments = [sys.executable, "-m", "runner", "-m", *jobs, f"hydra.sweep.dir={folder}"]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as sweep:
        while not (folder / "0" / store.RESULT).exists() and sweep.poll() is None:
            time.sleep(0.1)
        seconds, finished = time.monotonic() - began, sweep.poll() is None
        sweep.terminate()
    return row(
        "To the first result of 1,000 jobs",
        f"{seconds:.0f} s",
        "",
        "30 s at most",
        finished and seconds <= 30,
    )


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("--known", type=int, default=5, help="sweeps of jobs of known cost")
    arguments.add_argument("--identical", type=int, default=20, help="sweeps of identical jobs")
    options = arguments.parse_args()
    with scratch():
        met = [check(options.gpu) for check in (quiet_runs, further_job, large_sweep, added_time)]
        met += [known_costs(options.gpu, options.known), identical_jobs(options.gpu, options.identical)]
    return exit_status(met)


if __name__ == "__main__":
    sys.exit(main())
