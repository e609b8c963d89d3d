"""Run a long sweep with planted crashes, and kill it twice.

Check that each job is logged exactly once, and that the overhead per job does not grow.
"""

import itertools
import random
import signal
import statistics
import subprocess
import sys
import time
from datetime import datetime
from pathlib import Path

from bench.common import command, parser, row, scratch, workload
from bench.workloads import planted_fault
from runner.reporting.mlflow.tracker import Tracker
from runner.result import store

FOLDER = Path("sweep")


def kill_after(arguments: list[str], results: int) -> None:
    """Start the sweep, and kill it at a random moment shortly after job number `results` saves its result."""
    sweep = subprocess.Popen([sys.executable, "-m", "runner", *arguments], stdout=subprocess.DEVNULL)
    while sweep.poll() is None and not (FOLDER / str(results) / store.RESULT).exists():
        time.sleep(0.02)
    time.sleep(random.expovariate(10))
    sweep.kill()
    if sweep.wait() != -signal.SIGKILL:
        sys.exit("The sweep ended before it could be killed.")


def logged(jobs: int) -> bool:
    tracker = Tracker(None, "runner")
    runs = tracker._client.search_runs([tracker.experiment_id], max_results=10 * jobs)
    children = [run for run in runs if "mlflow.parentRunId" in run.data.tags]
    statuses = {(int(run.data.params["model.args.job"]), run.info.status) for run in children}
    true = len(statuses & {(job, "FAILED" if planted_fault(job) else "FINISHED") for job in range(jobs)})
    parents = len(runs) - len(children)
    figures = f"{len(children)} runs under {parents} parent, {true} with the true status"
    good = (len(children), true, parents) == (jobs, jobs, 1)
    return row(f"{jobs} jobs, a tenth of them crashing, and two `kill -9`", figures, "", "each once", good)


def cost() -> bool:
    """Check that the time to save and log a job does not grow during the sweep.

    To cancel drift, each start-to-start time is divided by the job's own duration, since its work is fixed.
    """
    results = sorted(map(store.load, store.find(FOLDER)), key=lambda result: result.started)
    spans = []
    for job, following in itertools.pairwise(results):
        began, ended, next_began = (
            datetime.fromisoformat(moment).timestamp()
            for moment in (job.started, job.finished, following.started)
        )
        spans += [(next_began - began, (next_began - began) / (ended - began))] if job.status == "ok" else []
    quarter = len(spans) // 4
    early, late = (
        list(map(statistics.median, zip(*part, strict=True))) for part in (spans[:quarter], spans[-quarter:])
    )
    growth = late[1] / early[1]
    figures = (
        f"{early[0]:.2f} s in the first quarter, {late[0]:.2f} s in the last; "
        f"{growth:.2f}x with drift taken out"
    )
    return row(
        "A trivial job of that sweep, from start to next start", figures, "", "under 1.1x", growth < 1.1
    )


def main() -> int:
    options = parser(__doc__)
    options.add_argument("--jobs", type=int, default=200)
    jobs, gpu = (given := options.parse_args()).jobs, given.gpu
    model = workload("crashing", "[2]", job=f"range({jobs})")
    arguments = [
        "-m",
        f"gpu={gpu}",
        *model,
        "benchmark=train",
        "warmup.seconds=0",
        "resume=true",
        "ranking=false",
    ]
    arguments.append(f"hydra.sweep.dir={FOLDER}")
    with scratch():
        for share in (1 / 3, 2 / 3):
            kill_after(arguments, int(share * jobs))
        command(*arguments, status=1)
        return int(not all([logged(jobs), cost()]))


if __name__ == "__main__":
    sys.exit(main())
