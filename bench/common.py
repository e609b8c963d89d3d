"""What the benchmarks share: a scratch folder, running Runner, alternating measurements, and table rows."""

import argparse
import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from runner.result import store
from runner.runtime.hardware import host

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
ROWS = "RUNNER_BENCH_ROWS"
"""The environment variable that names the file in which rows are collected."""
MISSED_A_TARGET = 10
"""The exit status of a benchmark that finished but missed a target, as opposed to one that failed."""


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description)
    made.add_argument("--gpu", default="auto", help="as the `gpu` key")
    return made


def workload(name: str, size: str, **arguments: object) -> list[str]:
    target = ["model=custom", f"model.target=bench.workloads.{name}", f"model.input_size={size}"]
    return target + [f"+model.args.{key}={value}" for key, value in arguments.items()]


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    """Work in a temporary directory, so that nothing reaches the user's outputs or tracking server."""
    os.environ.pop("MLFLOW_TRACKING_URI", None)
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        yield Path(folder)


def command(*arguments: str, status: int | None = 0) -> tuple[float, str]:
    """Run `python -m runner`. Return its wall time in seconds and its standard output.

    Any other exit status than `status` ends the benchmark, unless that is None.
    """
    began = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "runner", *arguments], capture_output=True, text=True)
    seconds = time.perf_counter() - began
    if status not in (None, done.returncode):
        sys.exit(f"{' '.join(arguments)} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return seconds, done.stdout


def sweep(*arguments: str) -> tuple[float, list[dict[str, Any]]]:
    """Run a sweep. Return its wall time in seconds, and the jobs' results in the order that they started."""
    folder = Path(tempfile.mkdtemp(dir="."))
    seconds, _ = command("-m", *arguments, "ranking=false", f"hydra.sweep.dir={folder}")
    results = [json.loads(path.read_bytes()) for path in store.find(folder)]
    return seconds, sorted(results, key=lambda result: result["started"])


def median_and_margin(values: ArrayLike) -> tuple[float, float]:
    """Return the median, and the half-width of its 95% confidence interval from order statistics."""
    ordered = np.sort(values)
    reach = min(0.98 / len(ordered) ** 0.5, 0.5)
    low, median, high = np.quantile(ordered, [0.5 - reach, 0.5, 0.5 + reach])
    return float(median), float(high - low) / 2


def alternating(sides: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, list[float]]:
    """Return each side's measurement in each round. The order reverses each round, to cancel drift."""
    found: dict[str, list[float]] = {name: [] for name in sides}
    for number in range(rounds):
        for name in list(sides)[:: -1 if number % 2 else 1]:
            found[name].append(sides[name]())
    return found


def ratio_of(top: list[float], bottom: list[float]) -> tuple[float, str]:
    """Return the median of the per-round ratios, as a number and as text with their range."""
    ratios = np.divide(top, bottom)
    return (median := float(np.median(ratios))), f"{median:.2f}x ({ratios.min():.2f} to {ratios.max():.2f})"


def row(
    subject: str,
    ours: str,
    peer: str = "",
    target: str = "",
    met: bool | None = None,
    depends_on_cpu: bool = False,
) -> bool:
    """Print one finding, and add it to the table of `make bench`. Return False if it missed its target.

    A target that `depends_on_cpu` was set on a Xeon with AVX-512 and VNNI, so no older CPU is held to it.
    """
    outcome = "" if met is None else f"{target}: {'met' if met else 'MISSED'}"
    if depends_on_cpu and not met and host.int8_sums_saturate():
        outcome, met = f"{target} is for a CPU with AVX-512 and VNNI, and this one has no VNNI", None
    print(f"* {subject}: {' | '.join(filter(None, [ours, peer, outcome]))}", flush=True)
    if ROWS in os.environ:
        with Path(os.environ[ROWS]).open("a", encoding="utf-8") as file:
            print(json.dumps([subject, ours, peer, outcome]), file=file)
    return met is None or bool(met)


def exit_status(met: list[bool]) -> int:
    return 0 if all(met) else MISSED_A_TARGET
