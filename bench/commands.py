"""Measure a command's overhead, compared with importing the libraries alone and with optimum-benchmark.

optimum-benchmark is found on PATH, or through OPTIMUM_BENCHMARK, so it may have an environment of its own.
"""

import os
import shutil
import socket
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

from bench.common import alternating, command, parser, ratio_of, row, scratch, workload

JOBS = 4
ROUNDS = 3
SKIPPED = "optimum-benchmark: skipped, not installed"
PEER_CONFIG = """\
defaults: [benchmark, {scenario: inference}, {launcher: process}, {backend: pytorch}, _self_]
name: peer
backend: {model: resnet18, library: timm, task: image-classification, model_type: resnet, device: DEVICE}
scenario: {iterations: 5, duration: 0, warmup_runs: 3, input_shapes: {batch_size: 1}}
hydra: {job: {chdir: true}}
"""


def seconds(*arguments: str) -> float:
    quiet = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "MLFLOW_DISABLE_TELEMETRY": "true"}
    began = time.perf_counter()
    done = subprocess.run(arguments, capture_output=True, text=True, env=os.environ | quiet)
    if done.returncode:
        sys.exit(f"{' '.join(arguments)} ended with {done.returncode}:\n{done.stderr[-2000:]}")
    return time.perf_counter() - began


def tools(gpu: str) -> dict[str, tuple[list[str], str]]:
    """Return each tool's command for five requests to timm's ResNet-18, and its config key for the seed."""
    ours = [sys.executable, "-m", "runner", f"gpu={gpu}", "model=timm", "model.name=resnet18"]
    found = {"ours": ([*ours, "benchmark=latency", "benchmark.iterations=5"], "seed")}
    if peer := shutil.which(os.environ.get("OPTIMUM_BENCHMARK", "optimum-benchmark")):
        device = "cpu" if gpu == "cpu" else "null"
        Path("peer.yaml").write_text(PEER_CONFIG.replace("DEVICE", device))
        found["peer"] = ([peer, "--config-dir=.", "--config-name=peer"], "backend.seed")
    return found


def to_a_result(gpu: str) -> bool:
    sides = {name: partial(seconds, *arguments) for name, (arguments, _) in tools(gpu).items()}
    first = sides["ours"]()  # The first run also creates the MLflow store.
    sides["imports"] = partial(seconds, sys.executable, "-c", "import torch, torchvision, mlflow")
    times = alternating(sides, 2 * ROUNDS + 2)
    ratio, text = ratio_of(times["ours"], times["imports"])
    figures = f"{text}: {statistics.median(times['ours']):.1f} s; {first:.1f} s with a new store"
    peer = f"optimum-benchmark {ratio_of(times['peer'], times['imports'])[1]}" if "peer" in times else SKIPPED
    subject = "Command to logged result, over importing torch, torchvision and MLflow"
    return row(subject, figures, peer, "0.85x at most", ratio <= 0.85)


def further_jobs(gpu: str) -> bool:
    def each(arguments: list[str], key: str) -> float:
        many, one = (seconds(*arguments, f"{key}=range({jobs})", "-m") for jobs in (JOBS + 1, 1))
        return (many - one) / JOBS

    times = alternating({name: partial(each, *tool) for name, tool in tools(gpu).items()}, 2)
    ours = statistics.median(times["ours"])
    peer = f"optimum-benchmark {statistics.median(times['peer']):.1f} s" if "peer" in times else SKIPPED
    return row("Each further job of a sweep, with its ResNet-18", f"{ours:.1f} s", peer)


def instant() -> bool:
    slowest = max(statistics.median(command(each)[0] for _ in range(ROUNDS)) for each in ("--help", "list"))
    met = row("The slower of `--help` and `list`", f"{slowest:.2f} s", "", "under 1 s", slowest < 1)
    wrong = ("model=vgg16_sdd", "batchsize=8", "batch_size=0", "model.weights=none.pt")
    slowest = max(statistics.median(command(each, status=2)[0] for _ in range(ROUNDS)) for each in wrong)
    return row("The slowest of four config errors", f"{slowest:.2f} s", "", "under 2 s", slowest < 2) and met


def dead_server(gpu: str) -> bool:
    run = [f"gpu={gpu}", *workload("trivial", "[2]"), "benchmark=train"]
    with socket.create_server(("127.0.0.1", 0)) as silent:
        delay = (
            command(*run, f"tracking.uri=http://127.0.0.1:{silent.getsockname()[1]}")[0] - command(*run)[0]
        )
    return row(
        "Delay from a tracking server that never answers", f"{delay:.1f} s", "", "under 15 s", delay < 15
    )


def main() -> int:
    gpu = parser(__doc__).parse_args().gpu
    with scratch():
        return int(not all([to_a_result(gpu), further_jobs(gpu), instant(), dead_server(gpu)]))


if __name__ == "__main__":
    sys.exit(main())
