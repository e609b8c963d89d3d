"""Run everything that needs a GPU in under 8 minutes: the main command, the GPU tests and the benchmarks.

It continues after a failure, and leaves logs and results in one folder, which `report` and `sync` can read on
any machine.
"""

import argparse
import contextlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from bench.common import MISSED_A_TARGET, ROOT, ROWS, scratch
from bench.gpu_steps import ONLY_ON_REQUEST, Step, steps
from bench.gpu_summary import ROWS_FILE, summary
from runner.reporting.mlflow import receipts
from runner.result import store

GRACE_S = 4
OUTCOMES = {0: "ok", MISSED_A_TARGET: "missed a target"}


def run(arguments: list[str], log: Path, seconds: float) -> str:
    with log.open("wb") as file:
        process = subprocess.Popen(
            [sys.executable, "-u", *arguments],
            env=os.environ | {ROWS: str(log.with_name(ROWS_FILE))},
            stdout=file,
            stderr=file,
            process_group=0,
        )
    try:
        return OUTCOMES.get(process.wait(seconds), "FAILED")
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGINT)  # pytest and Runner then report their progress.
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(GRACE_S)
        return "OUT OF TIME"
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def run_all(plan: dict[str, Step], folder: Path) -> Iterator[tuple[str, str]]:
    """Run the steps within the sum of their allotted times. Yield each step's name and outcome.

    Time that a step does not use goes to later steps. A slow step may take up to twice its own time at their
    expense, but never the last step's time.
    """
    due = time.monotonic()
    end, last = due + sum(step.seconds for step in plan.values()), list(plan)[-1]
    with scratch():  # The MLflow store made here is discarded, so `sync` will upload every result.
        for name, (share, arguments) in plan.items():
            due, now = due + share, time.monotonic()
            deadline = end if name == last else min(max(due, now + 2 * share), end - plan[last].seconds)
            log = folder / f"{name}.log"
            outcome = run(arguments, log, deadline - now) if deadline > now else "NO TIME LEFT"
            for receipt in folder.rglob(receipts.RECEIPT):
                receipt.unlink()
            tail = log.read_text(errors="replace").splitlines()[-40:] if log.exists() else []
            print(f"== {name}: {outcome}, in {time.monotonic() - now:.0f} s", *tail, sep="\n", flush=True)
            yield name, outcome


def chosen(plan: dict[str, Step], only: list[str] | None) -> dict[str, Step]:
    return {name: step for name, step in plan.items() if name in (only or plan.keys() - ONLY_ON_REQUEST)}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.gpu", description=__doc__)
    default = ROOT / "outputs" / time.strftime("gpu-%Y-%m-%d-%H-%M-%S")
    parser.add_argument("folder", type=Path, nargs="?", default=default, help="a new or empty one")
    parser.add_argument("--only", action="append", choices=steps(default), help="this step; may be repeated")
    options = parser.parse_args()
    folder = options.folder.absolute()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        parser.error(f"{folder} is not an empty folder, and its files would pass for this run's")
    card = subprocess.run(
        [sys.executable, "-m", "bench.gpu_name"], cwd=ROOT, stdout=subprocess.PIPE, text=True
    )
    if card.returncode:
        return 2
    folder.mkdir(parents=True, exist_ok=True)
    rehearsal = "SIMULATED_GPU" in os.environ
    plan = chosen(steps(folder, rehearsal), options.only)
    outcomes = {}
    for name, outcome in run_all(plan, folder):
        outcomes[name] = outcome
        # Write the summary after every step, so that an interrupted run still has one.
        store.write(folder / "summary.md", text := summary(folder, card.stdout.strip(), outcomes, rehearsal))
    print(f"\n{text}\nSaved: {folder}")
    return int(not set(outcomes.values()) <= (set(OUTCOMES.values()) if rehearsal else {"ok"}))


if __name__ == "__main__":
    sys.exit(main())
